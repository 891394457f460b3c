package rewrite

import (
	"slices"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/memory"
)

// Step is a transition: one match of a rule, or one way through a recipe.
type Step struct {
	Action *Action
	// Rule is nil for a recipe.
	Rule *Rule
	// Draws is in how many ways the drawn parameters of the step's first rule can fall, or 0.
	// The steps that differ only in those have the same Group, and are next to each other.
	Draws, Group int32
	// launch tells apart the first steps of recipes.
	launch int32
	// The effect is in match, or else in edits. The control goes on at target.
	match, edits, args, target span
	// origin follows target. It is the place inside a recipe at which that ended, if
	// GROOVE keeps such states apart.
	origin int32
	// guards is where the tests begin that the step has yet to pass, if any.
	guards *Location
}

// Steps lists the transitions of a state.
type Steps struct {
	List []Step
	// Final says that the control program may end here, and Steady that no atomic block is open.
	Final, Steady bool

	words []Node
	edits []Edge
	// low is the fewest atomic blocks that are open in the state.
	low int
	// inner marks the steps of a search, and run those that are the first of a recipe.
	inner bool
	run   *recipeRun
}

// CopyFrom makes s equal to src.
func (s *Steps) CopyFrom(src *Steps) {
	s.List, s.Final, s.Steady = append(s.List[:0], src.List...), src.Final, src.Steady
	s.words, s.edits = append(s.words[:0], src.words...), append(s.edits[:0], src.edits...)
}

// Bytes is the memory that the lists of s hold.
func (s *Steps) Bytes() int64 {
	return memory.OfSlice(s.List) + memory.OfSlice(s.words) + memory.OfSlice(s.edits)
}

func (s *Steps) reset() {
	s.List, s.words, s.edits = s.List[:0], s.words[:0], s.edits[:0]
	s.Final, s.low, s.run = false, MaxRun, nil
}

// Args returns what names a step: its parameters, or else the nodes that its rules change.
func (s *Steps) Args(step *Step) []Node { return s.words[step.args.from:step.args.to] }

// Target returns the state of the control after a step.
func (s *Steps) Target(step *Step) Control { return s.words[step.target.from:step.target.to] }

// marks returns the target and the origin of a step.
func (s *Steps) marks(step *Step) []Node {
	return s.words[step.target.from : step.target.to+step.origin]
}

func (s *Steps) keep(words []Node) span {
	from := len(s.words)
	s.words = append(s.words, words...)
	return span{int32(from), int32(len(s.words))}
}

func (s *Steps) keepEdits(edits []Edge) span {
	from := len(s.edits)
	s.edits = append(s.edits, edits...)
	return span{int32(from), int32(len(s.edits))}
}

type stepper struct {
	// controls is a stack of the states of the control that the search is in.
	controls []Node
	// given is the variables of the recipe that is being called.
	given    []Node
	launches int32
	idle     []*Steps
}

// Steps lists the transitions from the machine's graph under c, less those of properties.
// Their order depends on the state alone. The graph is left as it was.
func (m *Machine) Steps(c Control, into *Steps) *game.Fault {
	m.begin()
	into.reset()
	m.launches, m.running = 0, 0
	m.list(into, c)
	into.Steady = into.low == 0
	return m.end()
}

// Take changes the graph by a step that was listed for it.
func (m *Machine) Take(s *Steps, step *Step) *game.Fault {
	m.begin()
	m.take(s, step)
	return m.end()
}

func (m *Machine) take(s *Steps, step *Step) {
	if step.match.len() > 0 {
		if step.Rule.Modifies() {
			m.apply(step.Rule, s.words[step.match.from:step.match.to])
		}
		return
	}
	m.work -= step.edits.len()
	for _, e := range s.edits[step.edits.from:step.edits.to] {
		m.graph.change(e)
	}
}

// ownLevel asks offer to count the open atomic blocks, as the location is the state's own.
// The first calls of a procedure are on the level of its caller.
const ownLevel = -1

// offer lists the steps along the chain of locations from c. It reports whether there is
// one, and whether the last procedure can end without one.
func (m *Machine) offer(s *Steps, c Control, level int) (stepped, ends bool) {
	at, outer := m.location(c), 0
	if m.atomic {
		_, outer = m.callers(c)
	}
	for m.work >= 0 {
		here := level
		if level == ownLevel {
			here = outer + at.Depth
			s.low = min(s.low, here)
		}
		if len(at.Calls) == 0 {
			return stepped, at.Final
		}
		m.sawExit, m.sawChoice = m.sawExit || at.mayLeave, m.sawChoice || at.optional
		made := false
		for _, call := range at.Calls {
			if call.Rule != nil {
				made = m.callRule(s, c, call, here) || made
			} else {
				made = m.callProcedure(s, c, call, here) || made
			}
		}
		if stepped = stepped || made && !at.Calls[0].Probe; made {
			at = at.Success
		} else {
			at, m.sawExit = at.Failure, m.sawExit || at.failureLeaves
		}
	}
	return stepped, false
}

// list lists the steps of a state. Where a function can end, those of its caller follow.
func (m *Machine) list(s *Steps, c Control) {
	base := len(m.controls)
	for {
		_, ends := m.offer(s, c, ownLevel)
		if proc := m.location(c).proc; !ends || proc.Recipe || proc == m.Main {
			s.Final, m.controls = ends, m.controls[:base]
			return
		}
		m.controls = append(m.controls[:base], c...)
		c = m.leave(m.controls[base:])
	}
}

func (m *Machine) callProcedure(s *Steps, c Control, call *Call, level int) (enabled bool) {
	proc, base := call.Procedure, len(m.controls)
	if m.work -= len(c); len(c) > MaxCalls {
		if calls, _ := m.callers(c); calls >= MaxCalls {
			m.blame(game.BadStep, &proc.Action, "%s never ends: it %s; give its recursion a way out", proc.Name, tooManyCalls)
			return false
		}
	}
	m.controls = append(m.controls, c...)
	for range proc.Vars + 1 {
		m.controls = append(m.controls, None)
	}
	inner := Control(m.controls[base:])
	vars := inner.frame(proc)
	for i, arg := range call.Args {
		if arg.In != nil {
			vars[proc.Params[i].Var] = m.argument(arg.In, c.frame(call.caller))
		}
	}
	inner[:len(c)].goTo(call.Target)
	for _, arg := range call.Args {
		if arg.Out {
			inner[:len(c)].frame(call.caller)[arg.Var] = None
		}
	}
	inner[len(c)-1] = Int(call.id)
	if proc.Recipe {
		m.given = append(m.given[:0], vars...)
	}
	switch inner.goTo(proc.Start); {
	case proc.Recipe:
		enabled = m.callRecipe(s, inner, proc, level)
	case call.Probe:
		scratch := m.borrow()
		_, enabled = m.offer(scratch, inner, level)
		m.idle = append(m.idle, scratch)
	default:
		enabled, _ = m.offer(s, inner, level)
	}
	m.controls = m.controls[:base]
	return enabled
}

func (m *Machine) argument(e *Expr, vars []Node) Node {
	if e.Op == Variable {
		return vars[e.Var]
	}
	return m.checked(m.Values.Eval(e, vars))
}

func (m *Machine) callRule(s *Steps, c Control, call *Call, level int) bool {
	r := call.Rule
	for i, arg := range call.Args {
		if arg.In != nil {
			value := m.argument(arg.In, c.frame(call.caller))
			if value == None || value == Undefined {
				return false
			}
			m.vars[r.Params[i].Var] = value
		}
	}
	records, proofs, first := len(m.records), len(m.proofs), len(s.List)
	m.work -= workOfMatch
	m.match(call.matcher)
	if r.draws && m.pursuing > 0 && m.canon == nil && len(m.proofs) > proofs {
		m.blame(game.BadStep, &r.Action, `%s draws a value after the first step of a recipe, which is not supported; call it first, or outside the recipe`, r.Name)
	}
	for _, match := range m.proofs[proofs:] {
		m.draw(s, c, call, m.words(match), 0, Step{Action: &r.Action, Rule: r, Group: m.launches})
	}
	m.records, m.proofs = m.records[:records], m.proofs[:proofs]
	return len(s.List) > first && m.admit(s, first, level)
}

// draw adds a step for each value of the drawn parameters from the ith on.
func (m *Machine) draw(s *Steps, c Control, call *Call, match []Node, i int, step Step) {
	r := call.Rule
	for ; r.draws && i < len(r.Params); i++ {
		if values := r.Params[i].Draws; len(values) > 0 {
			step.Draws = max(step.Draws, 1) * int32(len(values))
			for _, value := range values {
				if m.Samples {
					value = m.checked(m.oracle.sample(&m.Values, r.Params[i].Sort))
				}
				r.setDrawn(match, r.Params[i].Var, value)
				m.draw(s, c, call, match, i+1, step)
			}
			return
		}
	}
	if m.work >= 0 {
		m.addStep(s, c, call, match, step)
	}
}

func (r *Rule) setDrawn(match []Node, v Var, value Node) {
	for len(match) > 0 {
		anchor := r.levels[match[0]].anchor
		if i := slices.Index(anchor, v); i >= 0 {
			match[1+i] = value
		}
		match = match[1+len(anchor):]
	}
}

// addStep lists one match. It is applied at once only if the control depends on the result.
func (m *Machine) addStep(s *Steps, c Control, call *Call, match []Node, step Step) {
	r, mark := call.Rule, m.graph.Mark()
	eager := r.yields || r.forgets && len(c) > 1
	if eager {
		m.apply(r, match)
		step.edits = s.keepEdits(m.graph.log[mark:])
	} else {
		step.match = s.keep(match)
	}
	step.args.from = int32(len(s.words))
	for i, place := range r.params {
		if place == 0 {
			s.words = append(s.words, m.vars[r.Params[i].Var])
		} else {
			s.words = append(s.words, match[place])
		}
	}
	if len(r.params) == 0 {
		for _, place := range r.named {
			s.words = append(s.words, match[place])
		}
	}
	step.args.to = int32(len(s.words))
	step.target = s.keep(c)
	target := s.Target(&step)
	for i, arg := range call.Args {
		if arg.Out {
			target.frame(call.caller)[arg.Var] = s.Args(&step)[i]
		}
	}
	if eager {
		for i := 0; r.forgets && i < len(target); i++ {
			target[i] = m.follow(target[i])
		}
		m.graph.Undo(mark)
	}
	m.arrive(target, call)
	step.target.to = step.target.from + int32(len(m.unwind(target)))
	step.launch = m.launches
	m.launches++
	m.push(s, &step)
}

func (m *Machine) push(s *Steps, step *Step) {
	s.List = append(s.List, *step)
	m.work -= workOfStep + step.target.len() + step.edits.len()
	if len(s.words)+len(s.edits) > maxWords {
		m.exceed(tooManyMatches)
	}
}

// admit drops the steps from first on that cannot be taken after all, and reports whether
// the call that made them counts as a success on its level.
func (m *Machine) admit(s *Steps, first, level int) (made bool) {
	switch {
	case s.run != nil:
		return m.launch(s, first, level)
	case !m.atomic && (s.inner || !m.removes):
		return true
	}
	kept := s.List[:first]
	for _, step := range s.List[first:] {
		stays := s.inner || m.survives(s, &step, 0)
		if stays {
			kept = append(kept, step)
		}
		made = made || stays && !s.inner || (s.inner || level > 0) && m.survives(s, &step, level)
	}
	s.List = kept
	return made
}

package groove

import (
	"encoding/binary"
	"slices"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/fault"
	"github.com/anygame-ggp/anygame/internal/memory"
	"github.com/anygame-ggp/anygame/internal/rewrite"
)

// state is a graph and its control after all bookkeeping, with the choices that it offers.
type state struct {
	*Game
	graph   *rewrite.Graph
	control rewrite.Control
	steps   rewrite.Steps
	// pending is the group of steps that was chosen and still waits for its draw, or noGroup.
	pending int32
	// mover has the options. A state with none is over.
	mover   game.Role
	options []option
	scores  []float64
	fault   *game.Fault
	// doubts are what the bookkeeping before this state has shown, if the game is strict.
	doubts []doubt
	work   *tools
}

const noGroup = -1

// option is a legal move.
type option struct {
	move game.Move
	// step is its index in the steps. If it is undrawn, it stands for that step's whole group.
	step int32
	// repeat counts the options before it that have the same name.
	repeat  int32
	undrawn bool
	weight  float64
}

// tools is what a state needs to compute, and no copy needs from it.
type tools struct {
	*rewrite.Machine
	kinds []kind
	args  []rewrite.Node
	edges []rewrite.Edge
	names []namesake
	// taken lists the bookkeeping since the last move.
	taken []*rewrite.Action
	// after is the state that a percept is about.
	after *state
	viewer
}

func (s *state) tools() *tools {
	if s.work == nil {
		s.work = &tools{Machine: s.grammar.NewMachine(s.graph)}
	}
	return s.work
}

func (s *state) clone() *state {
	c := &state{Game: s.Game, graph: new(rewrite.Graph)}
	c.CopyFrom(s)
	return c
}

func (s *state) CopyFrom(from game.State) {
	src := from.(*state)
	if src == s {
		return
	}
	s.graph.CopyFrom(src.graph)
	s.steps.CopyFrom(&src.steps)
	s.control, s.options, s.scores = append(s.control[:0], src.control...), append(s.options[:0], src.options...), append(s.scores[:0], src.scores...)
	s.pending, s.mover, s.fault, s.doubts = src.pending, src.mover, src.fault, append(s.doubts[:0], src.doubts...)
}

// Bytes implements analysis.Sized.
func (s *state) Bytes() int64 {
	return memory.Of[state]() + s.graph.Bytes() + s.steps.Bytes() + memory.OfSlice(s.control) + memory.OfSlice(s.options) + memory.OfSlice(s.scores)
}

func (s *state) Terminal() bool { return s.fault == nil && len(s.options) == 0 }

func (s *state) Err() error {
	if s.fault == nil {
		return nil
	}
	return s.fault
}

func (s *state) optionsOf(r game.Role) []option {
	if r != s.mover || s.fault != nil {
		return nil
	}
	return s.options
}

func (s *state) AppendMoves(dst []game.Move, r game.Role) []game.Move {
	for _, o := range s.optionsOf(r) {
		dst = append(dst, o.move)
	}
	return dst
}

func (s *state) AppendWeights(dst []float64, r game.Role) []float64 {
	for _, o := range s.optionsOf(r) {
		dst = append(dst, o.weight)
	}
	return dst
}

func (s *state) AppendScores(dst []float64) []float64 {
	if s.Terminal() {
		return append(dst, s.scores...)
	}
	for range s.info.Roles {
		dst = append(dst, s.info.MinScore)
	}
	return dst
}

// find returns the option of r that is a move, or nil.
func (s *state) find(r game.Role, m game.Move) *option {
	options := s.optionsOf(r)
	if i := slices.IndexFunc(options, func(o option) bool { return o.move == m }); i >= 0 {
		return &options[i]
	}
	return nil
}

func (s *state) Play(joint []game.Move) {
	if s.fault != nil {
		return
	}
	if len(joint) != len(s.info.Roles) || len(s.options) == 0 {
		s.fault = fault.Unplayable(&s.info, joint)
		return
	}
	o := s.find(s.mover, joint[s.mover])
	if o == nil {
		s.fault = fault.Illegal(&s.info, s.mover)
		return
	}
	s.doubts, s.tools().taken = s.doubts[:0], s.tools().taken[:0]
	if step := &s.steps.List[o.step]; o.undrawn {
		s.await(step.Group)
	} else if s.take(step); s.fault == nil {
		s.settle()
	}
}

func (s *state) take(step *rewrite.Step) {
	s.fault = s.tools().Take(&s.steps, step)
	s.arrive(step)
}

// arrive moves the control past a step that the graph has taken.
func (s *state) arrive(step *rewrite.Step) {
	s.control, s.pending = append(s.control[:0], s.steps.Target(step)...), noGroup
	s.graph.Commit()
	if s.fault == nil && s.graph.InError() {
		s.fail(game.BadStep, step.Action.Pos, "%s stores an undefined value, as from a division by zero; test the divisor first", step.Action.Name)
	}
}

func (s *state) Hash() uint64 {
	hash := s.graph.Hash() + uint64(s.pending)
	for _, n := range s.control {
		hash = rewrite.Mix(hash) + uint64(n)
	}
	return rewrite.Mix(hash)
}

// changingEdges lists the edges that tell states apart. The others go only with their nodes.
func (s *state) changingEdges() []rewrite.Edge {
	t := s.tools()
	t.edges = t.edges[:0]
	for l := range rewrite.Label(s.grammar.Labels.Len()) {
		if s.grammar.Changing(l) {
			t.edges = s.graph.AppendEdges(t.edges, l)
		}
	}
	return t.edges
}

// AppendKey implements analysis.Keyed.
func (s *state) AppendKey(dst []byte) []byte {
	dst = binary.AppendUvarint(binary.AppendVarint(dst, int64(s.pending)), uint64(len(s.control)))
	for _, n := range s.control {
		dst = rewrite.AppendNode(dst, n)
	}
	for _, e := range s.changingEdges() {
		dst = rewrite.AppendNode(binary.AppendUvarint(binary.AppendUvarint(dst, uint64(e.Label)), uint64(e.From)), e.To)
	}
	return dst
}

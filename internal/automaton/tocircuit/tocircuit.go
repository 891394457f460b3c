// Package tocircuit lowers an automaton to a circuit, so that it gets sliced playouts.
//
// The circuit serves only those. Each walk that a player may take is one of its moves, and
// a step is that move with all of the keeper's after it. It is built by running the
// automaton on values that are wires, one for each symbol that they can be.
//
// That fits a game with a few thousand possible moves, each with one walk, whose checks
// have no flood fills and whose keeper never has to go back far. Any other is refused
// within a small budget. A [Result] is safe to share.
package tocircuit

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/automaton"
	"github.com/anygame-ggp/anygame/internal/automaton/survey"
	"github.com/anygame-ggp/anygame/internal/circuit"
)

type (
	symbol = automaton.Symbol
	edge   = automaton.Edge
	wire   = circuit.Wire
)

// A circuit past these limits would be no quicker than playing one game at a time.
const (
	maxMoves = 4000
	maxFacts = 4000
	maxGates = 60_000
	maxWork  = 1_500_000
	// These are for the moves alone, which most games that do not fit fail at.
	maxMoveGates = 15_000
	maxMoveWork  = 400_000
)

func unfit() { survey.Decline("its moves do not fit a circuit") }

// Result is the circuit of an automaton.
type Result struct {
	*circuit.Circuit
	// cellTables leaves out the cells that have no facts.
	cellTables []cellFacts
	restTable  cellFacts
}

type lowering struct {
	*survey.Game
	*circuit.Builder
	Result
	// facts gives, by cell and then by symbol, the number of a fact. A cell that holds the
	// first of its symbols has none set. The cell after the last is the number of the rest.
	facts     []map[symbol]int
	values    map[string]*value
	constants []*value // by symbol
	// first is the first cell of each variable, and owners the variable of each cell.
	first  map[*automaton.Var]int
	owners []*automaton.Var
	// own has the cells that each world keeps for itself: scalars and goals.
	own []int
	// start is the cells at the start of a step, with the rest after them.
	start []*value
	moves []move
	ranks map[automaton.Node]int
	work  int
}

// Lower returns the circuit of a game. Its first state, at which a player moves, is given
// as the interpreter has it. The error for a game that does not fit wraps [survey.ErrUnfit].
func Lower(g *survey.Game, info game.Info, values []int32, rest int32) (_ *Result, err error) {
	defer survey.Catch(&err)
	if !g.Covers(values) {
		unfit()
	}
	// The first role makes every move. Their number is filled in before any gate asks for one.
	moveCounts := slices.Repeat([]int{1}, len(info.Roles))
	l := &lowering{
		Game: g, Builder: circuit.NewBuilder(moveCounts), Result: Result{Circuit: &circuit.Circuit{Info: info, Sources: []game.Pos{{}}}},
		values: map[string]*value{}, constants: make([]*value, max(g.Automaton.Symbols.Len(), len(g.Automaton.Nodes))),
		first: map[*automaton.Var]int{}, ranks: g.Play.Ranks(),
	}
	rests, numbers := g.Rests(), []symbol{symbol(rest)}
	for i, n := range rests {
		if !g.HasPlayer(n) {
			continue
		}
		if numbers = append(numbers, symbol(i)); !g.Moves.Distinct(n) || g.Moves.Bound(n).Most > maxMoves {
			unfit()
		}
	}
	l.addCells()
	l.addFacts(symbol(rest), survey.SymbolsOf(numbers...))
	here, firstMoves := l.start[len(l.owners)], []int{0}
	for _, o := range here.options {
		l.addMoves(rests[o.symbol], o.when, memory{cells: l.start}, 0)
		firstMoves = append(firstMoves, len(l.moves))
	}
	moveCounts[0] = len(l.moves)
	var outcomes []outcome
	for i, o := range here.options {
		if moves := l.moves[firstMoves[i]:firstMoves[i+1]]; len(moves) > 0 {
			outcomes = append(outcomes, l.play(moves, firstMoves[i]).outcome(o.when, rests))
		}
	}
	if len(outcomes) == 0 {
		unfit()
	}
	l.finish(outcomes)
	l.tabulate(l.facts)
	for w, word := range l.AppendFacts(nil, values, rest) {
		for f := range min(64, len(l.Facts)-64*w) {
			l.Facts[64*w+f].Initial = word>>f&1 != 0
		}
	}
	l.Circuit.Gates = l.Gates()
	return &Result{l.Circuit, l.cellTables, l.restTable}, nil
}

func (l *lowering) spend(work int) {
	if l.work += work; l.work > maxWork || len(l.Gates()) > maxGates {
		unfit()
	}
}

func (l *lowering) firstSymbol(cell int) symbol {
	return l.owners[cell].Cells[cell-l.first[l.owners[cell]]]
}

func (l *lowering) addCells() {
	rests := slices.DeleteFunc(l.Rests(), func(n automaton.Node) bool { return !l.HasPlayer(n) })
	for _, v := range l.Variables {
		l.spend(len(rests) + len(v.Cells))
		l.first[v] = len(l.owners)
		kept := slices.ContainsFunc(rests, func(n automaton.Node) bool { return l.Liveness.Live(n, v) })
		for i, sym := range v.Cells {
			if len(v.Keys) == 0 || v == l.Automaton.Goals {
				l.own = append(l.own, len(l.owners))
			}
			if l.owners = append(l.owners, v); kept && l.Changes(v, i) {
				l.addFacts(sym, l.Anywhere(v))
				l.nameFacts(v, i)
			} else {
				l.addFacts(sym, nil)
			}
		}
	}
}

// addFacts adds a cell that holds one of some symbols, and otherwise the implied one.
func (l *lowering) addFacts(implied symbol, symbols survey.Symbols) {
	var options []option
	var others []wire
	var facts map[symbol]int
	for sym := range symbols.All() {
		if sym == implied {
			continue
		}
		if facts == nil {
			facts = map[symbol]int{}
		}
		facts[sym] = len(l.Facts)
		holds := l.addFact()
		options, others = append(options, option{sym, holds}), append(others, holds)
	}
	l.facts, l.start = append(l.facts, facts), append(l.start, l.valueOf(append(options, option{implied, l.Or(others...).Not()})...))
}

// nameFacts gives text to the facts of the last cell, by which an evaluation finds their like.
func (l *lowering) nameFacts(v *automaton.Var, cell int) {
	symbols := l.Automaton.Symbols
	place := strings.Join(v.AppendKeys([]string{v.Name}, symbols, cell), " ")
	for sym, f := range l.facts[len(l.facts)-1] {
		if sym >= 0 && int(sym) < symbols.Len() {
			l.Facts[f].Text = "(" + place + " " + symbols.Name(sym) + ")"
		}
	}
}

func (l *lowering) addFact() wire {
	if l.Facts = append(l.Facts, circuit.Fact{}); len(l.Facts) > maxFacts {
		unfit()
	}
	return l.Fact(len(l.Facts) - 1)
}

// outcome is the state after a step from one rest. Once the game has ended, only the goals matter.
type outcome struct {
	when          wire
	cells         []*value
	ended, faulty wire
}

func (t *turn) outcome(when wire, rests []automaton.Node) outcome {
	o := outcome{when: when, cells: t.cells, faulty: t.Or(t.faulty...)}
	choices := make([][]choice, len(t.cells))
	for _, n := range slices.Sorted(maps.Keys(t.resting)) {
		w := t.join(n, t.resting[n])
		cells := t.memoryOf(w).cells
		t.spend(len(cells))
		for cell, v := range t.owners {
			held := cells[cell]
			if !t.Liveness.Live(n, v) { // as the interpreter has it
				held = t.constant(t.firstSymbol(cell))
			}
			choices[cell] = append(choices[cell], choice{w.when, held})
		}
		choices[len(t.owners)] = append(choices[len(t.owners)], choice{w.when, t.constant(symbol(slices.Index(rests, n)))})
	}
	var ends []wire
	for _, w := range t.ended {
		ends = append(ends, w.when)
		for i, cell := range t.own {
			if t.owners[cell] == t.Automaton.Goals {
				choices[cell] = slices.Insert(choices[cell], 0, choice{w.when, w.own[i]})
			}
		}
	}
	for cell := range choices {
		if len(choices[cell]) > 0 {
			o.cells[cell] = t.among(choices[cell])
		}
	}
	o.ended = t.Or(ends...)
	return o
}

// finish gives the circuit its outputs.
func (l *lowering) finish(outcomes []outcome) {
	next := func(of func(outcome) wire) wire {
		var ways []wire
		for _, o := range outcomes {
			ways = append(ways, l.And(o.when, of(o)))
		}
		return l.Or(ways...)
	}
	for cell, facts := range l.facts {
		for _, sym := range slices.Sorted(maps.Keys(facts)) {
			l.Facts[facts[sym]].Next = next(func(o outcome) wire { return o.cells[cell].is(sym) })
		}
	}
	ended := l.addFact()
	l.Facts[len(l.Facts)-1].Next = next(func(o outcome) wire { return o.ended })
	faulty := l.addFact()
	l.Facts[len(l.Facts)-1].Next = next(func(o outcome) wire { return o.faulty })

	roles := make([]circuit.Role, len(l.Info.Roles))
	var legal []wire
	for i, m := range l.moves {
		roles[0].Moves, legal = append(roles[0].Moves, circuit.Move{Value: game.Move(i), Legal: m.legal}), append(legal, m.legal)
	}
	for r := range roles[1:] {
		roles[r+1].Moves = []circuit.Move{{Legal: circuit.True}}
	}
	if l.Terminal = l.Or(ended, faulty); l.Automaton.EndsWhenStuck {
		l.Terminal = l.Or(ended, faulty, l.Or(legal...).Not())
	}
	a := l.Automaton
	for r, player := range a.Players.Members {
		roles[r].Goals = []circuit.Goal{{Points: circuit.NoScore, Holds: faulty}}
		for _, o := range l.start[l.first[a.Goals]+a.Goals.Keys[0].Place(player)].options {
			goal := circuit.Goal{Points: circuit.NoScore, Holds: o.when}
			if a.Scores.Has(o.symbol) {
				points := a.Worth(o.symbol) - l.Info.MinScore
				if goal.Points = int(points); points != math.Trunc(points) || points > math.MaxInt32 {
					unfit()
				}
			}
			roles[r].Goals = append(roles[r].Goals, goal)
		}
	}
	l.Circuit.Roles = roles
}

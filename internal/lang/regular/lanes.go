package regular

import (
	"context"
	"errors"
	"slices"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/automaton/interp"
	"github.com/anygame-ggp/anygame/internal/automaton/survey"
	"github.com/anygame-ggp/anygame/internal/automaton/tocircuit"
	"github.com/anygame-ggp/anygame/internal/circuit"
	"github.com/anygame-ggp/anygame/internal/circuit/sliced"
	"github.com/anygame-ggp/anygame/internal/circuit/targets"
)

const (
	// maxStepSize is the gate inputs in a step up to which lanes beat one game at a time.
	maxStepSize = 100_000
	// One playout on its own takes as long as this many inputs do in all lanes, for each step.
	sizePerPlayout = 600
)

// lanes is the sliced playouts of an automaton.
type lanes struct {
	program *sliced.Program
	engine  string
	lowered *tocircuit.Result
	// known has, for each phase, the facts that are the same in all its states, and their values.
	known [][2][]uint64
	// fewest is the smallest batch that is quicker in lanes.
	fewest int
}

// newLanes returns nil if the game has no circuit that is worth it.
func newLanes(ctx context.Context, g *survey.Game, info game.Info, first *interp.State) (*lanes, error) {
	values, rest := first.Cells()
	lowered, err := tocircuit.Lower(g, info, values, rest)
	if errors.Is(err, survey.ErrUnfit) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if lowered.Circuit, err = circuit.Optimize(ctx, lowered.Circuit); err != nil {
		return nil, err
	}
	cycle, err := lowered.Cycle(ctx)
	if err != nil {
		return nil, err
	}
	l, size := &lanes{lowered: lowered}, 0
	for _, phase := range cycle.Phases {
		mask := make([]uint64, (len(phase.Known)+63)/64)
		set := slices.Clone(mask)
		for f, known := range phase.Known {
			if known != circuit.Varies {
				mask[f/64] |= 1 << (f % 64)
				set[f/64] |= uint64(known) << (f % 64)
			}
		}
		l.known, size = append(l.known, [2][]uint64{mask, set}), max(size, phase.Size())
	}
	if l.fewest = 4 + size/sizePerPlayout; size > maxStepSize {
		return nil, nil
	}
	allowed, err := targets.For("auto")
	if err == nil {
		l.program, l.engine, err = targets.Compile(ctx, cycle, allowed)
	}
	return l, err
}

// phaseOf returns a phase whose circuit is right for a state. That of its step number is one.
func (l *lanes) phaseOf(facts []uint64) int {
	return slices.IndexFunc(l.known, func(known [2][]uint64) bool {
		for w, word := range facts {
			if word&known[0][w] != known[1][w] {
				return false
			}
		}
		return true
	})
}

// NewRunner implements [game.Accelerated].
func (g *Game) NewRunner(seed uint64) game.Runner {
	single := g.Game.NewRunner(seed)
	if g.lanes == nil {
		return single
	}
	return &runner{single: single, fewest: g.lanes.fewest, Runner: g.lanes.program.NewRunner(seed, g.lanes.newStart())}
}

// PlayoutEngine implements bench.Compiled.
func (g *Game) PlayoutEngine() (engine, form string) {
	if g.lanes == nil {
		return g.Info().Engine, "automaton"
	}
	return g.lanes.engine, "circuit"
}

// newStart returns the way from states to facts, for one goroutine.
func (l *lanes) newStart() sliced.Start {
	var facts []uint64
	return func(s game.State) ([]uint64, int) {
		values, rest := s.(*interp.State).Cells()
		facts = l.lowered.AppendFacts(facts[:0], values, rest)
		return facts, l.phaseOf(facts)
	}
}

// runner plays a large batch in lanes, and a small one a game at a time.
type runner struct {
	game.Runner
	single game.Runner
	fewest int
}

func (r *runner) Run(ctx context.Context, from []game.State, each int, sums []float64) (game.Tally, error) {
	if len(from)*each < r.fewest {
		return r.single.Run(ctx, from, each, sums)
	}
	return r.Runner.Run(ctx, from, each, sums)
}

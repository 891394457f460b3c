package appraise

import (
	"context"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/analysis"
)

// shortSteps is the length of a short playout. It lets the captures that are under way happen.
const shortSteps = 10

// FitShort returns a model that scores the playouts of runners after a few steps, fitted to
// their whole playouts. It returns nil if they cannot stop. It takes up to some seconds.
func FitShort(ctx context.Context, g game.Game, newRunner func(seed uint64) game.Runner) *Model {
	runner, ok := newRunner(1).(analysis.Stoppable)
	if !ok {
		return nil
	}
	m := fitModel(ctx, newSampler(g, shown{runner}, runner))
	if m == nil {
		return nil
	}
	m.newRunner = func(seed uint64, tastes bool) game.Runner {
		short := newRunner(seed).(analysis.Stoppable)
		short.StopAfter(shortSteps, tastes, analysis.Worth{Weights: m.columns, AppendScores: m.appendScores})
		return short
	}
	return m
}

// shown is the source of the facts that lanes show when they stop.
type shown struct{ analysis.Stoppable }

func (s shown) facts(state game.State) ([]int32, bool) { return s.AppendFacts(nil, state) }

func (s shown) words() [][]string { return s.FactWords() }

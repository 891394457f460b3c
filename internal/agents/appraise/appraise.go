// Package appraise estimates the scores of a state from its facts, without playing to the end.
//
// The estimate is a sum of one weight for each fact that holds, fitted by ridge regression
// to the results of playouts. Facts that differ in one argument share most of their weight,
// so a piece is worth about the same on a square where it was seldom seen. That finds
// material and progress. It cannot see lines, paths or threats.
//
// A [Model] is safe to share.
package appraise

import (
	"context"
	"math"

	"github.com/anygame-ggp/anygame/game"
)

// Model is what the facts of one game are worth, on one engine.
type Model struct {
	Fitness
	info game.Info
	// columns has the weights of the facts for each player, on a scale of scores from 0 to 1.
	// Two players with a constant sum share one column.
	columns [][]float32
	roles   []formula
	// newRunner makes the runners that use the model.
	newRunner func(seed uint64, tastes bool) game.Runner
}

// Fitness says how well results can be foretold. A result is a score from 0 to 1.
type Fitness struct {
	// Explained is the share of the variance of results that the model accounts for, in games
	// that it was not fitted to. ByMobility is the share for which numbers of moves do.
	Explained, ByMobility float64
	// Variance is that of the results. It is small if most playouts are drawn.
	Variance float64
}

// formula gives a role's result as base + slope · the total of a column. Chance has none.
type formula struct {
	column      int
	base, slope float64
}

// NewRunner returns a runner whose playouts end in an estimate.
func (m *Model) NewRunner(seed uint64) game.Runner { return m.newRunner(seed, true) }

// NewDecisiveRunner returns such a runner that has no favourite moves.
func (m *Model) NewDecisiveRunner(seed uint64) game.Runner { return m.newRunner(seed, false) }

func (m *Model) appendScores(dst, totals []float64) []float64 {
	for r, f := range m.roles {
		score := m.info.MinScore
		if !m.info.Roles[r].Chance {
			score += (m.info.MaxScore - m.info.MinScore) * bend(f.base+f.slope*totals[f.column])
		}
		dst = append(dst, score)
	}
	return dst
}

// bend keeps a fitted result inside 0 to 1, and in order. Most of the range is left as it is,
// so that estimates compare fairly with real endings.
func bend(result float64) float64 {
	const edge = 0.2
	beyond := math.Abs(result-0.5) - (0.5 - edge)
	if beyond <= 0 {
		return result
	}
	return 0.5 + math.Copysign(0.5-edge*edge/(edge+beyond), result-0.5)
}

// fitModel returns nil if too few games end, or if ctx does.
func fitModel(ctx context.Context, s *sampler) *Model {
	if s.info.MaxScore <= s.info.MinScore || len(s.players) == 0 || !s.collect(ctx) {
		return nil
	}
	m := &Model{info: s.info, roles: make([]formula, len(s.info.Roles))}
	if m.fit(ctx, &s.samples, s.source.words()); ctx.Err() != nil {
		return nil
	}
	return m
}

func total(weights []float32, facts []int32) float64 {
	var even, odd float32 // two chains of additions run side by side
	for ; len(facts) > 1; facts = facts[2:] {
		even, odd = even+weights[facts[0]], odd+weights[facts[1]]
	}
	if len(facts) > 0 {
		even += weights[facts[0]]
	}
	return float64(even + odd)
}

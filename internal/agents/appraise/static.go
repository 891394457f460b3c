package appraise

import (
	"context"

	"github.com/anygame-ggp/anygame/game"
)

// staticBatch is a number of states that is worth a walk through a search tree.
const staticBatch = 8

// FitStatic returns a model that scores states as they stand, fitted to random games. It
// returns nil if too few of them end. It takes up to some seconds.
func FitStatic(ctx context.Context, g game.Game) *Model {
	known := newCatalogue(len(g.Info().Roles))
	m := fitModel(ctx, newSampler(g, known, nil))
	if m == nil {
		return nil
	}
	m.newRunner = func(uint64, bool) game.Runner { return &appraiser{Model: m, known: known} }
	return m
}

// appraiser implements [game.Runner], with an estimate in place of each playout.
type appraiser struct {
	*Model
	known *catalogue
	reader
	facts          []int32
	totals, scores []float64
}

func (a *appraiser) Lanes() int { return staticBatch }

func (a *appraiser) Run(ctx context.Context, from []game.State, each int, sums []float64) (game.Tally, error) {
	tally, roles := game.Tally{Playouts: int64(len(from)) * int64(each)}, len(a.roles)
	for i, s := range from {
		a.scores = a.scores[:0]
		switch {
		case s.Err() != nil:
			tally.Faulty += int64(each)
			for range roles {
				a.scores = append(a.scores, a.info.MinScore)
			}
		case s.Terminal():
			a.scores = s.AppendScores(a.scores)
		default:
			a.facts, a.totals = a.known.appendKnown(a.facts[:0], a.read(s, roles)), a.totals[:0]
			for _, weights := range a.columns {
				a.totals = append(a.totals, total(weights, a.facts))
			}
			a.scores = a.appendScores(a.scores, a.totals)
		}
		for r, score := range a.scores {
			sums[i*roles+r] = score * float64(each)
		}
	}
	return tally, ctx.Err()
}

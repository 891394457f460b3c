package judge

import (
	"context"
	"math"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/anygame-ggp/anygame/game"
)

// Fitting ends with the first of these.
const (
	fittingGames, fittingWalks = 3000, 100_000
	fittingTime                = 2 * time.Second
)

// mobility is what the numbers of moves are worth in one game. That is fitted to the scores
// of random games, so it also holds where moves are a burden. It is safe to share.
type mobility struct {
	game game.Game
	info game.Info
	// weights has a row for each feature of a walk, and a column for each role's score from 0 to 1.
	weights mat.Dense
}

// fitMobility returns nil if too few games end, or if they are shorter than a walk.
func fitMobility(ctx context.Context, g game.Game) *mobility {
	m := &mobility{game: g, info: g.Info()}
	features, scores, games := m.sample(ctx)
	roles := len(m.info.Roles)
	walks := len(scores) / roles
	if games <= roles || m.info.MaxScore <= m.info.MinScore {
		return nil
	}
	x, y := mat.NewDense(walks, roles+1, features), mat.NewDense(walks, roles, scores)
	if regress(&m.weights, x, y) != nil {
		return nil
	}
	return m
}

// regress finds the weights that best give y from x, whose last column is constant.
func regress(weights, x, y *mat.Dense) error {
	var square, right mat.Dense
	square.Mul(x.T(), x)
	for k := range square.RawMatrix().Rows - 1 {
		square.Set(k, k, square.At(k, k)+1) // a count that never varies gets no weight
	}
	right.Mul(x.T(), y)
	return weights.Solve(&square, &right)
}

// sample returns the features of walks through random games, each with its game's scores,
// and the number of those games.
func (m *mobility) sample(ctx context.Context) (features, scores []float64, games int) {
	ctx, cancel := context.WithTimeout(ctx, fittingTime)
	defer cancel()
	w, first, roles := newWalker(m.game, 1), m.game.NewState(), len(m.info.Roles)
	for begun, left := 0, fittingWalks; begun < fittingGames && left > 0 && ctx.Err() == nil; begun++ {
		w.state.CopyFrom(first)
		before := len(features)
		for ; left > 0 && w.walk(ctx) == walkSteps && !w.over(); left-- {
			features = w.appendFeatures(features)
		}
		if !w.state.Terminal() || w.state.Err() != nil || len(features) == before {
			features = features[:before]
			continue
		}
		walks, final := (len(features)-before)/(roles+1), w.state.AppendScores(nil)
		games++
		for range walks {
			for _, score := range final {
				scores = append(scores, (score-m.info.MinScore)/(m.info.MaxScore-m.info.MinScore))
			}
		}
	}
	return features, scores, games
}

// estimator implements [game.Runner], with a walk and an estimate in place of a playout.
type estimator struct {
	*mobility
	*walker
	numbers []float64
}

func (m *mobility) newRunner(seed uint64) game.Runner {
	return &estimator{mobility: m, walker: newWalker(m.game, seed)}
}

func (e *estimator) Lanes() int { return 1 }

func (e *estimator) Run(ctx context.Context, from []game.State, each int, sums []float64) (tally game.Tally, err error) {
	roles := len(e.roles)
	for i := range len(from) * each {
		e.state.CopyFrom(from[i/each])
		tally.Playouts, tally.Steps = tally.Playouts+1, tally.Steps+int64(e.walk(ctx))
		if err := ctx.Err(); err != nil {
			return tally, err
		}
		sum := sums[i/each*roles:][:roles]
		switch {
		case e.state.Err() != nil:
			tally.Faulty++
			for r := range sum {
				sum[r] += e.info.MinScore
			}
		case e.state.Terminal():
			e.numbers = e.state.AppendScores(e.numbers[:0])
			for r, score := range e.numbers {
				sum[r] += score
			}
		default:
			e.numbers = e.appendFeatures(e.numbers[:0])
			for r := range sum {
				sum[r] += e.estimate(e.numbers, r)
			}
		}
	}
	return tally, nil
}

// estimate bends the fitted line so that it stays inside the range of scores.
func (m *mobility) estimate(features []float64, role int) float64 {
	if m.info.Roles[role].Chance {
		return m.info.MinScore
	}
	value := 0.0
	for k, feature := range features {
		value += feature * m.weights.At(k, role)
	}
	return m.info.MinScore + (m.info.MaxScore-m.info.MinScore)*(1+math.Tanh(2*value-1))/2
}

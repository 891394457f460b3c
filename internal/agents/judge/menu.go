package judge

import (
	"context"
	"slices"
	"time"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/appraise"
	"github.com/anygame-ggp/anygame/internal/analysis"
)

// Whole playouts know most, and gain most from more time. An estimate is better only while
// they would give a move few leaves.
const (
	someLeaves, fewLeaves, starvingLeaves = 20_000, 8_000, 1_000
	// mostSlowdown is how many times slower than random playouts steered ones may be.
	mostSlowdown = 40
)

// These bound the figures of an [appraise.Fitness].
const (
	// A model must explain that much of the means of playouts, or of the scores of single games.
	tellingOfMeans, tellingOfGames = 0.3, 0.1
	// Below that variance of either, nearly all games are drawn and playouts say little.
	drawnMeans, drawnGames = 0.01, 0.025
	tellingMobility        = 0.02
)

// menu has the methods that were prepared for a game.
type menu struct {
	game   game.Game
	offers map[Method]offer
	// fitness is that of Short or of Fitted, whichever is on offer.
	fitness appraise.Fitness
}

type offer struct {
	newRunner func(seed uint64) game.Runner
	pace      Pace
}

func (m *menu) has(method Method) bool { return m.offers[method].newRunner != nil }

func (m *menu) add(method Method, newRunner func(seed uint64) game.Runner) {
	m.offers[method] = offer{newRunner: newRunner}
}

func (m *menu) addModel(method Method, model *appraise.Model) {
	if model != nil {
		m.add(method, model.NewRunner)
		m.fitness = model.Fitness
	}
}

func (m *menu) addShort(ctx context.Context, steered func(seed uint64) game.Runner) {
	if model := appraise.FitShort(ctx, m.game, steered); model != nil {
		m.addModel(Short, model)
		m.add(ShortDecisive, model.NewDecisiveRunner)
	}
}

func (m *menu) addMobility(ctx context.Context) {
	if model := fitMobility(ctx, m.game); model != nil {
		m.add(Mobility, model.newRunner)
	}
}

func (m *menu) prepare(ctx context.Context, wanted Method) error {
	// Speeds, and the codes of facts, are those of one engine.
	if err := analysis.AwaitCompiler(ctx, m.game); err != nil {
		return err
	}
	var steered func(seed uint64) game.Runner
	if g, ok := m.game.(analysis.Steerable); ok && wanted != Mobility && wanted != Fitted {
		var err error
		if steered, err = g.Steer(ctx, analysis.Steering{Endings: true, Blunders: true, Tastes: wanted != Decisive}); err != nil {
			return err
		}
	}
	switch {
	case wanted == Auto:
		m.prepareAll(ctx, steered)
	case wanted == Mobility:
		m.addMobility(ctx)
	case wanted == Fitted:
		m.addModel(Fitted, appraise.FitStatic(ctx, m.game))
	case steered == nil:
	case wanted == Short || wanted == ShortDecisive:
		m.addShort(ctx, steered)
	case wanted == Mixed:
		m.add(Mixed, mixing(m.game, steered))
	default:
		m.add(wanted, steered)
	}
	return nil
}

// prepareAll makes and times the methods that may suit the game. Steered is nil if it has none.
func (m *menu) prepareAll(ctx context.Context, steered func(seed uint64) game.Runner) {
	random := measure(ctx, m.game)
	m.offers[Random] = offer{pace: random}
	if steered != nil && measure(ctx, judged{m.game, steered}).Leaf() < mostSlowdown*random.Leaf() {
		m.add(Mixed, mixing(m.game, steered))
		m.add(Steered, steered)
		m.addShort(ctx, steered)
	} else {
		m.addModel(Fitted, appraise.FitStatic(ctx, m.game))
	}
	// Mobility needs fewer games than a model does.
	if !m.has(Mixed) && !m.has(Fitted) || m.fitness.ByMobility > max(tellingMobility, m.fitness.Explained/2) {
		m.addMobility(ctx)
	}
	for method, o := range m.offers {
		if method != Random {
			if o.pace = measure(ctx, judged{m.game, o.newRunner}); method == Fitted {
				o.pace.Batch += time.Duration(o.pace.Lanes) * random.step() // which is most of such a leaf
			}
			m.offers[method] = o
		}
	}
}

// rank returns the methods that may be the best, the likeliest first.
func (m *menu) rank(moveTime time.Duration) []Method {
	var order []Method
	if m.has(Mixed) {
		order = m.rankSteered(m.offers[Mixed].pace.leavesIn(moveTime))
	} else {
		order = m.rankUnsteered(m.offers[Random].pace, moveTime)
	}
	return slices.DeleteFunc(order, func(method Method) bool { return method != Random && !m.has(method) })
}

func (m *menu) rankSteered(leaves float64) []Method {
	f := m.fitness
	switch telling := f.Explained >= tellingOfMeans || f.Variance < drawnMeans; {
	case leaves < starvingLeaves && m.has(Mobility) && f.ByMobility > f.Explained:
		return []Method{Mobility, Short, Mixed}
	case leaves < fewLeaves && telling && m.has(Short):
		return []Method{Short, Mixed, ShortDecisive}
	case leaves < someLeaves && telling:
		return []Method{Mixed, Short, Steered}
	}
	return []Method{Mixed, Steered}
}

func (m *menu) rankUnsteered(random Pace, moveTime time.Duration) []Method {
	leaves := random.leavesIn(moveTime)
	if random.Lanes == 1 { // a leaf of one playout says far less
		leaves /= playoutsOfLeaf
	}
	switch f := m.fitness; {
	case leaves >= fewLeaves:
		return []Method{Random}
	case m.has(Mobility):
		return []Method{Mobility, Fitted, Random}
	case f.Explained >= tellingOfGames || f.Variance < drawnGames:
		return []Method{Fitted, Random}
	}
	return []Method{Random, Fitted}
}

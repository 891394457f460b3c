package judge

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/appraise"
	"github.com/anygame-ggp/anygame/internal/testgame"
)

func TestRanking(t *testing.T) {
	const us = time.Microsecond
	var (
		steered, unsteered = []Method{Mixed, Steered, Short, ShortDecisive}, []Method{Fitted}
		material, lines    = appraise.Fitness{Explained: 0.7, Variance: 0.1}, appraise.Fitness{Explained: 0.05, Variance: 0.1}
		drawn, room        = appraise.Fitness{Variance: 0.001}, appraise.Fitness{Explained: 0.1, ByMobility: 0.3, Variance: 0.1}
	)
	for name, c := range map[string]struct {
		offers  []Method
		fitness appraise.Fitness
		pace    Pace
		want    []Method
	}{
		"quick playouts":           {steered, material, Pace{Lanes: 512, Batch: 30 * us}, []Method{Mixed, Steered}},
		"slower playouts":          {steered, material, Pace{Lanes: 512, Batch: 200 * us}, []Method{Mixed, Short, Steered}},
		"slow playouts":            {steered, material, Pace{Lanes: 512, Batch: 2000 * us}, []Method{Short, Mixed, ShortDecisive}},
		"facts tell nothing":       {steered, lines, Pace{Lanes: 512, Batch: 2000 * us}, []Method{Mixed, Steered}},
		"playouts tell nothing":    {steered, drawn, Pace{Lanes: 512, Batch: 2000 * us}, []Method{Short, Mixed, ShortDecisive}},
		"no model was fitted":      {steered[:2], appraise.Fitness{}, Pace{Lanes: 512, Batch: 2000 * us}, []Method{Mixed, Steered}},
		"room to move decides":     {append(steered, Mobility), room, Pace{Lanes: 512, Batch: 5000 * us}, []Method{Mobility, Short, Mixed}},
		"quick lanes, not steered": {unsteered, material, Pace{Lanes: 512, Batch: 30 * us}, []Method{Random}},
		"material without lanes":   {unsteered, material, Pace{Lanes: 1, Batch: 30 * us}, []Method{Fitted, Random}},
		"draws without lanes":      {unsteered, drawn, Pace{Lanes: 1, Batch: 30 * us}, []Method{Fitted, Random}},
		"lines without lanes":      {unsteered, lines, Pace{Lanes: 1, Batch: 30 * us}, []Method{Random, Fitted}},
		"room without lanes":       {append(unsteered, Mobility), room, Pace{Lanes: 1, Batch: 30 * us}, []Method{Mobility, Fitted, Random}},
		"nothing was prepared":     {nil, appraise.Fitness{}, Pace{}, []Method{Random}},
	} {
		m := menu{offers: map[Method]offer{Random: {pace: c.pace}}, fitness: c.fitness}
		for _, method := range c.offers {
			m.offers[method] = offer{func(uint64) game.Runner { return nil }, c.pace}
		}
		if got := m.rank(100 * time.Millisecond); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// stuck is a runner that never ends a batch.
type stuck struct{}

func (stuck) Lanes() int { return testgame.WideLanes }

func (stuck) Run(ctx context.Context, _ []game.State, _ int, _ []float64) (game.Tally, error) {
	<-ctx.Done()
	return game.Tally{}, ctx.Err()
}

func TestSteeringThatIsFarTooSlowIsGivenUp(t *testing.T) {
	m := menu{game: testgame.Sums(2, 2, 2, false), offers: map[Method]offer{}}
	if m.prepareAll(t.Context(), func(uint64) game.Runner { return stuck{} }); m.has(Mixed) || !m.has(Fitted) {
		t.Errorf("the offers are %v", m.offers)
	}
}

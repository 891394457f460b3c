package best

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/anygame-ggp/anygame/agent"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/judge"
	"github.com/anygame-ggp/anygame/internal/agents/mcts"
	"github.com/anygame-ggp/anygame/internal/agents/random"
	"github.com/anygame-ggp/anygame/internal/testgame"
)

// lapsing takes the first move, but the last in its matches of those numbers.
type lapsing struct {
	in      []int
	matches int
}

func (a *lapsing) Join(context.Context, agent.Seat) (agent.Player, error) {
	a.matches++
	return a, nil
}

func (a *lapsing) Choose(_ context.Context, t agent.Turn) (agent.Choice, error) {
	if len(t.Legal) == 0 {
		return agent.Choice{}, nil
	}
	if slices.Contains(a.in, a.matches) {
		return agent.Choice{Move: t.Legal[len(t.Legal)-1].Move}, nil
	}
	return agent.Choice{Move: t.Legal[0].Move}, nil
}

func (*lapsing) Finish(context.Context, agent.Result) error { return nil }

func TestAnEstimateMustBeatPlayouts(t *testing.T) {
	strong := mcts.Default()
	strong.Playouts = 200
	over, cancel := context.WithCancel(t.Context())
	cancel()
	var (
		weak             = random.Agent{}
		skill            = testgame.Sums(2, 5, 12, false)
		firstWins, drawn = tree(2, testgame.Turn(0, end(100), end(100))), tree(2, testgame.Turn(0, end(50), end(50)))
		// Either player can end the game at once, and lose it or make it void.
		lapses       = tree(2, testgame.Turn(0, testgame.Turn(1, end(50), end(100)), end(0)))
		faults       = tree(2, testgame.Turn(0, testgame.Turn(1, end(100), &testgame.Node{Choices: []int{0, 0}}), &testgame.Node{Choices: []int{0, 0}}))
		estimates    = []judge.Method{judge.Mobility, judge.Fitted, judge.Random}
		demoted      = []judge.Method{judge.Random, judge.Fitted}
		steered      = []judge.Method{judge.Short, judge.Mixed}
		starved, fed = []judge.Method{judge.Mobility, judge.Short, judge.Mixed}, []judge.Method{judge.Mixed, judge.Short}
	)
	for name, c := range map[string]struct {
		game               game.Game
		estimate, playouts agent.Agent
		noTime             bool
		rank, want         []judge.Method
	}{
		"it wins":                       {skill, strong, weak, false, estimates, estimates},
		"it loses":                      {skill, weak, strong, false, estimates, demoted},
		"it is only level":              {firstWins, strong, strong, false, estimates, demoted},
		"all matches are drawn":         {drawn, weak, strong, false, estimates, estimates},
		"no match is finished":          {skill, weak, strong, true, estimates, estimates},
		"short playouts are first":      {skill, weak, strong, false, steered, steered},
		"it wins the one decided match": {lapses, &lapsing{}, &lapsing{in: []int{1}}, false, estimates, estimates},
		"it wins two of three":          {lapses, &lapsing{in: []int{3}}, &lapsing{in: []int{1, 2}}, false, estimates, demoted},
		"void matches are passed over":  {faults, &lapsing{in: []int{1, 2}}, &lapsing{}, false, estimates, demoted},
		"it loses to steering":          {skill, weak, strong, false, starved, fed},
	} {
		ctx := t.Context()
		if c.noTime {
			ctx = over
		}
		got := vetWith(ctx, agent.Seat{Game: c.game}, slices.Clone(c.rank), func(m judge.Method) agent.Agent {
			if m == judge.Random || m == judge.Mixed {
				return c.playouts
			}
			return c.estimate
		})
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestVettingMoveTime(t *testing.T) {
	const us, ms = time.Microsecond, time.Millisecond
	for name, c := range map[string]struct {
		playout     time.Duration
		steps       float64
		whole, want time.Duration
	}{
		"all matches fit":               {10 * us, 50, time.Second, 2500 * us},
		"short games play more":         {10 * us, 5, 80 * ms, 10 * ms},
		"slow playouts play fewer":      {498500 * time.Nanosecond, 50, time.Second, 8 * ms},
		"never above the real clock":    {ms, 50, 2 * ms, 2 * ms},
		"too few matches would fit":     {ms, 50, time.Second, 0},
		"no random game came to an end": {10 * us, 0, time.Second, 0},
	} {
		got, ok := vettingMoveTime(judge.Pace{Lanes: 1, Batch: c.playout, Steps: c.steps}, 3*time.Second, c.whole)
		if got != c.want || ok != (c.want > 0) {
			t.Errorf("%s: got %v, %t", name, got, ok)
		}
	}
}

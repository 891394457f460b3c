package best

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/anygame-ggp/anygame/agent"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/mcts"
	"github.com/anygame-ggp/anygame/internal/agents/random"
	"github.com/anygame-ggp/anygame/internal/agents/search"
	"github.com/anygame-ggp/anygame/internal/testgame"
)

func TestSelfPlayTellsWhoIsAhead(t *testing.T) {
	strong := mcts.Default()
	strong.Playouts = 200
	for players := 2; players <= 3; players++ {
		seat := agent.Seat{Game: testgame.Sums(players, 5, 12, false)}
		if got, _ := lead(t.Context(), seat, strong, random.Agent{}); got < clearLead {
			t.Errorf("%d players: the stronger leads by %g", players, got)
		}
		if got, _ := lead(t.Context(), seat, random.Agent{}, strong); got > clearLag {
			t.Errorf("%d players: the weaker leads by %g", players, got)
		}
	}
	firstWins := agent.Seat{Game: tree(2, testgame.Turn(0, end(100), end(100)))}
	if got, _ := lead(t.Context(), firstWins, strong, random.Agent{}); got != 0 {
		t.Errorf("a favoured seat gives a lead of %g", got)
	}
}

func TestTuningIsSilentAndKeepsTheFirstChoiceWithoutTime(t *testing.T) {
	base, seat := New(Default()).searcher(), agent.Seat{Game: &testgame.Wide{Game: testgame.Sums(2, 3, 4, false)}}
	ctx := search.WithListener(t.Context(), func(r search.Report) { t.Errorf("self-play reported %v", r) })
	if got := tune(ctx, seat, base, time.Minute, true); !got.Guide || got.Judge != nil {
		t.Errorf("in a game that both play perfectly, got %+v", got)
	}
	over, cancel := context.WithCancel(ctx)
	cancel()
	if got := tune(over, seat, base, time.Minute, true); got != base {
		t.Errorf("without time, got %+v", got)
	}
}

func TestPlainSearchIsAlwaysAnEntrant(t *testing.T) {
	base, narrow := New(Default()).searcher(), testgame.Sums(2, 3, 4, false)
	for _, g := range []game.Game{narrow, &testgame.Wide{Game: narrow}} {
		task := base.Judge.Prepare(g)
		task.Wait(t.Context())
		isPlain := func(e entrant) bool {
			unaided := !e.agent.Guide
			if g == narrow { // where the guide does not act
				unaided = !e.agent.Merge
			}
			return e.agent.Judge == nil && e.agent.Each == 0 && e.agent.Memory == base.Memory && unaided
		}
		if all := entrants(base, task, task.Rank(time.Microsecond)); len(all) < 2 || !slices.ContainsFunc(all, isPlain) {
			t.Errorf("the entrants are %+v", all)
		}
	}
}

func TestTrialTimes(t *testing.T) {
	const us, ms = time.Microsecond, time.Millisecond
	for name, c := range map[string]struct {
		a, b, trial, whole time.Duration
		length             float64
		forA, forB         time.Duration
	}{
		"equals share the time":         {2 * us, 2 * us, 3 * time.Second, time.Second, 50, 5 * ms, 5 * ms},
		"the slower gets more":          {18 * us, 2 * us, 2400 * ms, time.Second, 50, 6 * ms, 2 * ms},
		"in either place":               {2 * us, 18 * us, 2400 * ms, time.Second, 50, 2 * ms, 6 * ms},
		"short games play more":         {2 * us, 2 * us, time.Minute, 80 * ms, 5, 10 * ms, 10 * ms},
		"no odds near the real clock":   {2 * us, 200 * us, time.Minute, 20 * ms, 50, 20 * ms, 20 * ms},
		"too few matches would fit":     {2 * us, ms, time.Second, time.Second, 50, 0, 0},
		"no random game came to an end": {2 * us, 2 * us, time.Second, time.Second, 0, 0, 0},
	} {
		forA, forB, ok := trialTimes(c.a, c.b, c.trial, c.length, c.whole)
		if forA.Round(us) != c.forA || forB.Round(us) != c.forB || ok != (c.forA > 0) {
			t.Errorf("%s: got %v, %v, %t", name, forA, forB, ok)
		}
	}
}

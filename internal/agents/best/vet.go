package best

import (
	"context"
	"slices"
	"time"

	"github.com/anygame-ggp/anygame/agent"
	"github.com/anygame-ggp/anygame/internal/agents/judge"
	"github.com/anygame-ggp/anygame/internal/agents/mcts"
)

const (
	// Vetting has a bound of its own, as a bad estimate loses at any time for a move.
	vettingTime = 3 * time.Second
	// Its clock is set to allow for vettingMatches, and a move needs the time for leastVettingLeaves.
	vettingMatches, leastVettingLeaves = 24, 16
	vettingLead                        = 1.2
)

// vet returns the methods to enter, the likeliest first. An estimate that ranks above random
// playouts stays only if it beats them in very quick matches, as a good fit to random games
// does not show whether a search will go astray on it. Playouts gain more from time, so an
// estimate that cannot win even there would lose the real match.
func vet(ctx context.Context, s agent.Seat, base mcts.Agent, task *judge.Task, whole time.Duration) []judge.Method {
	trial := min(vettingTime, timeLeft(ctx, 2*vettingTime)/2)
	rank := task.Rank(whole)
	moveTime, ok := vettingMoveTime(task.Pace(judge.Random), trial, whole)
	if !ok {
		return rank
	}
	ctx, cancel := context.WithTimeout(ctx, trial)
	defer cancel()
	return vetWith(ctx, s, rank, func(m judge.Method) agent.Agent { return quick(judgedBy(base, task, m), moveTime) })
}

func vetWith(ctx context.Context, s agent.Seat, rank []judge.Method, searcher func(judge.Method) agent.Agent) []judge.Method {
	at := slices.Index(rank, judge.Random)
	if at <= 0 {
		return rank
	}
	if ahead, telling := lead(ctx, s, searcher(rank[0]), searcher(judge.Random)); !telling || ahead >= vettingLead {
		return rank
	}
	return slices.Concat([]judge.Method{judge.Random}, rank[1:at], rank[at+1:])
}

// vettingMoveTime reports false if too few matches would fit in the trial.
func vettingMoveTime(random judge.Pace, trial, whole time.Duration) (moveTime time.Duration, ok bool) {
	if random.Steps == 0 {
		return 0, false
	}
	toFit := func(matches float64) time.Duration { return time.Duration(float64(trial) / (matches * random.Steps)) }
	least := min(max(leastVettingLeaves*random.Leaf(), leastTrialTime), whole)
	if toFit(leastMatches) < least {
		return 0, false
	}
	return max(min(toFit(vettingMatches), whole/8), least), true
}

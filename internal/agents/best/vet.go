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
	// Its clock is set to allow for vettingMatches, but a move needs the time for some playouts.
	vettingMatches                          = 24
	leastVettingLeaves, leastVettingBatches = 16, 2
	vettingLead                             = 1.2
)

// vet returns the methods to enter, the likeliest first. An estimate that ranks first stays only
// if it beats whole playouts in very quick matches, as a good fit to random games does not show
// whether a search will go astray on it. Playouts gain more from time, so an estimate that
// cannot win even there would lose the real match.
func vet(ctx context.Context, s agent.Seat, base mcts.Agent, task *judge.Task, whole time.Duration) []judge.Method {
	rank, trial := task.Rank(whole), min(vettingTime, timeLeft(ctx, 2*vettingTime)/2)
	moveTime, ok := vettingMoveTime(task.Pace(playoutsOf(rank)), trial, whole)
	if !ok {
		return rank
	}
	ctx, cancel := context.WithTimeout(ctx, trial)
	defer cancel()
	return vetWith(ctx, s, rank, func(m judge.Method) agent.Agent { return quick(judgedBy(base, task, m), moveTime) })
}

// playoutsOf returns the method of whole playouts in a ranking.
func playoutsOf(rank []judge.Method) judge.Method {
	if slices.Contains(rank, judge.Mixed) {
		return judge.Mixed
	}
	return judge.Random
}

func vetWith(ctx context.Context, s agent.Seat, rank []judge.Method, searcher func(judge.Method) agent.Agent) []judge.Method {
	first, playouts := rank[0], playoutsOf(rank)
	if first != judge.Fitted && first != judge.Mobility {
		return rank
	}
	if ahead, telling := lead(ctx, s, searcher(first), searcher(playouts)); !telling || ahead >= vettingLead {
		return rank
	}
	others := slices.DeleteFunc(slices.Clone(rank[1:]), func(m judge.Method) bool { return m == playouts })
	return slices.Insert(others, 0, playouts)
}

// vettingMoveTime reports false if too few matches would fit in the trial.
func vettingMoveTime(playouts judge.Pace, trial, whole time.Duration) (moveTime time.Duration, ok bool) {
	if playouts.Steps == 0 {
		return 0, false
	}
	toFit := func(matches float64) time.Duration { return time.Duration(float64(trial) / (matches * playouts.Steps)) }
	least := min(max(leastVettingLeaves*playouts.Leaf(), leastVettingBatches*playouts.Batch, leastTrialTime), whole)
	if toFit(leastMatches) < least {
		return 0, false
	}
	return max(min(toFit(vettingMatches), whole/8), least), true
}

package best

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/anygame-ggp/anygame/agent"
	"github.com/anygame-ggp/anygame/internal/agents/judge"
	"github.com/anygame-ggp/anygame/internal/agents/mcts"
	"github.com/anygame-ggp/anygame/internal/agents/search"
	"github.com/anygame-ggp/anygame/internal/clock"
	"github.com/anygame-ggp/anygame/match"
)

const (
	// movesOfTuning bounds self-play, in times for a move.
	movesOfTuning = 80
	// The clock of a trial is set to allow for trialMatches, but may have to allow for fewer.
	trialMatches, leastMatches = 12, 6
	// A move of self-play needs the time for leastLeaves leaves, and at least leastTrialTime.
	leastLeaves, leastTrialTime = 256, time.Millisecond
	trialMemory                 = 16 << 20
	// Matches end early when a challenger leads by clearLead standard errors, or trails by clearLag.
	clearLead, clearLag = 1.9, -1
	// slightLead is enough at the end of the time, for a challenger that is often the better.
	slightLead = 0.8
)

// entrant is settings for the search, and the lead with which they take over.
type entrant struct {
	agent mcts.Agent
	// leaf is its time for a leaf.
	leaf time.Duration
	lead float64
}

// judgedBy returns the search that goes with a method.
func judgedBy(base mcts.Agent, task *judge.Task, m judge.Method) mcts.Agent {
	base.Judge = task.Judge(m)
	if m == judge.Random && task.Pace(m).Lanes <= 1 {
		base.Merge = false // the guide does not act on single playouts, and merging without it loses
	}
	return base
}

func newEntrant(base mcts.Agent, task *judge.Task, m judge.Method, lead float64) entrant {
	return entrant{judgedBy(base, task, m), task.Pace(m).Leaf(), lead}
}

// entrants returns the first choice and then its challengers. Each is better in some games
// and far worse in others, which nothing in the rules shows.
func entrants(base mcts.Agent, task *judge.Task, rank []judge.Method) (all []entrant) {
	with := func(m judge.Method, guide bool, lead float64) entrant {
		e := newEntrant(base, task, m, lead)
		e.agent.Guide = guide
		return e
	}
	for _, m := range rank {
		if m == judge.Steered || m == judge.ShortDecisive {
			all = append(all, with(m, true, slightLead))
		} else {
			all = append(all, with(m, true, clearLead))
		}
	}
	if task.Pace(judge.Random).Lanes > 1 { // else Random is on the list, and the guide does not act on it
		return slices.Insert(all, 1, with(judge.Random, false, clearLead))
	}
	const clearEach = 8 // enough playouts from a leaf for a guided search
	guided := with(judge.Random, true, clearLead)
	guided.agent.Each, guided.agent.Merge, guided.leaf = clearEach, base.Merge, clearEach*guided.leaf
	return append(all, guided)
}

// tune returns the settings that do best in quick matches against each other. It keeps the
// first choice unless others clearly win, or if the matches would be too quick to mean anything.
// Without a start clock somebody may be waiting who has not agreed to, so it only vets that choice.
func tune(ctx context.Context, s agent.Seat, base mcts.Agent, whole time.Duration, clocked bool) mcts.Agent {
	ctx = search.WithListener(ctx, nil) // these are not the player's thoughts
	task := base.Judge.Prepare(s.Game)
	if task.Wait(ctx); ctx.Err() != nil || len(s.Game.Info().Players()) < 2 {
		return base
	}
	rank := vet(ctx, s, base, task, whole)
	all := entrants(base, task, rank)
	if !clocked {
		return all[0].agent
	}
	left, reserve := timeLeft(ctx, math.MaxInt64), time.Duration(0)
	if playoutsOf(rank) == judge.Mixed && movesTakeSteps(ctx, s.Game) {
		reserve = min(vettingTime, left/3) // for a last trial, against guided random playouts
	}
	tuning, cancel := context.WithTimeout(ctx, min(movesOfTuning*whole, left-reserve))
	defer cancel()
	champion, length := all[0], max(task.Pace(judge.Random).Steps, task.Pace(judge.Mixed).Steps)
	for i, other := range all[1:] {
		turn, stop := clock.Share(tuning, 1/float64(len(all)-1-i))
		champion = challenge(turn, s, champion, other, length, whole)
		stop()
	}
	if champion.agent.Judge != nil && reserve > 0 {
		turn, stop := context.WithTimeout(ctx, reserve)
		defer stop()
		unsteered := newEntrant(base, task, judge.Random, slightLead)
		champion = challenge(turn, s, champion, unsteered, length, whole)
	}
	return champion.agent
}

// challenge returns the other if it gains its lead in a trial that lasts until ctx ends.
func challenge(ctx context.Context, s agent.Seat, champion, other entrant, length float64, whole time.Duration) entrant {
	if mine, theirs, ok := trialTimes(other.leaf, champion.leaf, timeLeft(ctx, 0), length, whole); ok {
		if ahead, _ := lead(ctx, s, quick(other.agent, mine), quick(champion.agent, theirs)); ahead >= other.lead {
			return other
		}
	}
	return champion
}

// trialTimes returns the time for a move of two searches that take a and b for a leaf, in a
// trial of games of that length. It reports false if too few matches would fit.
//
// Speed counts for more in a quick match than in the real one. So the slower search gets more
// time, by the square root of its slowness.
func trialTimes(a, b, trial time.Duration, length float64, whole time.Duration) (forA, forB time.Duration, ok bool) {
	fast, slow := float64(min(a, b)), float64(max(a, b))
	ratio := math.Sqrt(slow / fast)
	forSlow := func(matches float64) float64 { return float64(trial) / (matches * length) * 2 * ratio / (1 + ratio) }
	least := min(max(leastLeaves*slow, float64(leastTrialTime)), float64(whole))
	if length == 0 || forSlow(leastMatches) < least {
		return 0, 0, false
	}
	longer := max(min(forSlow(trialMatches), float64(whole)/8), least)
	if longer > float64(whole)/4 { // near enough to the real clock
		ratio = 1
	}
	shorter := max(longer/ratio, min(float64(leastTrialTime)/2, longer))
	if a < b {
		return time.Duration(shorter), time.Duration(longer), true
	}
	return time.Duration(longer), time.Duration(shorter), true
}

func quick(a mcts.Agent, moveTime time.Duration) mcts.Agent {
	a.Limits, a.Threads, a.Memory = search.Limits{Time: moveTime}, 1, trialMemory
	return a
}

// lead returns by how many standard errors the challenger is ahead. It takes each seat once
// in a round, among champions, until one side is clearly ahead or ctx ends. The lead is not
// telling if the matches were too few, or nearly all drawn. A void match counts as drawn.
func lead(ctx context.Context, s agent.Seat, challenger, champion agent.Agent) (standardErrors float64, telling bool) {
	const mostMatches, leastDecided = 100, 2
	players := s.Game.Info().Players()
	var sum, squares float64
	decided := 0
	for played := 0; played < mostMatches && clearLag < standardErrors && standardErrors < clearLead; {
		for seat, role := range players {
			agents := slices.Repeat([]agent.Agent{champion}, len(players))
			agents[seat] = challenger
			record, err := match.Play(ctx, s.Game, agents, &match.Options{Seed: s.Seed + uint64(played)})
			if _, void := errors.AsType[*match.VoidError](err); void {
				played++
				continue
			} else if err != nil {
				return standardErrors, telling
			}
			ahead := 0.0
			for _, other := range players {
				ahead += record.Scores[role] - record.Scores[other]
			}
			sum, squares, played = sum+ahead, squares+ahead*ahead, played+1
			if ahead != 0 {
				decided++
			}
		}
		if played >= leastMatches && squares > 0 {
			standardErrors, telling = sum/math.Sqrt(squares), decided >= leastDecided
		}
	}
	return standardErrors, telling
}

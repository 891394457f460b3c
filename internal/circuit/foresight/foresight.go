// Package foresight gives the moves of a circuit hints for playouts: when each wins
// at once, when it loses at once or to the next move, and which cases of it differ in
// kind, such as a capture and a quiet move.
//
// A hint is a circuit over the present state. It is made by putting a move's effects in
// for the facts that the next phase reads, and rebuilding only the gates that change.
// Hints that would cost too much are left out.
//
// To win is to end the game with the best score that the rules name for the role, and to
// lose is to end it with the worst. Hints of these are exact if the other roles make their
// usual waiting moves, and if the game would go on after a step in which the role did
// nothing. Elsewhere they are guesses: in simultaneous steps, and in the last step that a
// counter allows. In the former, any end but a win counts as a loss. Hints may only
// ever choose among legal moves.
//
// The result depends on the input alone.
package foresight

import (
	"context"

	"github.com/anygame-ggp/anygame/internal/circuit"
)

const (
	// maxSize is the gate inputs of a phase above which it gets no hints.
	maxSize = 400_000
	// smallStep is the cost that any step is taken to have. Below it, the tree sets the pace of a search.
	smallStep = 1500
	// One kind of hint for one role may rebuild workPerSize gates for each operation of a
	// plain step, and maxWork in all.
	workPerSize, maxWork = 100, 300_000
	// The sample has at most mostSteps words in each phase, and costs about sampleWork gate inputs.
	mostSteps, sampleWork = 128, 20_000_000
)

// An allowance is how many times the cost of a plain step a kind of hint may add.
const endingsAllowance, blundersAllowance, risksAllowance = 4, 4, 2.5

// mostCases bounds the cases into which a move is divided.
const mostCases = 6

// Options says which hints are wanted.
type Options struct {
	// Endings finds the moves that win or lose at once. With it, Blunders counts a move as
	// losing if a rival can then win at once.
	Endings, Blunders bool
	// Cases divides moves into cases.
	Cases bool
}

// Add returns the same game as cycle, with hints. It returns nil if the game is too large.
func Add(ctx context.Context, cycle *circuit.Cycle, o Options) (*circuit.Cycle, error) {
	size := 1
	for _, phase := range cycle.Phases {
		size = max(size, phase.Size())
	}
	if size > maxSize {
		return nil, nil
	}
	samples, sharedWins := samplePlay(ctx, cycle, min(mostSteps, sampleWork/size))
	var stages []*stage
	for p := range cycle.Phases {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		st := newStage(&cycle.Phases[p], &samples[p])
		for r, role := range st.circuit.Roles {
			if len(role.Moves) > 1 && !cycle.Whole.Info.Roles[r].Chance {
				st.turns[r] = st.findEffects(ctx, r)
			}
		}
		stages = append(stages, st)
	}
	eachTurn := func(wanted bool, find func(st *stage, role int, next *stage)) {
		for p, st := range stages {
			for r, t := range st.turns {
				if wanted && t != nil && ctx.Err() == nil {
					find(st, r, stages[(p+1)%len(stages)])
				}
			}
		}
	}
	eachTurn(o.Endings, func(st *stage, r int, next *stage) { st.findEndings(ctx, cycle.Whole, r, next) })
	eachTurn(o.Blunders && !sharedWins, func(st *stage, r int, next *stage) { st.findBlunders(ctx, r, next) })
	eachTurn(o.Cases, func(st *stage, r int, next *stage) {
		st.findChanges(r)
		st.findRisks(ctx, r, next)
		st.findCases(r)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	hinted := &circuit.Cycle{Whole: cycle.Whole}
	for p, st := range stages {
		if !st.hasHints() {
			hinted.Phases = append(hinted.Phases, cycle.Phases[p])
			continue
		}
		st.circuit.Gates = st.Gates()
		c, err := circuit.Optimize(ctx, &st.circuit)
		if err != nil {
			return nil, err
		}
		hinted.Phases = append(hinted.Phases, circuit.Phase{Circuit: c, Known: cycle.Phases[p].Known})
	}
	return hinted, nil
}

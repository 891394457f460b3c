package foresight

import (
	"context"
	"slices"

	"github.com/anygame-ggp/anygame/internal/circuit"
)

// extreme is one end of a role's scores.
type extreme int

const (
	lowest  extreme = -1
	highest extreme = 1
)

// extremeGoals returns the wires, in a phase's role, of the best or the worst score that
// the rules name for it. There are none for chance, or if there is only one score.
func extremeGoals(whole *circuit.Circuit, r int, role circuit.Role, end extreme) (wires []circuit.Wire) {
	points, varies := circuit.NoScore, false
	for _, goal := range whole.Roles[r].Goals {
		if goal.Points == circuit.NoScore || goal.Holds == circuit.False {
			continue
		}
		varies = varies || points != circuit.NoScore && goal.Points != points
		if points == circuit.NoScore || (goal.Points-points)*int(end) > 0 {
			points = goal.Points
		}
	}
	for _, goal := range role.Goals {
		if varies && goal.Points == points && !whole.Info.Roles[r].Chance {
			wires = append(wires, goal.Holds)
		}
	}
	return wires
}

// findEndings finds the moves of a role that end the game with its best or its worst score.
func (st *stage) findEndings(ctx context.Context, whole *circuit.Circuit, role int, next *stage) {
	ends := next.circuit.Terminal
	best := next.or(extremeGoals(whole, role, next.circuit.Roles[role], highest)...)
	worst := next.or(extremeGoals(whole, role, next.circuit.Roles[role], lowest)...)
	if st.contested(role) {
		worst = best.Not() // a draw may be owed to the move that the others are taken to make
	}
	answers := st.ask(ctx, role, next, question{
		wires: []circuit.Wire{ends, best, worst}, unless: ends,
		answer: func(_ int, after func(circuit.Wire) circuit.Wire) []circuit.Wire {
			return []circuit.Wire{st.And(after(ends), after(best)), st.And(after(ends), after(worst))}
		},
	}, endingsAllowance)
	var wins []circuit.Wire
	for m, answer := range answers {
		move := &st.circuit.Roles[role].Moves[m]
		move.Wins, move.Loses = answer[0], answer[1]
		wins = append(wins, st.And(move.Legal, move.Wins))
	}
	st.turns[role].anyWin = st.or(wins...)
}

// contested reports whether another player has a choice whenever the role moves.
func (st *stage) contested(role int) bool {
	for rival, t := range st.turns {
		if t != nil && rival != role && !slices.ContainsFunc(st.sample.waits[rival], func(waits int) bool { return waits > 0 }) {
			return true
		}
	}
	return false
}

// findBlunders finds the moves of a role after which a rival has a winning move. If that
// costs too much, it looks only at which of the rival's winning moves are still legal.
func (st *stage) findBlunders(ctx context.Context, role int, next *stage) {
	var threats, wins []circuit.Wire
	for rival, t := range next.turns {
		if t == nil || rival == role {
			continue
		}
		threats = append(threats, t.anyWin)
		for _, move := range next.circuit.Roles[rival].Moves {
			wins = append(wins, move.Wins)
		}
	}
	threat := next.or(threats...)
	if threat == circuit.False {
		return
	}
	q := question{
		wires: []circuit.Wire{threat},
		answer: func(_ int, after func(circuit.Wire) circuit.Wire) []circuit.Wire {
			return []circuit.Wire{after(threat)}
		},
	}
	answers := st.ask(ctx, role, next, q, blundersAllowance)
	if answers == nil {
		q.steady = wins
		answers = st.ask(ctx, role, next, q, blundersAllowance)
	}
	for m, answer := range answers {
		move := &st.circuit.Roles[role].Moves[m]
		move.Loses = st.or(move.Loses, answer[0])
	}
}

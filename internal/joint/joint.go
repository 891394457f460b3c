// Package joint walks the joint moves of a state without listing them, as a step
// of six roles can have a million million.
//
// A [Moves] is reused from state to state and stops allocating once its lists have
// grown. One goroutine owns it.
package joint

import (
	"math/bits"
	"math/rand/v2"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/draw"
)

// Moves holds the legal moves of one state and a cursor over their combinations.
type Moves struct {
	// ByRole is empty for a role that is not to move.
	ByRole [][]game.Move
	// Joint is the combination under the cursor.
	Joint   []game.Move
	index   []int
	weights []float64
}

// New returns a Moves for a game with that many roles.
func New(roles int) *Moves {
	return &Moves{ByRole: make([][]game.Move, roles), Joint: make([]game.Move, roles), index: make([]int, roles)}
}

// Load reads the moves of s and puts the cursor on the first combination. It
// reports whether any role is to move.
func (m *Moves) Load(s game.State) bool {
	found := false
	for r := range m.ByRole {
		m.ByRole[r] = s.AppendMoves(m.ByRole[r][:0], game.Role(r))
		m.index[r], m.Joint[r] = 0, 0
		if len(m.ByRole[r]) > 0 {
			m.Joint[r], found = m.ByRole[r][0], true
		}
	}
	return found
}

// Next moves the cursor on, the last role fastest. It reports false after the last
// combination.
func (m *Moves) Next() bool {
	for r := len(m.ByRole) - 1; r >= 0; r-- {
		moves := m.ByRole[r]
		if len(moves) < 2 {
			continue
		}
		if m.index[r]++; m.index[r] < len(moves) {
			m.Joint[r] = moves[m.index[r]]
			return true
		}
		m.index[r], m.Joint[r] = 0, moves[0]
	}
	return false
}

// Count returns the number of combinations, and whether it fits in 64 bits.
func (m *Moves) Count() (n uint64, fits bool) {
	n = 1
	for _, moves := range m.ByRole {
		var high uint64
		if high, n = bits.Mul64(n, uint64(max(len(moves), 1))); high != 0 {
			return 0, false
		}
	}
	return n, true
}

// Draw puts the cursor on a combination drawn uniformly. It ignores the weights of
// chance, which suits a search for what is possible, not an estimate of scores.
func (m *Moves) Draw(rng *rand.Rand) {
	for r, moves := range m.ByRole {
		if len(moves) > 1 {
			m.index[r] = rng.IntN(len(moves))
			m.Joint[r] = moves[m.index[r]]
		}
	}
}

// DrawFairly is like Draw, but follows the weights of chance in s, the state that was loaded.
func (m *Moves) DrawFairly(rng *rand.Rand, s game.State, roles []game.RoleInfo) {
	m.Draw(rng)
	for r, moves := range m.ByRole {
		if roles[r].Chance && len(moves) > 1 {
			m.weights = s.AppendWeights(m.weights[:0], game.Role(r))
			m.index[r] = draw.ByWeight(rng, m.weights)
			m.Joint[r] = moves[m.index[r]]
		}
	}
}

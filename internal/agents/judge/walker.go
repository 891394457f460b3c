package judge

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/joint"
)

// walkSteps is the length of a walk. It shows each player's moves several times, and lets
// captures that are under way happen.
const walkSteps = 10

// walker counts moves along random walks. One goroutine owns it.
type walker struct {
	roles []game.RoleInfo
	state game.State
	rng   *rand.Rand
	legal *joint.Moves
	// widest is, by role, the most moves that it had in a step of the last walk. A mean
	// would be dragged down by forced captures.
	widest []int
}

func newWalker(g game.Game, seed uint64) *walker {
	roles := g.Info().Roles
	return &walker{
		roles: roles, state: g.NewState(), rng: rand.New(rand.NewPCG(seed, 0x77616c6b)),
		legal: joint.New(len(roles)), widest: make([]int, len(roles)),
	}
}

func (w *walker) over() bool { return w.state.Terminal() || w.state.Err() != nil }

// walk goes on from the walker's state, and returns the number of steps that it made.
func (w *walker) walk(ctx context.Context) (steps int) {
	clear(w.widest)
	for ; steps < walkSteps && !w.over() && ctx.Err() == nil; steps++ {
		w.legal.Load(w.state)
		for r, moves := range w.legal.ByRole {
			if !w.roles[r].Chance {
				w.widest[r] = max(w.widest[r], len(moves))
			}
		}
		w.legal.DrawFairly(w.rng, w.state, w.roles)
		w.state.Play(w.legal.Joint)
	}
	return steps
}

// appendFeatures appends the mobility of each role in the last walk, and then a constant.
func (w *walker) appendFeatures(dst []float64) []float64 {
	for _, moves := range w.widest {
		dst = append(dst, math.Log(float64(max(moves, 1))))
	}
	return append(dst, 1)
}

package best

import (
	"context"
	"math/rand/v2"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/joint"
)

// movesTakeSteps reports whether a player often chooses twice in a row in random games, as
// in picking a piece and then its square. Steering looks one step ahead, and may then be all cost.
func movesTakeSteps(ctx context.Context, g game.Game) bool {
	// Moves of two steps give a half, less the steps that leave no choice.
	const sampled, leastShare = 1000, 0.3
	roles, first, s := g.Info().Roles, g.NewState(), g.NewState()
	legal, rng := joint.New(len(roles)), rand.New(rand.NewPCG(0, 0))
	again, last := 0, game.NoRole
	for range sampled {
		if ctx.Err() != nil {
			return false
		}
		if s.Terminal() || s.Err() != nil {
			s.CopyFrom(first)
			last = game.NoRole
			continue
		}
		legal.Load(s)
		chooser := soleChooser(legal, roles)
		if chooser != game.NoRole && chooser == last {
			again++
		}
		last = chooser
		legal.DrawFairly(rng, s, roles)
		s.Play(legal.Joint)
	}
	return again >= leastShare*sampled
}

// soleChooser returns the one player who has a choice, or [game.NoRole].
func soleChooser(legal *joint.Moves, roles []game.RoleInfo) game.Role {
	chooser := game.NoRole
	for r, moves := range legal.ByRole {
		if len(moves) < 2 || roles[r].Chance {
			continue
		}
		if chooser != game.NoRole {
			return game.NoRole
		}
		chooser = game.Role(r)
	}
	return chooser
}

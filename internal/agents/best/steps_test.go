package best

import (
	"testing"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/testgame"
)

func TestMovesThatTakeSteps(t *testing.T) {
	turns := func(movers ...game.Role) game.Game {
		n := end(50)
		for i := len(movers) - 1; i >= 0; i-- {
			n = testgame.Turn(movers[i], n, n)
		}
		return tree(2, n)
	}
	for name, c := range map[string]struct {
		game game.Game
		want bool
	}{
		"two steps each":    {turns(0, 0, 1, 1, 0, 0, 1, 1), true},
		"one step each":     {turns(0, 1, 0, 1, 0, 1, 0), false},
		"a rare extra turn": {turns(0, 1, 0, 0, 1, 0, 1, 0), false},
		"all at once":       {testgame.Sums(2, 3, 8, true), false},
		"no step at all":    {turns(), false},
	} {
		if got := movesTakeSteps(t.Context(), c.game); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

package mcts

import (
	"math/rand/v2"
	"slices"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/draw"
)

// decided reports whether more search cannot improve the move at the root.
func (n *node) decided() bool {
	if n.joint != nil {
		return n.solved() || n.isMatrix() && n.exhausted()
	}
	return n.exhausted() || n.bestProven != noEdge && n.worth(int(n.bestProven)) == 1
}

func (n *node) bestMove(r game.Role) game.Move {
	if n.joint != nil {
		c := n.joint.chooserOf(r)
		return c.arms[n.likeliestArm(c)].move
	}
	return n.edges[n.bestEdge()].move
}

// likeliestArm goes by the mix in a matrix, whose proven joint moves get few visits.
func (n *node) likeliestArm(c *chooser) int {
	if n.isMatrix() {
		return slices.Index(c.mix, slices.Max(c.mix))
	}
	return mostVisited(c.arms)
}

// bestEdge is the most visited, unless a proven one is worth as much.
func (n *node) bestEdge() int {
	best := mostVisited(n.edges)
	if p := int(n.bestProven); p != noEdge && (best == noEdge || n.worth(p) > 0 && n.worth(p) >= n.worth(best)) {
		return p
	}
	return best
}

// mostVisited considers the edges that are not proven. Means break ties.
func mostVisited(edges []edge) int {
	best := noEdge
	for i := range edges {
		e := &edges[i]
		if e.proven() {
			continue
		}
		if best == noEdge || e.visits > edges[best].visits || e.visits == edges[best].visits && e.sum > edges[best].sum {
			best = i
		}
	}
	return best
}

// provenTies returns the best moves of a root that is known to the end and not won.
// They are equal against perfect play, but not against a player who errs. Of lost
// moves, only the slowest count.
func (n *node) provenTies() []game.Move {
	if !n.exhausted() {
		return nil
	}
	top, depth := n.worth(int(n.bestProven)), n.edges[n.bestProven].depth
	var ties []game.Move
	for i := range n.edges {
		if e := &n.edges[i]; top < 1 && n.worth(i) == top && (top > 0 || e.depth == depth) {
			ties = append(ties, e.move)
		}
	}
	return ties
}

func (t *jointTable) chooserOf(r game.Role) *chooser {
	for i := range t.choosers {
		if t.choosers[i].role == r {
			return &t.choosers[i]
		}
	}
	panic("mcts: asked to choose for a role that has no choice")
}

// mixedMove draws by visits among the moves that are about as good as the most
// visited. When players move at once, one who always does the same can be exploited.
func (t *jointTable) mixedMove(r game.Role, rng *rand.Rand) game.Move {
	const tolerance, leastShare = 0.02, 0.1
	arms := t.chooserOf(r).arms
	top := &arms[mostVisited(arms)]
	players := 0
	for i := range t.choosers {
		if len(t.choosers[i].weights) == 0 {
			players++
		}
	}
	if players == 1 || top.visits == 0 {
		return top.move
	}
	var moves []game.Move
	var weights []float64
	for i := range arms {
		if e := &arms[i]; e.mean() >= top.mean()-tolerance && float64(e.visits) >= leastShare*float64(top.visits) {
			moves, weights = append(moves, e.move), append(weights, float64(e.visits))
		}
	}
	return moves[draw.ByWeight(rng, weights)]
}

package mcts

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/draw"
)

// In a guided search, players who move at once play the matrix of the values of their joint
// moves. Smooth fictitious play finds their mixes: each moves its own a little towards a
// soft best reply to the others'. For two players with a constant sum that tends to an
// equilibrium, which separate statistics for each player do not.

const (
	// maxMatrixEdges bounds a matrix, as each of its joint moves is tried.
	maxMatrixEdges = 49
	// A matrix gets that many rounds of fictitious play with each batch, and at most before a move.
	batchRounds, finalRounds = 3, 2000
	// uniformRounds is what the first, uniform mixes count as. Else the last to reply would seem to foresee the others.
	uniformRounds = 6
	// leastStep keeps the mixes able to follow values that change.
	leastStep = 0.05
)

// buildMatrix gives a joint node an edge for each joint move, the last chooser's changing fastest.
func (n *node) buildMatrix() {
	t := n.joint
	t.matrix, t.rounds = true, uniformRounds
	n.edges = append(n.edges, make([]edge, t.combinations)...)
	t.picks = append(t.picks, make([]int32, t.combinations*len(t.choosers))...)
	for i := range n.edges {
		n.values = append(n.values, n.own...)
		rest, picks := i, t.picksOf(i)
		for k := len(picks) - 1; k >= 0; k-- {
			arms := len(t.choosers[k].arms)
			picks[k], rest = int32(rest%arms), rest/arms
		}
	}
	for k := range t.choosers {
		c := &t.choosers[k]
		c.mix, c.expected = c.mix[:0], c.expected[:0]
		for range c.arms {
			c.mix, c.expected = append(c.mix, 1/float64(len(c.arms))), append(c.expected, n.own[c.role])
		}
	}
}

func (n *node) isMatrix() bool { return n.joint != nil && n.joint.matrix }

// pickMatrix tries each joint move once. After that one player explores against the others' mixes.
func (w *worker) pickMatrix(n *node, parent, count int32) {
	const curiosity = 1.3
	scale := curiosity * w.guide.deviation() * float64(rootLog(n.visits+1))
	for range count {
		i := int(n.tried)
		if i < len(n.edges) {
			i = n.joint.diagonal(i)
			n.tried++
		} else {
			i = w.explore(n, scale)
		}
		if v := w.send(n, parent, i, 1); v.count == 1 {
			v.picks, w.picks = int32(len(w.picks)), append(w.picks, n.joint.picksOf(i)...)
		}
	}
}

// diagonal returns the edge that is tried in a given place. That order changes the move of
// every chooser each time, so that few visits still meet all moves.
func (t *jointTable) diagonal(place int) (edge int) {
	picks := t.picksOf(place)
	last := len(picks) - 1
	for k, arm := range picks[:last] {
		arms := len(t.choosers[k].arms)
		edge = edge*arms + int(arm+picks[last])%arms
	}
	return edge*len(t.choosers[last].arms) + int(picks[last])
}

// explore returns an edge that is open, or the first if all are proven.
func (w *worker) explore(n *node, scale float64) int {
	t := n.joint
	explorer, first, stride := w.rng.IntN(len(t.choosers)), 0, 0
	for k := range t.choosers {
		c := &t.choosers[k]
		if first, stride = first*len(c.arms), stride*len(c.arms); k == explorer {
			stride = 1
		} else {
			first += draw.ByWeight(w.rng, c.mix)
		}
	}
	best, top := noEdge, math.Inf(-1)
	for arm, expected := range t.choosers[explorer].expected {
		i := first + arm*stride
		if e := &n.edges[i]; !e.proven() {
			if urgency := expected + scale/math.Sqrt(float64(e.visits+e.pending)); urgency > top {
				best, top = i, urgency
			}
		}
	}
	if best == noEdge {
		return max(mostVisited(n.edges), 0)
	}
	return best
}

// countMatrix counts the totals of a visit to a matrix.
func (w *worker) countMatrix(v *visit, totals []float64) {
	n := v.node
	if e := &n.edges[v.edge]; e.visits == 0 && !e.proven() && !n.unjudged {
		w.guide.noteMiss(totals[n.mover]/float64(v.count) - n.own[n.mover])
	}
	w.absorb(v, totals)
	for k, arm := range w.picksOf(v) {
		n.joint.choosers[k].arms[arm].visits += uint32(v.count)
	}
}

// estimateMatrix values a node by the mixes, which grow sharper with its visits.
func (g *guide) estimateMatrix(n *node) {
	softness := g.deviation() / math.Sqrt(1+float64(n.visits)/float64(len(n.edges)))
	for range batchRounds {
		n.playRound(softness, leastStep)
	}
	clear(n.estimate)
	for i := range n.edges {
		chance := n.joint.chanceOf(i, -1)
		for r, value := range n.valuesOf(i) {
			n.estimate[r] += chance * value
		}
	}
}

// chanceOf is that of the joint move of an edge, given the move of one chooser, or of none for -1.
func (t *jointTable) chanceOf(edge, given int) float64 {
	chance := 1.0
	for k, arm := range t.picksOf(edge) {
		if k != given {
			chance *= t.choosers[k].mix[arm]
		}
	}
	return chance
}

// playRound makes one round of fictitious play. A move that is worse than the best by
// softness gets a sixteenth of its weight in the reply.
func (n *node) playRound(softness, leastStep float64) {
	t, roles := n.joint, len(n.own)
	step := max(2/float64(t.rounds+2), leastStep)
	t.rounds++
	for k := range t.choosers {
		c := &t.choosers[k]
		clear(c.expected)
		for i := range n.edges {
			c.expected[t.picksOf(i)[k]] += t.chanceOf(i, k) * n.values[i*roles+int(c.role)]
		}
		top, total := slices.Max(c.expected), 0.0
		weight := func(expected float64) float64 {
			gap := 1 + (top-expected)/softness
			return 1 / (gap * gap * gap * gap)
		}
		for _, expected := range c.expected {
			total += weight(expected)
		}
		for arm, expected := range c.expected {
			c.mix[arm] += step * (weight(expected)/total - c.mix[arm])
			c.arms[arm].sum = expected * float64(c.arms[arm].visits)
		}
	}
}

// settle finds sharp mixes afresh, in a small part of the time for a move.
func (n *node) settle(moveTime time.Duration) {
	const softness, timePerRound, leastRounds = 0.002, 50 * time.Microsecond, 50
	n.joint.rounds = 0
	for range min(max(moveTime/timePerRound, leastRounds), finalRounds) {
		n.playRound(softness, 0)
	}
}

// drawnMove draws from the role's mix.
func (t *jointTable) drawnMove(r game.Role, rng *rand.Rand) game.Move {
	const leastChance = 0.02 // rarer moves are mostly left over from the first rounds
	c := t.chooserOf(r)
	weights, top := slices.Clone(c.mix), slices.Max(c.mix)
	for arm, chance := range weights {
		if chance < leastChance*top {
			weights[arm] = 0
		}
	}
	return c.arms[draw.ByWeight(rng, weights)].move
}

package mcts

import (
	"slices"

	"github.com/anygame-ggp/anygame/game"
)

// loadMoves reports whether any role is to move in s.
func (w *worker) loadMoves(s game.State) (found bool) {
	for r := range w.legal {
		w.legal[r] = s.AppendMoves(w.legal[r][:0], game.Role(r))
		found = found || len(w.legal[r]) > 0
	}
	return found
}

// build makes n the node of s, whose moves have been loaded. It uses again what n
// held before.
func (w *worker) build(n *node, s game.State) {
	if n.state == nil {
		n.state = w.tree.game.NewState()
	}
	n.state.CopyFrom(s)
	n.visits, n.tried, n.provenEdges, n.bestProven, n.depth, n.values = 0, 0, 0, noEdge, 0, n.values[:0]

	copy(n.estimate, n.own)

	choosers, byChance := 0, false
	for r, moves := range w.legal {
		if len(moves) == 1 {
			n.step[r] = moves[0]
		}
		if len(moves) > 1 {
			choosers++
			byChance = byChance || w.tree.info.Roles[r].Chance
		}
		if len(moves) > 1 || len(moves) == 1 && choosers == 0 {
			n.mover = int32(r)
		}
	}
	if choosers > 1 || byChance {
		if w.buildJoint(n, s); w.guide != nil && !byChance && n.joint.combinations <= maxMatrixEdges {
			n.buildMatrix()
		}
	} else {
		moves := w.legal[n.mover]
		if cap(n.edges) > 2*len(moves)+8 {
			n.edges, n.values = nil, nil // or every node would come to hold room for the widest
		}
		if n.joint, n.edges = nil, w.shuffledEdges(n.edges, moves); w.guide != nil {
			w.guide.prepare(n)
		}
	}
	w.tree.pool.charge(n)
}

func (w *worker) buildJoint(n *node, s game.State) {
	const worthKeeping = 64 // edges
	if n.joint == nil || cap(n.edges) > worthKeeping {
		n.joint, n.edges, n.values = new(jointTable), nil, nil
	}
	t := n.joint
	n.edges, t.choosers, t.picks, t.slots, t.combinations = n.edges[:0], t.choosers[:0], t.picks[:0], t.slots[:0], 1
	t.matrix = false
	for r, moves := range w.legal {
		if len(moves) < 2 {
			continue
		}
		t.choosers = slices.Grow(t.choosers, 1)[:len(t.choosers)+1]
		c := &t.choosers[len(t.choosers)-1]
		c.role, c.weights = game.Role(r), c.weights[:0]
		t.combinations = int(min(int64(t.combinations)*int64(len(moves)), maxJointEdges+1))
		if !w.tree.info.Roles[r].Chance {
			c.arms = w.shuffledEdges(c.arms, moves)
			continue
		}
		c.arms, c.weights = c.arms[:0], s.AppendWeights(c.weights, c.role)
		for _, m := range moves {
			c.arms = append(c.arms, newEdge(m))
		}
	}
}

// shuffledEdges keeps the order of the rules from deciding ties.
func (w *worker) shuffledEdges(room []edge, moves []game.Move) []edge {
	if cap(room) < len(moves) {
		room = slices.Grow([]edge(nil), len(moves))
	}
	edges := room[:len(moves)]
	for i, m := range moves {
		j := w.rng.IntN(i + 1)
		edges[i] = newEdge(edges[j].move)
		edges[j].move = m
	}
	return edges
}

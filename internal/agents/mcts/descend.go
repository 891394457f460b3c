package mcts

import (
	"math"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/search"
	"github.com/anygame-ggp/anygame/internal/draw"
)

const (
	// stepsPerClockCheck trades the cost of the clock against that of slow steps.
	stepsPerClockCheck = 8

	noEntry = -1
)

// visit is an entry of the trail: all visits of one batch to one edge.
type visit struct {
	node *node
	// edge is noEdge for a joint move that the node has no room for.
	edge   int32
	count  int32
	parent int32 // the entry that leads to node
	picks  int32 // where the arms start in worker.picks, in a joint node

	// The edge as it was found, so that following it needs no lock.
	child         nodeID
	move          game.Move
	fresh, proven bool
	// estimated is set if its totals are the value of a node, and not new results.
	estimated bool
}

func (w *worker) totalsOf(entry int32) []float64 {
	return w.totals[int(entry)*w.roles : int(entry+1)*w.roles]
}

func (w *worker) picksOf(v *visit) []int32 {
	return w.picks[v.picks : int(v.picks)+len(v.node.joint.choosers)]
}

// descend sends visits from the root down to leaves, level by level. It reports
// false if time ran out.
func (w *worker) descend(b *search.Budget, root *node, visits int) bool {
	w.trail, w.totals, w.picks, w.leaves, w.leafEntry = w.trail[:0], w.totals[:0], w.picks[:0], w.leaves[:0], w.leafEntry[:0]
	w.shareOut(root, noEntry, int32(visits))
	steps := 0
	for entry := int32(0); int(entry) < len(w.trail); entry++ {
		switch v := &w.trail[entry]; {
		case v.proven:
		case v.child != noNode:
			w.shareOut(w.tree.pool.node(v.child), entry, v.count)
		default:
			if steps++; steps%stepsPerClockCheck == 0 && b.Expired() {
				return false
			}
			w.leaveTree(entry)
		}
	}
	return true
}

// shareOut divides the visits that reach a node among its edges.
func (w *worker) shareOut(n *node, parent, count int32) {
	first := len(w.trail)
	w.lock(n)
	if n.solved() && parent != noEntry && w.tree.settings.Merge { // by way of another parent
		depth := n.depth
		w.values = append(w.values[:0], n.estimate...)
		w.unlock(n)
		w.settle(parent, depth)
		return
	}
	n.visits += uint32(count)
	scale := w.exploration * rootLog(n.visits+1)
	switch {
	case n.isMatrix():
		w.pickMatrix(n, parent, count)
	case n.joint != nil:
		for range count {
			w.pickJoint(n, parent, scale)
		}
	case n.exhausted():
		w.send(n, parent, w.anyBest(n), count)
	case w.guide != nil:
		w.pickGuided(n, parent, count)
	default:
		w.pickUrgent(n, parent, count, scale)
	}
	for i := first; i < len(w.trail); i++ {
		v := &w.trail[i]
		if v.edge != noEdge {
			w.entryOf[v.edge] = 0
		}
		if v.proven {
			setScaled(w.totalsOf(int32(i)), n.valuesOf(int(v.edge)), v.count)
		}
	}
	w.unlock(n)
}

func (w *worker) pickUrgent(n *node, parent, count int32, scale float32) {
	for ; count > 0 && int(n.tried) < len(n.edges); count-- {
		w.send(n, parent, int(n.tried), 1)
		n.edges[n.tried].refresh(w.virtualLoss)
		n.tried++
	}
	for count > 0 {
		i, runnerUp := mostUrgent(n.edges, scale)
		for e := &n.edges[i]; count > 0; {
			w.send(n, parent, i, 1)
			e.refresh(w.virtualLoss)
			if count--; e.value+scale*e.spread < runnerUp {
				break
			}
		}
	}
}

// anyBest draws one of the mover's best edges, when all are proven. They may differ
// for the other roles, and nothing says which the mover would take.
func (w *worker) anyBest(n *node) int {
	best, top, ties := 0, n.worth(int(n.bestProven)), 0
	for i := range n.edges {
		if n.worth(i) == top {
			if ties++; w.rng.IntN(ties) == 0 {
				best = i
			}
		}
	}
	return best
}

// pickJoint sends one visit along a joint move that each role picks for itself.
func (w *worker) pickJoint(n *node, parent int32, scale float32) {
	t, start := n.joint, len(w.picks)
	for i := range t.choosers {
		c := &t.choosers[i]
		if len(c.weights) > 0 {
			w.picks = append(w.picks, int32(draw.ByWeight(w.rng, c.weights)))
			continue
		}
		arm := w.pickArm(c.arms, scale)
		c.arms[arm].pending++
		c.arms[arm].refresh(w.virtualLoss)
		w.picks = append(w.picks, int32(arm))
	}
	i := t.find(w.picks[start:])
	if i == noEdge && len(n.edges) < maxJointEdges && w.tree.pool.makeRoom(&w.spare) {
		i = len(n.edges)
		n.edges = append(n.edges, edge{})
		t.add(w.picks[start:])
		w.tree.pool.charge(n)
	}
	if i == noEdge {
		w.addEntry(visit{node: n, edge: noEdge, count: 1, parent: parent, picks: int32(start), fresh: true})
		return
	}
	w.send(n, parent, i, 1).picks = int32(start)
}

// pickArm gives each arm a random share, from half to one and a half, of its bonus
// for exploration. Players who choose by one fixed rule fall into step, and then one
// of them seems to foresee the other.
func (w *worker) pickArm(arms []edge, scale float32) (best int) {
	top := float32(-math.MaxFloat32)
	var bits uint64
	for i := range arms {
		if bits >>= 8; i%8 == 0 {
			bits = w.source.Uint64()
		}
		share := 0.5 + float32(uint8(bits))/256
		if u := arms[i].value + scale*share*arms[i].spread; u > top {
			best, top = i, u
		}
	}
	return best
}

// send adds pending visits to an edge and to its entry in the trail.
func (w *worker) send(n *node, parent int32, i int, count int32) *visit {
	if i >= len(w.entryOf) {
		w.entryOf = append(w.entryOf, make([]int32, len(n.edges))...)
	}
	e := &n.edges[i]
	if w.entryOf[i] == 0 {
		w.addEntry(visit{
			node: n, edge: int32(i), parent: parent,
			child: e.child, move: e.move, fresh: e.visits == 0 && (e.pending == 0 || w.guide != nil), proven: e.proven(),
		})
		w.entryOf[i] = int32(len(w.trail))
	}
	e.pending += uint32(count)
	v := &w.trail[w.entryOf[i]-1]
	v.count += count
	return v
}

func (w *worker) addEntry(v visit) {
	w.trail = append(w.trail, v)
	for range w.roles {
		w.totals = append(w.totals, 0)
	}
}

// leaveTree follows an edge that has no node. Its first visit makes it a leaf, and
// only a later one gives it a node, which most leaves never need.
func (w *worker) leaveTree(entry int32) {
	v := w.trail[entry]
	s := w.play(&v)
	if over := s.Terminal(); over || s.Err() != nil {
		w.reachEnd(entry, s)
		return
	}
	if w.tree.settings.Merge && v.edge != noEdge {
		if twin := w.findTwin(v.node.steps+1, s); twin != noNode {
			w.shareOut(w.link(&v, twin), entry, v.count)
			return
		}
	}
	onward := v.count
	switch {
	case v.fresh && w.guide != nil: // a guided node needs the result of its own state
		onward = 0
	case v.fresh:
		onward--
	}
	if onward > 0 {
		if child := w.grow(&v, s); child != nil {
			w.shareOut(child, entry, onward)
			v.count -= onward
		}
	}
	for range v.count {
		w.leaves, w.leafEntry = append(w.leaves, s), append(w.leafEntry, entry)
	}
}

// play returns the state after a visit's move, in a state that no leaf uses.
func (w *worker) play(v *visit) game.State {
	for len(w.scratch) <= len(w.leaves) {
		w.scratch = append(w.scratch, w.tree.game.NewState())
	}
	n := v.node
	copy(w.step, n.step)
	if n.joint == nil {
		w.step[n.mover] = v.move
	} else {
		for i, arm := range w.picksOf(v) {
			c := &n.joint.choosers[i]
			w.step[c.role] = c.arms[arm].move
		}
	}
	s := w.scratch[len(w.leaves)]
	s.CopyFrom(n.state)
	s.Play(w.step)
	return s
}

// grow gives a visit's edge the node of s. It returns nil if memory is full.
func (w *worker) grow(v *visit, s game.State) *node {
	pool := w.tree.pool
	id := pool.take(&w.spare)
	if id == noNode {
		return nil
	}
	if !w.loadMoves(s) {
		w.spare = append(w.spare, id)
		return nil
	}
	n := pool.node(id)
	n.origin = origin{
		steps: v.node.steps + 1, recent: [2]uint32{hashMove(v.node.mover, v.move), v.node.recent[0]}, unjudged: !v.node.valued(),
	}
	if w.guide != nil {
		w.lock(v.node)
		v.node.copyValues(n.own, int(v.edge))
		w.unlock(v.node)
	}
	w.build(n, s)
	if pool.hold(id); w.tree.settings.Merge {
		pool.index(id, keyOf(n.steps, s))
	}
	return w.link(v, id)
}

// link makes a node that the caller holds the child of a visit's edge, and returns that child.
func (w *worker) link(v *visit, id nodeID) *node {
	w.lock(v.node)
	e := &v.node.edges[v.edge]
	if e.child == noNode {
		e.child, id = id, noNode
	}
	child := e.child
	w.unlock(v.node)
	if id != noNode { // another worker was quicker
		w.tree.pool.drop(id)
	}
	return w.tree.pool.node(child)
}

func setScaled(dst, values []float64, count int32) {
	for r, value := range values {
		dst[r] = value * float64(count)
	}
}

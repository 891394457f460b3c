package mcts

import (
	"math"
	"sync"

	"github.com/anygame-ggp/anygame/game"
)

// unknownMean stands in for the mean of a move without a result.
const unknownMean = 0.5

// edge is a move with its statistics. It holds no pointer, so the collector never
// reads the bulk of the tree.
//
// A visit is one leaf, whose result is the mean of its playouts. To count playouts
// would overstate what is known, as those of one leaf share its errors.
type edge struct {
	// The move's urgency is value + scale·spread. Both are cached by refresh.
	value, spread float32
	// Visits are pending between their descent and their result.
	visits, pending uint32
	// sum adds up the results of the role that makes the move.
	sum   float64
	move  game.Move
	child nodeID
	// depth is 0 until the edge is proven, and then the length of the longest play
	// in its proof, this step included.
	depth int32
}

func newEdge(m game.Move) edge { return edge{move: m, value: math.MaxFloat32} }

func (e *edge) proven() bool { return e.depth > 0 }

func (e *edge) mean() float64 {
	if e.visits == 0 {
		return unknownMean
	}
	return e.sum / float64(e.visits)
}

// refresh recomputes the cached terms. A proven edge is never urgent, as a visit
// would teach nothing.
func (e *edge) refresh(virtualLoss float32) {
	switch n := e.visits + e.pending; {
	case e.proven():
		e.value, e.spread = -math.MaxFloat32, 0
	case n == 0:
		e.value, e.spread = math.MaxFloat32, 0
	default:
		inverse := 1 / float32(n)
		e.value = float32(e.mean()) * (1 - virtualLoss*float32(e.pending)*inverse)
		e.spread = float32(math.Sqrt(float64(inverse)))
	}
}

// mostUrgent returns the most urgent edge and the urgency of the runner-up.
func mostUrgent(edges []edge, scale float32) (best int, runnerUp float32) {
	top := float32(-math.MaxFloat32)
	runnerUp = top
	for i := range edges {
		if u := edges[i].value + scale*edges[i].spread; u > top {
			best, top, runnerUp = i, u, top
		} else if u > runnerUp {
			runnerUp = u
		}
	}
	return best, runnerUp
}

// rootLog returns √(ln n) for n ≥ 1. It reads the logarithm off the bits of a
// float, which is within 0.06 of the truth.
func rootLog(n uint32) float32 {
	const one, perDoubling = 127 << 23, 1 << 23
	log := float32(math.Float32bits(float32(n))-one) * (math.Ln2 / perDoubling)
	return float32(math.Sqrt(float64(log)))
}

// node is a state that has been visited more than once. A leaf has only its edge.
type node struct {
	// mu guards what changes once the node is in a tree that threads share.
	mu sync.Mutex
	// edges has the moves of the mover, in random order. In a joint node it has the
	// joint moves that have been met, or all of them in a matrix.
	edges []edge
	// joint is nil if at most one role has a choice and that role is not chance.
	joint *jointTable
	// visits includes the pending ones.
	visits uint32
	// tried counts the leading edges that have been sent their first visit.
	tried int32
	// provenEdges counts them, and bestProven is the mover's best or noEdge.
	provenEdges, bestProven int32
	// depth is 0 until the node itself is proven, and then as for an edge.
	depth int32
	// estimate has the node's value to every role once it is proven, and always in a
	// guided search. There own is the result of the playouts from the node's own state.
	estimate, own []float64

	// These do not change while the node is in the tree.
	origin
	mover int32
	state game.State  // only ever the source of a copy
	step  []game.Move // a joint move, right for the roles that have no choice

	// values has, for each proven edge, the value to every role. A guided search keeps
	// those of the other edges there too.
	values []float64
	// charged is what the pool has counted for the node's state and slices.
	charged int64
}

const noEdge = -1

// origin is how play first came to a node.
type origin struct {
	steps int32
	// recent has hashes of the last move and of the one before it.
	recent [2]uint32
	// unjudged is set if the node's own result is only a guess.
	unjudged bool
}

func (n *node) solved() bool { return n.depth > 0 }

// valued reports whether a guided search keeps values for the edges of n.
func (n *node) valued() bool { return n.joint == nil || n.joint.matrix }

func (n *node) valuesOf(i int) []float64 {
	roles := len(n.step)
	return n.values[i*roles : (i+1)*roles]
}

// worth is the value of an edge to the mover, exact if it is proven.
func (n *node) worth(i int) float64 {
	if n.edges[i].proven() {
		return n.valuesOf(i)[n.mover]
	}
	return n.edges[i].mean()
}

func (n *node) exhausted() bool { return int(n.provenEdges) == len(n.edges) }

// detach cuts off and returns the child that a joint move leads to, if there is one.
func (n *node) detach(joint []game.Move) nodeID {
	if len(joint) != len(n.step) {
		return noNode
	}
	for i := range n.edges {
		e := &n.edges[i]
		if n.joint == nil && e.move == joint[n.mover] || n.joint != nil && n.joint.matches(i, joint) {
			child := e.child
			e.child = noNode
			return child
		}
	}
	return noNode
}

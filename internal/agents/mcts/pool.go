package mcts

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/analysis"
	"github.com/anygame-ggp/anygame/internal/memory"
)

// nodeID names a node in a pool.
type nodeID uint32

const (
	noNode nodeID = 0

	chunkNodes = 128
	// refillNodes is how many nodes a worker takes at once, to keep the lock cold.
	refillNodes = 16
	// bytesPerTwin is about the least that a node takes.
	bytesPerTwin = 1024
)

type chunk struct {
	nodes [chunkNodes]node
	// holders counts the edges that lead to each node, and the tree for its root.
	holders [chunkNodes]atomic.Int32
}

// pool owns the nodes of a tree and keeps their memory near a limit.
//
// Dropping a subtree only notes its top. Its nodes are taken apart as new ones are
// needed, and their states and slices are used again, so a search in its steady
// state neither allocates nor pauses.
type pool struct {
	limit                               int64
	guessedBytes, edgeBytes, chunkBytes int64
	roles                               int

	// chunks never grows, so that it can be read without the lock.
	chunks []*chunk
	// twins finds nodes by their state. It is empty unless they are merged.
	twins []atomic.Uint64
	used  atomic.Int64
	// anyDropped spares a full tree the lock.
	anyDropped atomic.Bool

	mu      sync.Mutex
	made    int      // chunks
	dropped []nodeID // tops of subtrees
	bare    []nodeID // nodes that hold no memory but their own
}

func newPool(g game.Game, limit int64, merging bool) *pool {
	roles := len(g.Info().Roles)
	p := &pool{
		limit:        limit,
		roles:        roles,
		guessedBytes: 1024 + 32*int64(len(g.NewState().Facts())),
		edgeBytes:    memory.Of[edge](),
		chunkBytes:   memory.Of[chunk]() + chunkNodes*3*8*int64(roles),
	}
	p.chunks = make([]*chunk, limit/p.chunkBytes+1)
	if merging {
		p.twins = make([]atomic.Uint64, limit/bytesPerTwin+1)
		p.used.Add(8 * int64(len(p.twins)))
	}
	return p
}

// bytesOf guesses for a state that does not tell its size. Such a one holds its facts and
// what follows from them.
func (p *pool) bytesOf(s game.State) int64 { return cmp.Or(analysis.BytesOf(s), p.guessedBytes) }

func (p *pool) node(id nodeID) *node { return &p.chunks[(id-1)/chunkNodes].nodes[(id-1)%chunkNodes] }

func (p *pool) holders(id nodeID) *atomic.Int32 {
	return &p.chunks[(id-1)/chunkNodes].holders[(id-1)%chunkNodes]
}

// hold gives a node that has just been built its first holder.
func (p *pool) hold(id nodeID) { p.holders(id).Store(1) }

func (p *pool) full() bool { return p.used.Load() >= p.limit }

// drop lets go of a node. With its last holder, no worker may be in it.
func (p *pool) drop(top nodeID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dropped = append(p.dropped, top)
	p.anyDropped.Store(true)
}

// makeRoom reports whether the tree may grow. Over the limit, it first lets go of
// what a few unused nodes hold, which it gets by way of a worker's spare ones.
func (p *pool) makeRoom(spare *[]nodeID) bool {
	for i := 0; i < refillNodes && p.full(); i++ {
		id := p.pop(spare)
		if id == noNode {
			return false
		}
		p.strip(id)
	}
	return !p.full()
}

// take returns a node to build on, or noNode if memory is full.
func (p *pool) take(spare *[]nodeID) nodeID {
	if !p.makeRoom(spare) {
		return noNode
	}
	return p.pop(spare)
}

// takeAnyway returns a node for a root. There is one even if memory is full, as the
// old root has just been dropped.
func (p *pool) takeAnyway(spare *[]nodeID) nodeID { return p.pop(spare) }

func (p *pool) pop(spare *[]nodeID) nodeID {
	if len(*spare) == 0 && (p.anyDropped.Load() || !p.full()) {
		*spare = p.refill(*spare)
	}
	if len(*spare) == 0 {
		return noNode
	}
	return popLast(spare)
}

func (p *pool) refill(spare []nodeID) []nodeID {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(spare) < refillNodes && len(p.dropped) > 0 {
		id := popLast(&p.dropped)
		if p.holders(id).Add(-1) > 0 {
			continue
		}
		edges := p.node(id).edges
		for i := range edges {
			if child := edges[i].child; child != noNode {
				p.dropped = append(p.dropped, child)
			}
		}
		spare = append(spare, id)
	}
	p.anyDropped.Store(len(p.dropped) > 0)
	if len(spare) > 0 || p.full() {
		return spare
	}
	if len(p.bare) == 0 {
		p.addChunk()
	}
	for len(spare) < refillNodes && len(p.bare) > 0 {
		spare = append(spare, popLast(&p.bare))
	}
	return spare
}

func (p *pool) addChunk() {
	chunk, steps, values := new(chunk), make([]game.Move, chunkNodes*p.roles), make([]float64, 2*chunkNodes*p.roles)
	for i := chunkNodes - 1; i >= 0; i-- {
		n, pair := &chunk.nodes[i], values[2*i*p.roles:]
		n.step, n.estimate, n.own = steps[i*p.roles:][:p.roles], pair[:p.roles], pair[p.roles:][:p.roles]
		p.bare = append(p.bare, nodeID(p.made*chunkNodes+i+1))
	}
	p.chunks[p.made] = chunk
	p.made++
	p.used.Add(p.chunkBytes)
}

func (p *pool) strip(id nodeID) {
	n := p.node(id)
	p.used.Add(-n.charged)
	*n = node{step: n.step, estimate: n.estimate, own: n.own}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.bare = append(p.bare, id)
}

// charge counts what a node holds now. Room for the values of proofs is counted
// before it is needed, so that a full tree can still record them.
func (p *pool) charge(n *node) {
	bytes := p.bytesOf(n.state) + int64(cap(n.edges))*p.edgeBytes + 8*int64(max(cap(n.values), cap(n.edges)*p.roles))
	if t := n.joint; t != nil {
		const tableBytes, chooserBytes = 96, 104
		bytes += tableBytes + 4*int64(cap(t.picks)+cap(t.slots))
		for _, c := range t.choosers[:cap(t.choosers)] {
			bytes += chooserBytes + int64(cap(c.arms))*p.edgeBytes + 8*int64(cap(c.weights)+cap(c.mix)+cap(c.expected))
		}
	}
	if bytes != n.charged {
		p.used.Add(bytes - n.charged)
		n.charged = bytes
	}
}

func popLast(ids *[]nodeID) nodeID {
	last := len(*ids) - 1
	id := (*ids)[last]
	*ids = (*ids)[:last]
	return id
}

package rewrite

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/anygame-ggp/anygame/internal/memory"
)

// Edge is a labelled edge. Its source is a graph node.
type Edge struct {
	From, To Node
	Label    Label
}

func compareEdges(a, b Edge) int {
	return cmp.Or(cmp.Compare(a.Label, b.Label), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
}

// layout says where a program's graphs keep each label.
type layout struct {
	// column is, by label, where a node's list of targets is among its heads. The list of
	// sources is next to it. A label that is only ever a loop has no lists, and -1.
	column []int32
	stride int
	// firstFresh is the lowest number that a created node may get.
	firstFresh Node
}

// cell is an entry of a sorted list of neighbours. Cell 0 ends every list.
type cell struct {
	node Node
	next int32
}

// Graph is a set of edges, indexed by label, source and target. It has no pointers
// within, so a copy is a few block moves, and it logs each change for [Graph.Undo].
// Whatever its history, it lists its edges in one order.
type Graph struct {
	layout
	// sources has, for each label, words words with a bit for each node that has such an edge.
	sources []uint64
	words   int
	heads   []int32
	cells   []cell
	free    int32
	hash    uint64
	// undefined counts the edges to [Undefined].
	undefined int
	log       []Edge
}

func newGraph(l layout) *Graph {
	g := &Graph{layout: l, cells: make([]cell, 1)}
	g.reserve(0)
	return g
}

// CopyFrom makes g equal to src, with nothing to undo.
func (g *Graph) CopyFrom(src *Graph) {
	g.layout, g.words, g.free, g.hash, g.undefined = src.layout, src.words, src.free, src.hash, src.undefined
	g.sources = append(g.sources[:0], src.sources...)
	g.heads = append(g.heads[:0], src.heads...)
	g.cells = append(g.cells[:0], src.cells...)
	g.log = g.log[:0]
}

// Bytes is the memory that g holds.
func (g *Graph) Bytes() int64 {
	return memory.Of[Graph]() + memory.OfSlice(g.sources) + memory.OfSlice(g.heads) + memory.OfSlice(g.cells) + memory.OfSlice(g.log)
}

func (g *Graph) clear() {
	clear(g.sources)
	g.heads, g.cells, g.log = g.heads[:0], g.cells[:1], g.log[:0]
	g.free, g.hash, g.undefined = 0, 0, 0
}

// reserve makes room for node n.
func (g *Graph) reserve(n Node) {
	if need := (int(n) + 1) * g.stride; need > len(g.heads) {
		g.heads = append(g.heads, make([]int32, need-len(g.heads))...)
	}
	if int(n) < g.words*64 {
		return
	}
	words := max(int(n)/64+1, g.words+g.words/2)
	g.sources = append(g.sources, make([]uint64, (words-g.words)*len(g.column))...)
	for l := len(g.column) - 1; l >= 0; l-- {
		copy(g.sources[l*words:], g.row(Label(l)))
		clear(g.sources[l*words+g.words : (l+1)*words])
	}
	g.words = words
}

func (g *Graph) row(l Label) []uint64 { return g.sources[int(l)*g.words:][:g.words] }

// Hash is the same for graphs with the same edges.
func (g *Graph) Hash() uint64 { return g.hash }

// InError reports whether the graph holds [Undefined].
func (g *Graph) InError() bool { return g.undefined > 0 }

// HasFrom reports whether the graph node n is the source of an edge with label l.
func (g *Graph) HasFrom(n Node, l Label) bool {
	return g.sources[int(l)*g.words+int(n>>6)]>>(n&63)&1 != 0
}

// Contains reports whether n is a node of the graph.
func (g *Graph) Contains(n Node) bool { return n >= 0 && int(n) < g.words*64 && g.HasFrom(n, Alive) }

// HasTo reports whether the graph node n is the target of an edge with label l.
func (g *Graph) HasTo(n Node, l Label) bool {
	if column := g.column[l]; column >= 0 {
		return g.head(n, column+1) != 0
	}
	return g.HasFrom(n, l)
}

func (g *Graph) head(n Node, column int32) int32 { return g.heads[int(n)*g.stride+int(column)] }

// Has reports whether an edge is in the graph.
func (g *Graph) Has(from Node, l Label, to Node) bool {
	if column := g.column[l]; column >= 0 {
		return g.linked(from, column, to)
	}
	return from == to && g.HasFrom(from, l)
}

func (g *Graph) linked(from Node, column int32, to Node) bool {
	for at := g.head(from, column); at != 0; at = g.cells[at].next {
		if n := g.cells[at].node; n >= to {
			return n == to
		}
	}
	return false
}

// Field returns the least value of a sort that n has under label l, or [None].
func (g *Graph) Field(n Node, l Label, sort Sort) Node {
	if column := g.column[l]; column >= 0 {
		for at := g.head(n, column); at != 0; at = g.cells[at].next {
			if g.cells[at].node.Sort() == sort {
				return g.cells[at].node
			}
		}
	}
	return None
}

// Sources yields the nodes that have an edge with label l, in order.
func (g *Graph) Sources(l Label) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, word := range g.row(l) {
			for ; word != 0; word &= word - 1 {
				if !yield(Node(i<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// AppendEdges appends the edges with label l, by source and then target.
func (g *Graph) AppendEdges(dst []Edge, l Label) []Edge {
	column := g.column[l]
	for n := range g.Sources(l) {
		if column < 0 {
			dst = append(dst, Edge{n, n, l})
			continue
		}
		for at := g.head(n, column); at != 0; at = g.cells[at].next {
			dst = append(dst, Edge{n, g.cells[at].node, l})
		}
	}
	return dst
}

// AppendAll appends every edge, those of [Alive] too, by label, source and target.
func (g *Graph) AppendAll(dst []Edge) []Edge {
	for l := range g.column {
		if g.words > 1 || g.sources[l] != 0 {
			dst = g.AppendEdges(dst, Label(l))
		}
	}
	return dst
}

// appendIncident appends each edge at n once, but for that of [Alive].
func (g *Graph) appendIncident(dst []Edge, n Node) []Edge {
	for l := Alive + 1; int(l) < len(g.column); l++ {
		column := g.column[l]
		if column < 0 {
			if g.HasFrom(n, l) {
				dst = append(dst, Edge{n, n, l})
			}
			continue
		}
		for at := g.head(n, column); at != 0; at = g.cells[at].next {
			dst = append(dst, Edge{n, g.cells[at].node, l})
		}
		for at := g.head(n, column+1); at != 0; at = g.cells[at].next {
			if from := g.cells[at].node; from != n {
				dst = append(dst, Edge{from, n, l})
			}
		}
	}
	return dst
}

// fresh returns the lowest number for a new node from n on, or [None] if the graph is too large.
func (g *Graph) fresh(n Node) Node {
	n = max(n, g.firstFresh)
	for row := g.row(Alive); int(n) < len(row)*64; n = n&^63 + 64 {
		if gaps := ^row[n>>6] >> (n & 63); gaps != 0 {
			n += Node(bits.TrailingZeros64(gaps))
			break
		}
	}
	if !g.fits(int(n) + 1) {
		return None
	}
	return n
}

func (l *layout) fits(nodes int) bool {
	return nodes <= MaxNodes && nodes*(l.stride+len(l.column)/32) <= maxIndex
}

// change adds an edge that is not there or removes one that is, and logs that.
func (g *Graph) change(e Edge) {
	g.flip(e)
	g.log = append(g.log, e)
}

func (g *Graph) add(e Edge) {
	if !g.Has(e.From, e.Label, e.To) {
		g.change(e)
	}
}

func (g *Graph) remove(e Edge) {
	if g.Has(e.From, e.Label, e.To) {
		g.change(e)
	}
}

// Mark returns the point to which [Graph.Undo] can come back.
func (g *Graph) Mark() int { return len(g.log) }

// Undo takes back the changes since a mark.
func (g *Graph) Undo(mark int) {
	for _, e := range slices.Backward(g.log[mark:]) {
		g.flip(e)
	}
	g.log = g.log[:mark]
}

// Commit forgets how to undo the changes so far.
func (g *Graph) Commit() { g.log = g.log[:0] }

func (g *Graph) flip(e Edge) {
	g.hash ^= Mix(uint64(e.To)*0x9e3779b97f4a7c15 + uint64(e.From)<<32 + uint64(e.Label) + 1)
	if e.Label == Alive {
		g.reserve(e.From)
	}
	word, bit := &g.sources[int(e.Label)*g.words+int(e.From>>6)], uint64(1)<<(e.From&63)
	column := g.column[e.Label]
	if column < 0 {
		*word ^= bit
		return
	}
	out := int(e.From)*g.stride + int(column)
	growth := g.toggle(out, e.To)
	if *word |= bit; g.heads[out] == 0 {
		*word &^= bit
	}
	if !e.To.IsValue() {
		g.toggle(int(e.To)*g.stride+int(column)+1, e.From)
	} else if e.To == Undefined {
		g.undefined += growth
	}
}

// toggle puts n into a list and returns 1, or takes it out and returns -1.
func (g *Graph) toggle(head int, n Node) int {
	if g.free == 0 {
		g.free, g.cells = int32(len(g.cells)), append(g.cells, cell{})
	}
	link := &g.heads[head]
	for *link != 0 && g.cells[*link].node < n {
		link = &g.cells[*link].next
	}
	at := *link
	if at != 0 && g.cells[at].node == n {
		*link, g.cells[at].next, g.free = g.cells[at].next, g.free, at
		return -1
	}
	added := g.free
	g.free = g.cells[added].next
	g.cells[added], *link = cell{n, at}, added
	return 1
}

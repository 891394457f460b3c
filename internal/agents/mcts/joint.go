package mcts

import (
	"slices"

	"github.com/anygame-ggp/anygame/game"
)

// maxJointEdges bounds the joint moves that one node remembers, and so the pause
// when its table grows. Any further one is played out and forgotten.
const maxJointEdges = 1 << 14

// chooser is a role with a choice in a joint node.
type chooser struct {
	role game.Role
	// arms has the role's moves, with statistics that ignore what the others did, except in a matrix.
	arms []edge
	// weights is empty unless the role is chance.
	weights []float64
	// In a matrix, these have the chance of each arm and its value against the others' mixes.
	mix, expected []float64
}

// jointTable is the part of a node in which several roles, or chance, choose.
// There can be far too many joint moves to list, so each gets an edge when it is met.
type jointTable struct {
	choosers []chooser
	// combinations counts the joint moves, up to maxJointEdges+1.
	combinations int
	// picks has, for each edge of the node, the arm of every chooser.
	picks []int32
	// slots is an open hash table from picks to the index of their edge, plus one.
	slots []int32
	// matrix is set if every joint move has an edge with values. It has had that many rounds
	// of fictitious play.
	matrix bool
	rounds int
}

func (t *jointTable) picksOf(edge int) []int32 {
	return t.picks[edge*len(t.choosers) : (edge+1)*len(t.choosers)]
}

// slot returns the slot that holds picks, or else the empty one that would.
func (t *jointTable) slot(picks []int32) *int32 {
	var hash uint64
	for _, p := range picks {
		hash = (hash + uint64(p)) * golden
	}
	for i := hash >> 40; ; i++ {
		s := &t.slots[i&uint64(len(t.slots)-1)]
		if *s == 0 || slices.Equal(t.picksOf(int(*s-1)), picks) {
			return s
		}
	}
}

// find returns the edge of a joint move, or noEdge.
func (t *jointTable) find(picks []int32) int {
	if len(t.slots) == 0 {
		return noEdge
	}
	return int(*t.slot(picks)) - 1
}

// add gives a new joint move the next edge index.
func (t *jointTable) add(picks []int32) {
	t.picks = append(t.picks, picks...)
	edges := len(t.picks) / len(picks)
	first := edges - 1
	if 2*edges > len(t.slots) {
		size := max(8, 2*len(t.slots))
		t.slots, first = slices.Grow(t.slots[:0], size)[:size], 0
		clear(t.slots)
	}
	for e := first; e < edges; e++ {
		*t.slot(t.picksOf(e)) = int32(e + 1)
	}
}

func (t *jointTable) matches(edge int, joint []game.Move) bool {
	for i, arm := range t.picksOf(edge) {
		if c := &t.choosers[i]; c.arms[arm].move != joint[c.role] {
			return false
		}
	}
	return true
}

func (t *jointTable) onlyChance() bool {
	return !slices.ContainsFunc(t.choosers, func(c chooser) bool { return len(c.weights) == 0 })
}

// weight is in proportion to the probability of an edge, if only chance chooses.
func (t *jointTable) weight(edge int) float64 {
	weight := 1.0
	for i, arm := range t.picksOf(edge) {
		weight *= t.choosers[i].weights[arm]
	}
	return weight
}

package mcts

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/judge"
	"github.com/anygame-ggp/anygame/internal/agents/search"
)

const (
	// visitsPerLeaf keeps a batch small beside what the tree already knows, as its
	// leaves are chosen without each other's results.
	visitsPerLeaf = 16
	// firstLeaves is the batch with which a guided search begins.
	firstLeaves = 16
	// maxVisits ends a search well before a counter would overflow.
	maxVisits = 1 << 31
	// leafVariance is the share of a playout's variance that is put down to the choice
	// of its leaf, and so does not shrink with more playouts from that leaf.
	leafVariance = 0.25
	// padding keeps what different workers write on different cache lines, in words.
	padding = 16
)

// worker is one thread of a search. Its buffers are used again for every batch.
type worker struct {
	tree     *tree
	source   rand.PCG
	rng      *rand.Rand
	playouts *game.Playouts
	roles    int
	shared   bool // other workers are in the tree

	exploration, virtualLoss float32
	guide                    *guide // nil in a plain search
	merger                   merger
	progress                 progress

	// trail has the edges that the batch goes through, parents before children.
	trail []visit
	// totals has, for each entry of the trail, the sum of its results for every role.
	totals []float64
	// picks has the arms of the entries in joint nodes.
	picks []int32
	// entryOf has, while a node shares out visits, the entry of each edge plus one.
	entryOf []int32

	// The leaves of the batch, the entry of each, and the scores of their playouts.
	leaves    []game.State
	leafEntry []int32
	sums      []float64

	scratch []game.State // the states behind leaves
	spare   []nodeID
	legal   [][]game.Move // by role
	step    []game.Move
	values  []float64

	_ [padding]uint64
}

func newWorker(t *tree, seed uint64, index int) *worker {
	roles := len(t.info.Roles)
	w := &worker{
		tree: t, roles: roles, shared: t.settings.Threads > 1, virtualLoss: float32(t.settings.VirtualLoss),
		legal: make([][]game.Move, roles, roles+padding), step: make([]game.Move, roles, roles+padding),
	}
	w.source.Seed(seed, uint64(index)+1)
	w.rng = rand.New(&w.source)
	return w
}

// reset forgets the states, and what was learned of moves.
func (w *worker) reset(played game.Game) {
	w.spare, w.scratch, w.merger.state, w.guide = nil, nil, nil, nil
	w.playouts = game.NewPlayouts(played, w.rng.Uint64())
	// This also makes the runner now, not in the middle of a batch.
	lanes := w.playouts.Lanes()
	if settings := &w.tree.settings; settings.Guide && (lanes > 1 || settings.Each > 1 || w.tree.method != judge.Random) {
		w.guide = newGuide(w.tree.method)
	}
}

// run searches until the budget is spent or the root is decided.
func (w *worker) run(b *search.Budget, root *node) error {
	for {
		visits, done := w.review(b, root)
		if done || b.Expired() {
			return nil
		}
		if spent, err := w.batch(b, root, visits); spent || err != nil {
			return err
		}
		if w == w.tree.workers[0] {
			w.report(b, root, false)
		}
	}
}

// review proposes the best move so far.
func (w *worker) review(b *search.Budget, root *node) (visits int, done bool) {
	w.lock(root)
	defer w.unlock(root)
	if !b.Pondering() {
		b.Propose(root.bestMove(w.tree.role))
	}
	return int(min(root.visits, math.MaxInt32)), root.decided() || root.visits >= maxVisits
}

// batch makes one descent, plays out its leaves and backs up their results.
func (w *worker) batch(b *search.Budget, root *node, rootVisits int) (spent bool, err error) {
	lanes := w.playouts.Lanes()
	fullLeaves, fullEach := w.shape(lanes, b.Counted())
	most := 1 + rootVisits/visitsPerLeaf
	if w.guide != nil { // it spreads a batch out by itself
		most = 1 + rootVisits + firstLeaves
	}
	visits, each := b.Take(min(fullLeaves, most), fullEach)
	if visits == 0 {
		return true, nil
	}
	w.exploration = float32(w.tree.settings.Exploration * math.Sqrt(leafVariance+(1-leafVariance)/float64(fullEach)))
	if !w.descend(b, root, visits) {
		w.retract()
		return true, nil
	}
	if !b.Counted() && w.tree.settings.Each == 0 && len(w.leaves) > 0 {
		each = max(each, lanes/len(w.leaves)) // idle lanes cost as much as busy ones
	}
	if err := w.playOut(b, each); err != nil {
		w.retract()
		return true, err
	}
	w.backUp()
	return false, nil
}

// shape returns the size of a batch in a grown tree. When playouts are counted and
// time is not, a playout is worth most on a leaf of its own, unless the search is guided.
func (w *worker) shape(lanes int, counted bool) (leaves, each int) {
	leaves, each = w.tree.settings.Leaves, w.tree.settings.Each
	if counted && w.guide == nil {
		each = cmp.Or(each, 1)
	}
	switch {
	case leaves == 0 && each == 0:
		leaves = min(DefaultLeaves, lanes)
	case leaves == 0:
		leaves = max(1, lanes/each)
	}
	return leaves, cmp.Or(each, max(1, lanes/leaves))
}

func (w *worker) playOut(b *search.Budget, each int) error {
	w.sums = slices.Grow(w.sums[:0], len(w.leaves)*w.roles)[:len(w.leaves)*w.roles]
	if err := w.playouts.Run(b.Context(), w.leaves, each, w.sums); err != nil {
		return err
	}
	w.tree.playouts.Add(int64(len(w.leaves) * each))
	share := 1 / float64(each)
	for i, entry := range w.leafEntry {
		totals := w.totalsOf(entry)
		for r, sum := range w.sums[i*w.roles : (i+1)*w.roles] {
			totals[r] += w.scaled(sum * share)
		}
	}
	return nil
}

// scaled maps a score to 0..1, and the ends of the range to exactly 0 and 1.
func (w *worker) scaled(score float64) float64 {
	info := &w.tree.info
	if info.MaxScore <= info.MinScore {
		return 0
	}
	return (score - info.MinScore) / (info.MaxScore - info.MinScore)
}

// lock is never held across a step of the rules, which may be slow or panic.
func (w *worker) lock(n *node) {
	if w.shared {
		n.mu.Lock()
	}
}

func (w *worker) unlock(n *node) {
	if w.shared {
		n.mu.Unlock()
	}
}

package mcts

import "github.com/anygame-ggp/anygame/game"

// reachEnd scores an entry that ends the game. A fault of the rules is a dead end,
// which is worth nothing to anyone.
func (w *worker) reachEnd(entry int32, s game.State) {
	if s.Err() == nil {
		w.values = s.AppendScores(w.values[:0])
		for r, score := range w.values {
			w.values[r] = w.scaled(score)
		}
	} else {
		w.values = append(w.values[:0], make([]float64, w.roles)...)
	}
	w.settle(entry, 0)
}

// settle proves that an entry leads to w.values in that many more steps, and carries the
// proof up as far as it goes.
func (w *worker) settle(entry, depth int32) {
	setScaled(w.totalsOf(entry), w.values, w.trail[entry].count)
	for ; entry != noEntry && w.trail[entry].edge != noEdge; entry = w.trail[entry].parent {
		v := &w.trail[entry]
		w.lock(v.node)
		depth = v.node.prove(int(v.edge), w.values, depth+1)
		w.unlock(v.node)
		if depth == 0 {
			return
		}
	}
}

// backUp counts the results of a batch, children before parents.
func (w *worker) backUp() {
	for entry := int32(len(w.trail)) - 1; entry >= 0; {
		n, parent := w.trail[entry].node, w.trail[entry].parent
		w.lock(n)
		for ; entry >= 0 && w.trail[entry].parent == parent; entry-- {
			v, totals := &w.trail[entry], w.totalsOf(entry)
			switch {
			case n.isMatrix():
				w.countMatrix(v, totals)
			case n.joint != nil:
				w.countJoint(v, uint32(v.count), totals)
			case w.guide != nil:
				w.countGuided(v, totals)
			default:
				w.countTurn(v, totals)
			}
			if v.parent != noEntry {
				above := w.totalsOf(v.parent)
				for r, total := range totals {
					above[r] += total
				}
			}
		}
		if w.guide != nil && n.valued() {
			if w.guide.estimate(n); parent != noEntry {
				above := &w.trail[parent]
				above.estimated = true
				setScaled(w.totalsOf(parent), n.estimate, above.count)
			}
		}
		w.unlock(n)
	}
}

// countTurn counts totals, and leaves in them what the nodes above are to see.
// Visits never go to a proven edge while another is open. Where the mover would
// rather take the proven one, the nodes above get its values instead.
func (w *worker) countTurn(v *visit, totals []float64) {
	n := v.node
	outdone := n.bestProven != noEdge && n.worth(int(v.edge)) < n.worth(int(n.bestProven))
	w.count(&n.edges[v.edge], uint32(v.count), uint32(v.count), totals[n.mover])
	if outdone {
		setScaled(totals, n.valuesOf(int(n.bestProven)), v.count)
	}
}

func (w *worker) countJoint(v *visit, finished uint32, totals []float64) {
	n := v.node
	if v.edge != noEdge {
		n.edges[v.edge].pending -= uint32(v.count)
		n.edges[v.edge].visits += finished
	}
	for i, arm := range w.picksOf(v) {
		if c := &n.joint.choosers[i]; len(c.weights) == 0 {
			w.count(&c.arms[arm], uint32(v.count), finished, totals[c.role])
		}
	}
}

func (w *worker) count(e *edge, pending, finished uint32, total float64) {
	e.pending -= pending
	e.visits += finished
	e.sum += total
	e.refresh(w.virtualLoss)
}

// retract takes back the visits of a batch that was cut short. Its proofs stand.
func (w *worker) retract() {
	clear(w.totals)
	for entry := range w.trail {
		v := &w.trail[entry]
		n := v.node
		w.lock(n)
		n.visits -= uint32(v.count)
		if n.valued() {
			w.count(&n.edges[v.edge], uint32(v.count), 0, 0)
		} else {
			w.countJoint(v, 0, w.totalsOf(int32(entry)))
		}
		w.unlock(n)
	}
}

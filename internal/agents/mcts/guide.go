package mcts

import (
	"math"
	"slices"

	"github.com/anygame-ggp/anygame/internal/agents/judge"
)

const (
	// awaited, less its visits, is the value of an edge whose first result is not in. It is
	// below any other that is open, so a batch spreads out and does not build on a guess.
	awaited = -1
	// varianceMemory is about how many results the variance is taken over.
	varianceMemory = 1024
)

// temper is how far a search trusts the results of leaves.
type temper struct {
	// curiosity is c, in deviations of results from their predictions.
	curiosity float64
	// width is the bonus of a move that is not tried, against that of a move tried once.
	width float32
	// sharpness is the inverse of how many deviations below the best a move counts half.
	sharpness float64
}

// An estimate without playouts has no noise but is blind to threats, so its search tries
// nearly every move and comes close to minimax.
var forPlayouts, forEstimates = temper{0.7, 1.9, 0.9}, temper{0.3, 14, 5}

// guide is one worker's part of a guided search.
type guide struct {
	temper
	history history
	// variance is that of first results about their predictions.
	variance float64
}

func newGuide(m judge.Method) *guide {
	g := &guide{temper: forPlayouts, variance: 0.02}
	if m == judge.Fitted {
		g.temper = forEstimates
	}
	return g
}

func (g *guide) deviation() float64 {
	const least = 0.01
	return max(least, math.Sqrt(g.variance))
}

func (g *guide) noteMiss(miss float64) { g.variance += (miss*miss - g.variance) / varianceMemory }

// prepare gives each edge of a new node its predicted change.
func (g *guide) prepare(n *node) {
	n.values = slices.Grow(n.values, len(n.edges)*len(n.own))[:len(n.edges)*len(n.own)]
	for i := range n.edges {
		n.edges[i].value = g.history.predict(n, n.edges[i].move)
	}
	n.bringForward()
}

// bringForward makes the most promising of the edges that are not tried the first of them.
func (n *node) bringForward() {
	rest, best := n.edges[n.tried:], 0
	if len(rest) == 0 {
		return
	}
	top := rest[0].value
	for i := range rest {
		if rest[i].value > top {
			best, top = i, rest[i].value
		}
	}
	rest[0], rest[best] = rest[best], rest[0]
}

// pickGuided lets the next edge that is not tried compete at its predicted value.
func (w *worker) pickGuided(n *node, parent, count int32) {
	scale := float32(w.guide.curiosity*w.guide.deviation()) * rootLog(n.visits+1)
	untried := float32(n.own[n.mover]) + w.guide.width*scale
	if n.unjudged {
		untried = 2 // above any result, so that all are tried
	}
	for count > 0 {
		i, runnerUp := mostUrgent(n.edges[:n.tried], scale)
		if next := int(n.tried); next < len(n.edges) {
			fresh := untried + n.edges[next].value
			if next == 0 || fresh > n.edges[i].value+scale*n.edges[i].spread {
				w.send(n, parent, next, 1)
				n.edges[next].value = awaited - 1
				n.tried++
				n.bringForward()
				count--
				continue
			}
			runnerUp = max(runnerUp, fresh)
		}
		for e := &n.edges[i]; count > 0; {
			w.send(n, parent, i, 1)
			if count--; e.visits > 0 {
				e.refresh(w.virtualLoss)
			} else {
				e.value = awaited - float32(e.pending) // so that spare visits are shared out
			}
			if e.value+scale*e.spread < runnerUp {
				break
			}
		}
	}
}

// countGuided counts the totals of a visit to a turn.
func (w *worker) countGuided(v *visit, totals []float64) {
	g, n, count := w.guide, v.node, float64(v.count)
	e := &n.edges[v.edge]
	if e.visits == 0 && !n.unjudged {
		g.noteMiss(float64(g.history.learn(n, e.move, float32(totals[n.mover]/count-n.own[n.mover]))))
	}
	w.absorb(v, totals)
}

// absorb takes the totals of a visit into the values of its edge.
func (w *worker) absorb(v *visit, totals []float64) {
	n, count := v.node, float64(v.count)
	e, values := &n.edges[v.edge], n.valuesOf(int(v.edge))
	switch before := float64(e.visits); {
	case e.proven():
	case v.estimated || before == 0:
		for r, total := range totals {
			values[r] = total / count
		}
	default:
		for r, total := range totals {
			values[r] = (values[r]*before + total) / (before + count)
		}
	}
	e.pending, e.visits = e.pending-uint32(v.count), e.visits+uint32(v.count)
	e.sum = values[n.mover] * float64(e.visits)
	e.refresh(w.virtualLoss)
}

// copyValues gives the best guess at the values of an edge.
func (n *node) copyValues(dst []float64, i int) {
	if n.valued() {
		copy(dst, n.valuesOf(i))
		return
	}
	copy(dst, n.own)
}

// estimate values a node by its edges that are open, unless a proven one is better. An edge
// counts by its visits, and less the further it is below the best. The node's own result
// stands for the moves that are not tried.
func (g *guide) estimate(n *node) {
	if n.solved() {
		return
	}
	if n.joint != nil {
		g.estimateMatrix(n)
		return
	}
	roles, tried, own := len(n.own), n.edges[:n.tried], n.own[n.mover]
	top, weight := 0.0, 1e-9
	for i := range tried {
		if e := &tried[i]; !e.proven() && e.visits > 0 {
			top = max(top, n.values[i*roles+int(n.mover)])
		}
	}
	steepness := g.sharpness / g.deviation()
	trust := func(value float64) float64 {
		gap := (top - value) * steepness
		return 1 / (1 + gap*gap)
	}
	if len(tried) < len(n.edges) && !n.unjudged {
		top = max(top, own)
		weight = trust(own)
	}
	for r, own := range n.own {
		n.estimate[r] = weight * own
	}
	for i := range tried {
		if e := &tried[i]; !e.proven() && e.visits > 0 {
			values := n.valuesOf(i)
			share := float64(e.visits) * trust(values[n.mover])
			for r, value := range values {
				n.estimate[r] += share * value
			}
			weight += share
		}
	}
	for r := range n.estimate {
		n.estimate[r] /= weight
	}
	if best := int(n.bestProven); best != noEdge && (n.exhausted() || n.worth(best) > n.estimate[n.mover]) {
		copy(n.estimate, n.valuesOf(best))
	}
}

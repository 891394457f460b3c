package mcts

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/judge"
	"github.com/anygame-ggp/anygame/internal/agents/search"
)

const (
	reportEvery = 250 * time.Millisecond
	longestLine = 12
)

// progress is what the first worker needs to tell a listener of one search.
type progress struct {
	listen      func(search.Report)
	began, told time.Time
}

// report tells the listener, if there is one, what the tree says of the root.
func (w *worker) report(b *search.Budget, root *node, final bool) {
	p := &w.progress
	if p.listen == nil || b.Pondering() || !final && time.Since(cmp.Or(p.told, p.began)) < reportEvery {
		return
	}
	p.told = time.Now()
	r := search.Report{Method: "search", Playouts: w.tree.playouts.Load(), Moves: w.opinions(root), Line: w.line(root)}
	if w.tree.method != judge.Random {
		r.Method = string(w.tree.method) + " search"
	}
	r.Rate = float64(r.Playouts) / max(p.told.Sub(p.began).Seconds(), 1e-9)
	if len(r.Moves) == 0 {
		return
	}
	w.lock(root)
	r.Value, r.Proven = r.Moves[0].Value, r.Moves[0].Proven && root.decided()
	w.unlock(root)
	p.listen(r)
}

func (w *worker) opinions(n *node) (moves []search.Opinion) {
	w.lock(n)
	defer w.unlock(n)
	edges, info := n.edges, &w.tree.info
	var mix []float64
	if n.joint != nil {
		c := n.joint.chooserOf(w.tree.role)
		if edges = c.arms; n.isMatrix() {
			mix = c.mix
		}
	}
	for i := range edges {
		e, value := &edges[i], edges[i].mean()
		if e.proven() {
			value = n.worth(i)
		} else if e.visits == 0 {
			continue
		}
		share := float64(e.visits) / float64(max(n.visits, 1))
		if mix != nil {
			share = mix[i]
		}
		moves = append(moves, search.Opinion{
			Move: e.move, Value: info.MinScore + value*(info.MaxScore-info.MinScore), Proven: e.proven(), Share: share,
		})
	}
	best := n.bestMove(w.tree.role)
	rank := func(o search.Opinion) float64 {
		if o.Move == best {
			return 2
		}
		return o.Share
	}
	slices.SortStableFunc(moves, func(a, b search.Opinion) int { return cmp.Compare(rank(b), rank(a)) })
	return moves
}

// line spells the play that the tree expects.
func (w *worker) line(n *node) (steps []string) {
	s := w.tree.game.NewState()
	for len(steps) < longestLine {
		roles, moves, child := w.likeliest(n)
		if len(roles) == 0 {
			break
		}
		s.CopyFrom(n.state)
		texts := make([]string, len(roles))
		for i, r := range roles {
			texts[i] = s.MoveText(r, moves[i])
		}
		if steps = append(steps, strings.Join(texts, " + ")); child == noNode {
			break
		}
		n = w.tree.pool.node(child)
	}
	return steps
}

// likeliest returns the roles that choose in n, their likeliest moves, and the node after them.
func (w *worker) likeliest(n *node) (roles []game.Role, moves []game.Move, child nodeID) {
	w.lock(n)
	defer w.unlock(n)
	if n.joint == nil {
		e := &n.edges[n.bestEdge()]
		return []game.Role{game.Role(n.mover)}, []game.Move{e.move}, e.child
	}
	i := mostVisited(n.edges)
	if n.isMatrix() {
		i = 0
		for k := range n.joint.choosers {
			c := &n.joint.choosers[k]
			i = i*len(c.arms) + n.likeliestArm(c)
		}
	}
	if i == noEdge {
		return nil, nil, noNode
	}
	for k, arm := range n.joint.picksOf(i) {
		c := &n.joint.choosers[k]
		roles, moves = append(roles, c.role), append(moves, c.arms[arm].move)
	}
	return roles, moves, n.edges[i].child
}

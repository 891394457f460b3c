package mcts

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/anygame-ggp/anygame/agent"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/random"
	"github.com/anygame-ggp/anygame/internal/testgame"
	"github.com/anygame-ggp/anygame/match"
)

func withPlayouts(n int) Agent {
	a := Default()
	a.Playouts = n
	return a
}

// variant switches the guide and merging by the two low bits of i.
func variant(a Agent, i uint64) Agent {
	a.Guide, a.Merge = i&1 != 0, i&2 != 0
	if a.Guide {
		a.Leaves, a.Each = DefaultLeaves, 1 // or few leaves would use up the playouts
	}
	return a
}

func join(tb testing.TB, a Agent, g game.Game, r game.Role, seed uint64) *player {
	tb.Helper()
	p, err := a.Join(tb.Context(), agent.Seat{Game: g, Role: r, Seed: seed})
	if err != nil {
		tb.Fatal(err)
	}
	return p.(*player)
}

// choose asks for a move in s, which the joint moves since the last call led to.
func (p *player) choose(tb testing.TB, s game.State, since ...[]game.Move) game.Move {
	tb.Helper()
	turn := agent.Turn{State: s}
	for _, m := range s.AppendMoves(nil, p.tree.role) {
		turn.Legal = append(turn.Legal, agent.Action{Move: m})
	}
	for _, joint := range since {
		turn.Seen = append(turn.Seen, agent.Observation{Joint: joint})
	}
	choice, err := p.Choose(tb.Context(), turn)
	if err != nil {
		tb.Fatal(err)
	}
	return choice.Move
}

func (p *player) rootNode() *node { return p.tree.pool.node(p.tree.root) }

func (p *player) eachNode(f func(*node)) {
	met := map[nodeID]bool{noNode: true}
	for open := []nodeID{p.tree.root}; len(open) > 0; {
		n := p.tree.pool.node(popLast(&open))
		f(n)
		for _, e := range n.edges {
			if !met[e.child] {
				open, met[e.child] = append(open, e.child), true
			}
		}
	}
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("plays many matches on one thread")
	}
}

func TestNeverLosesTicTacToe(t *testing.T) {
	skipIfShort(t)
	a := withPlayouts(3000)
	for _, other := range []agent.Agent{random.Agent{}, a} {
		series, err := match.PlaySeries(t.Context(), &testgame.Wide{Game: testgame.TicTacToe()}, []agent.Agent{a, other}, &match.SeriesOptions{Matches: 40})
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range series.Matches {
			if m.Scores[slices.Index(m.Seats, 0)] == 0 || m.Faults != nil {
				t.Errorf("against %T, in seats %v: %v, faults %v", other, m.Seats, m.Steps, m.Faults)
			}
		}
	}
}

func TestSmallBudgetsLoseLittleToBatching(t *testing.T) {
	skipIfShort(t)
	for _, playouts := range []int{100, 1000} {
		batched, plain := withPlayouts(playouts), withPlayouts(playouts)
		plain.Batch = false
		g := &testgame.Wide{Game: testgame.Sums(2, 4, 12, false)}
		series, err := match.PlaySeries(t.Context(), g, []agent.Agent{batched, plain}, &match.SeriesOptions{Matches: 20_000 / playouts})
		if err != nil {
			t.Fatal(err)
		}
		if s := series.Scores; s[0].Mean < s[1].Mean-2 || g.Leaves.Load() < 2*g.Runs.Load() {
			t.Errorf("%d playouts: scores %v, with %d leaves in %d batches", playouts, s, g.Leaves.Load(), g.Runs.Load())
		}
	}
}

func TestTheTreeIsKept(t *testing.T) {
	for _, atOnce := range []bool{false, true} {
		g := testgame.Sums(2, 2, 30, atOnce)
		p, s := join(t, withPlayouts(2000), g, 0, 1), g.NewState()
		p.choose(t, s)
		steps := [][]game.Move{{1, 1}, {1, 1}}
		s.Play(steps[0])
		s.Play(steps[1])
		p.choose(t, s, steps...)
		if visits := p.rootNode().visits; visits < 2100 {
			t.Errorf("at once %t: the root has %d visits", atOnce, visits)
		}

		s.Play(steps[0])
		s.Play(steps[1])
		p.choose(t, s) // without word of the steps
		if root := p.rootNode(); root.visits != 2000 || root.state.Hash() != s.Hash() {
			t.Errorf("at once %t: a stale root with %d visits was used", atOnce, root.visits)
		}
	}
}

func TestAFullTreeKeepsSearching(t *testing.T) {
	for _, g := range []game.Game{testgame.Sums(2, 5, 12, false), testgame.Sums(2, 5, 12, true)} {
		for _, threads := range []int{1, 3} {
			a := withPlayouts(20_000)
			a.Memory, a.Threads = 128<<10, threads
			p, s := join(t, a, &testgame.Wide{Game: g}, 0, 1), g.NewState()
			var since [][]game.Move
			for turn := 0; turn < 3; turn++ {
				move := p.choose(t, s, since...)
				pool, root, held := p.tree.pool, p.rootNode(), int64(0)
				p.eachNode(func(n *node) { held += n.charged })
				if used := pool.used.Load(); !pool.full() || used > a.Memory*5/4 || held > used || held < a.Memory*2/5 {
					t.Errorf("%d bytes are used, %d by the tree, of %d", used, held, a.Memory)
				}
				if root.visits < 20_000 || move < 3 {
					t.Errorf("chose %d after %d visits", move, root.visits)
				}
				since = [][]game.Move{{4, 4}, {0, 0}}
				s.Play(since[0])
				s.Play(since[1])
			}
		}
	}
}

func TestHugeJointSpacesAreNotListed(t *testing.T) {
	g := testgame.Sums(6, 101, 1, true)
	p := join(t, withPlayouts(40_000), &testgame.Wide{Game: g}, 2, 1)
	if move := p.choose(t, g.NewState()); move < 90 || len(p.rootNode().edges) != maxJointEdges || p.rootNode().solved() {
		t.Errorf("chose %d of 0 to 100, with %d edges", move, len(p.rootNode().edges))
	}
}

func TestSimultaneousPlayIsMixed(t *testing.T) {
	win, lose := testgame.End(100, 0), testgame.End(0, 100)
	// Matching pennies, with a third move that always loses.
	g, _ := testgame.Tree(testgame.Roles(2, false), &testgame.Node{Choices: []int{3, 2}, Next: []*testgame.Node{win, lose, lose, win, lose, lose}})
	var chosen [3]int
	for seed := range uint64(60) {
		chosen[join(t, withPlayouts(1000), g, 0, seed).choose(t, g.NewState())]++
	}
	if chosen[0] < 15 || chosen[1] < 15 || chosen[2] > 0 {
		t.Errorf("the moves were chosen %v times", chosen)
	}
}

func TestLanesMayArriveInTheMiddleOfAMatch(t *testing.T) {
	g := &testgame.Wide{Game: testgame.Sums(1, 3, 12, true)}
	g.Compiling.Store(true)
	opts := &match.Options{OnStep: func(match.Step, game.State) { g.Compiling.Store(false) }}
	record, err := match.Play(t.Context(), g, []agent.Agent{withPlayouts(2000)}, opts)
	if err != nil || record.Faults != nil || record.Scores[0] < 90 || g.Leaves.Load() < 4*g.Runs.Load() {
		t.Errorf("%v, record %+v, %d leaves in %d batches", err, record, g.Leaves.Load(), g.Runs.Load())
	}
}

func TestABatchCutShortLeavesNoTrace(t *testing.T) {
	for i := range uint64(8) {
		atOnce := i&4 != 0
		ctx, cancel := context.WithCancel(t.Context())
		steps := 0
		g := testgame.Hooked(testgame.Sums(2, 3, 20, atOnce), func() {
			if steps++; steps == 20_000 {
				cancel()
			}
		})
		p := join(t, variant(withPlayouts(math.MaxInt32), i), &testgame.Wide{Game: g}, 0, 1)
		if _, err := p.Choose(ctx, agent.Turn{State: g.NewState(), Legal: make([]agent.Action, 3)}); err != nil {
			t.Fatal(err)
		}
		p.limits.Playouts = 1
		p.choose(t, g.NewState()) // waits for the first search to end
		p.eachNode(func(n *node) {
			edges, visits := n.edges, uint32(0)
			if !n.valued() {
				edges = n.joint.chooserOf(1).arms
			}
			for _, e := range edges {
				if visits += e.visits; e.pending != 0 {
					t.Fatalf("an edge has %d pending visits", e.pending)
				}
			}
			if visits != n.visits {
				t.Fatalf("a node has %d visits and its edges %d", n.visits, visits)
			}
		})
		cancel()
	}
}

func TestRootLog(t *testing.T) {
	for n := uint32(1); n < 1<<30; n += n/3 + 1 {
		if got := float64(rootLog(n)); math.Abs(got*got-math.Log(float64(n))) > 0.06 {
			t.Errorf("rootLog(%d) = %v", n, got)
		}
	}
}

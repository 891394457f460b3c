package mcts

import (
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/anygame-ggp/anygame/agent"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/judge"
	"github.com/anygame-ggp/anygame/internal/agents/search"
)

// tieBreakPlayouts is how many playouts each of several equally good proven moves gets.
const tieBreakPlayouts = 256

// tree is one player's search, from move to move.
type tree struct {
	settings Agent
	game     game.Game
	info     game.Info
	role     game.Role
	workers  []*worker
	task     *judge.Task
	moveTime time.Duration
	method   judge.Method // of the values in the tree

	pool  *pool
	root  nodeID
	steps int // the length of the play that leads to the root

	playouts atomic.Int64 // of the present search
}

// oneAtATime hides the faster playouts of a game.
type oneAtATime struct{ game.Game }

func newTree(settings Agent, s agent.Seat, task *judge.Task) *tree {
	t := &tree{settings: settings, game: s.Game, info: s.Game.Info(), role: s.Role, task: task, moveTime: search.MoveTime(s.MoveTime, settings.Time)}
	if !settings.Batch {
		t.settings.Leaves, t.settings.Each = 1, 1
	}
	for i := range settings.Threads {
		t.workers = append(t.workers, newWorker(t, s.Seed, i))
	}
	t.reset()
	return t
}

// reset forgets all nodes and states, and takes up the engine and the judge that are ready.
func (t *tree) reset() {
	t.info, t.method = t.game.Info(), t.task.Method(t.moveTime)
	t.pool, t.root = newPool(t.game, t.settings.Memory, t.settings.Merge), noNode
	played := t.task.Judged(t.game, t.method)
	if !t.settings.Batch && t.method == judge.Random {
		played = oneAtATime{t.game}
	}
	for _, w := range t.workers {
		w.reset(played)
	}
}

// think searches from s, the state after history, and proposes a move.
func (t *tree) think(b *search.Budget, history [][]game.Move, s game.State) error {
	// The states of an engine that has been replaced are slower and larger, and the values
	// of two judges do not mix.
	if t.pool == nil || t.game.Info().Engine != t.info.Engine || t.task.Method(t.moveTime) != t.method {
		t.reset()
	}
	intact := false
	defer func() {
		if !intact {
			t.pool = nil // a panic may have left visits half counted
		}
	}()
	root, err := t.moveRoot(history, s)
	if err != nil {
		return err
	}
	t.playouts.Store(0)
	t.workers[0].progress = progress{began: time.Now(), listen: search.Listener(b.Context())}
	if err := t.runWorkers(b, root); err != nil {
		return err
	}
	intact = true
	if b.Pondering() {
		return nil
	}

	first := t.workers[0]
	if root.isMatrix() {
		b.Propose(root.joint.drawnMove(t.role, first.rng)) // settling may take too long
		root.settle(t.moveTime)
		b.Propose(root.joint.drawnMove(t.role, first.rng))
		first.report(b, root, true)
		return nil
	}
	first.report(b, root, true)
	if root.joint != nil {
		b.Propose(root.joint.mixedMove(t.role, first.rng))
		return nil
	}
	b.Propose(root.bestMove(t.role))
	if ties := root.provenTies(); len(ties) > 1 {
		sampler := search.Sampler{Game: t.game, Role: t.role, Playouts: first.playouts, Rand: first.rng}
		return sampler.Compare(b, s, ties, int64(tieBreakPlayouts*len(ties)))
	}
	return nil
}

// moveRoot keeps the part of the tree below the steps made since the last search.
func (t *tree) moveRoot(history [][]game.Move, s game.State) (*node, error) {
	for _, joint := range history[t.steps:] {
		if t.root == noNode {
			break
		}
		old := t.root
		t.root = t.pool.node(old).detach(joint)
		t.pool.drop(old)
	}
	t.steps = len(history)
	if t.root != noNode && t.pool.node(t.root).state.Hash() != s.Hash() {
		t.pool.drop(t.root) // the caller did not tell of every step
		t.root = noNode
	}
	if t.root == noNode {
		w := t.workers[0]
		if !w.loadMoves(s) {
			return nil, errors.New("no role is to move in the state given")
		}
		t.root = t.pool.takeAnyway(&w.spare)
		root := t.pool.node(t.root)
		root.origin = origin{steps: int32(t.steps), unjudged: true}
		for r := range root.own {
			root.own[r] = unknownMean
		}
		w.build(root, s)
		t.pool.hold(t.root)
	}
	return t.pool.node(t.root), nil
}

func (t *tree) runWorkers(b *search.Budget, root *node) error {
	errs := make([]error, len(t.workers))
	work := func(i int) {
		if errs[i] = search.Guard(func() error { return t.workers[i].run(b, root) }); errs[i] != nil {
			b.Halt()
		}
	}
	var others sync.WaitGroup
	for i := 1; i < len(t.workers); i++ {
		others.Go(func() { work(i) })
	}
	work(0)
	others.Wait()
	return errors.Join(errs...)
}

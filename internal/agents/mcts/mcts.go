// Package mcts is Monte Carlo tree search with UCT, for any number of players.
//
// Each player picks the move with the highest mean + c·√(ln N / n) of its own score,
// scaled to 0..1. Players who move at once keep separate statistics, and chance is
// drawn by weight. Values that are certain are backed up as proofs.
//
// The tree is walked by whole batches: a node shares out the visits that reach it,
// counting those under way as partial losses, and the leaves are then played out
// together. So a node is read, locked and updated once a batch, not once a leaf,
// which is also what lets threads share one tree.
//
// A guided search is for leaves with little noise, such as the mean of many playouts. It
// tries moves in the order of a learned history and only while they may matter, scales
// exploration by the errors of that history, and values a node by its better moves. Where
// players move at once and have few joint moves, it plays the matrix of their values.
//
// The part of the tree below the moves made is kept, and the rest is recycled a few
// nodes at a time. When memory is full the search goes on without new nodes. The agent
// needs the whole state. An [Agent] is safe to share.
package mcts

import (
	"context"
	"math/rand/v2"

	"github.com/anygame-ggp/anygame/agent"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/judge"
	"github.com/anygame-ggp/anygame/internal/agents/search"
	"github.com/anygame-ggp/anygame/internal/clock"
	"github.com/anygame-ggp/anygame/internal/memory"
)

// DefaultLeaves is the size of a batch on an engine with lanes, under a time budget.
const DefaultLeaves = 32

// Agent is the search with its settings. Start from [Default].
type Agent struct {
	search.Limits
	// Exploration is c, for leaves of one playout.
	Exploration float64
	// VirtualLoss is how much of a loss a visit under way counts as, from 0 to 1.
	VirtualLoss float64
	// Leaves bounds a batch, and Each is the number of playouts from a leaf. Zero
	// suits them to the engine and the budget.
	Leaves, Each int
	// Batch is false for one leaf and one playout at a time, by stepping states.
	Batch   bool
	Threads int
	// Memory bounds the tree of each player, in bytes.
	Memory int64
	// Guide widens nodes by a learned history and values them by their best moves.
	Guide bool
	// Merge shares the nodes of equal states.
	Merge bool
	// Judge values the leaves. It is nil for random playouts.
	Judge *judge.Judge
}

// Default returns the agent with its default settings, which is plain UCT.
func Default() Agent {
	return Agent{Exploration: 0.5, VirtualLoss: 0.25, Batch: true, Threads: 1, Memory: memory.Budget(256 << 20)}
}

// Accept implements [agent.Selective].
func (Agent) Accept(g game.Game) error { return search.NeedState("mcts", g) }

// Join implements [agent.Agent].
func (a Agent) Join(ctx context.Context, s agent.Seat) (agent.Player, error) {
	if err := a.Accept(s.Game); err != nil {
		return nil, err
	}
	task := a.Judge.Prepare(s.Game)
	waiting, cancel := clock.Share(ctx, 0.5)
	defer cancel()
	task.Wait(waiting)
	return &player{rng: rand.New(rand.NewPCG(s.Seed, 0)), limits: a.Limits, tree: newTree(a, s, task)}, nil
}

type player struct {
	rng     *rand.Rand
	limits  search.Limits
	thinker search.Thinker
	tree    *tree // belongs to the running search

	// history is every joint move so far. The tree takes what it has not seen, so
	// nothing is lost in a turn without a search.
	history [][]game.Move
}

func (p *player) note(steps []agent.Observation) {
	for _, seen := range steps {
		p.history = append(p.history, seen.Joint)
	}
}

// Ponder implements [agent.Ponderer]. A budget in playouts is for the whole move, so
// a player with one does not ponder.
func (p *player) Ponder(ctx context.Context, t agent.Turn) error {
	p.note(t.Seen)
	if p.limits.Playouts > 0 {
		return nil
	}
	tree, history := p.tree, p.history
	return p.thinker.Ponder(ctx, func(b *search.Budget) error { return tree.think(b, history, t.State) })
}

func (p *player) Choose(ctx context.Context, t agent.Turn) (agent.Choice, error) {
	p.note(t.Seen)
	if choice, ok := search.Forced(t); ok {
		return choice, nil
	}
	tree, history := p.tree, p.history
	move, err := p.thinker.Think(ctx, p.limits, t.Legal[p.rng.IntN(len(t.Legal))].Move, func(b *search.Budget) error {
		return tree.think(b, history, t.State)
	})
	return agent.Choice{Move: move}, err
}

func (p *player) Finish(context.Context, agent.Result) error {
	p.tree, p.history = nil, nil
	return nil
}

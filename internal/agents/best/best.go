// Package best picks among the other agents from what a game is.
//
// A game that hides information is played by the equilibrium of CFR+ if that is found
// within the start clock, and else by ismcts. Any other is played by decompose if it
// splits, by the solver if that proves its value within the start clock, and else by a
// guided mcts whose judge is picked by self-play. The search also stands by for every move
// that a solution does not settle. A game of one role without chance goes to package puzzle.
//
// An [Agent] is safe to share. It remembers what it found for the last game, so a series
// pays for one attempt.
package best

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/anygame-ggp/anygame/agent"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/decompose"
	"github.com/anygame-ggp/anygame/internal/agents/ismcts"
	"github.com/anygame-ggp/anygame/internal/agents/judge"
	"github.com/anygame-ggp/anygame/internal/agents/mcts"
	"github.com/anygame-ggp/anygame/internal/agents/puzzle"
	"github.com/anygame-ggp/anygame/internal/agents/search"
	"github.com/anygame-ggp/anygame/internal/clock"
	"github.com/anygame-ggp/anygame/internal/memory"
	"github.com/anygame-ggp/anygame/internal/solve/cfr"
	parts "github.com/anygame-ggp/anygame/internal/solve/decompose"
)

const (
	solverMemory = 256 << 20
	// movesOfSolving bounds the solving before a match, in times for a move. A proof
	// that takes much longer could not be made again in play.
	movesOfSolving = 4
	// studyTime stands in for a start clock where there is none.
	studyTime = 10 * time.Second
)

// Settings are passed on to the searches.
type Settings struct {
	search.Limits
	Threads int
	// Memory bounds the search of each player, in bytes, and each solver beside it.
	Memory int64
}

// Default returns the default settings.
func Default() Settings { return Settings{Threads: 1, Memory: memory.Budget(1536 << 20)} }

// Agent picks a way to play for each game. Make one with [New].
type Agent struct {
	Settings
	puzzles puzzle.Agent
	judge   *judge.Judge
	// last holds what is known of the last game, and is empty while a seat studies one.
	last chan *study
}

// New returns an agent with the given settings.
func New(s Settings) *Agent {
	a := &Agent{Settings: s, judge: judge.New(judge.Auto), last: make(chan *study, 1)}
	a.puzzles.Time = s.Time
	a.last <- &study{}
	return a
}

// study is what was found out about a game on one engine. It does not change.
type study struct {
	game     game.Game
	engine   string
	strategy *cfr.Result
	splits   bool
	proof    *proof
	// searcher is nil unless the study has chosen one.
	searcher agent.Agent
}

// Join implements [agent.Agent].
func (a *Agent) Join(ctx context.Context, s agent.Seat) (agent.Player, error) {
	if a.Playouts == 0 && puzzle.Fits(s.Game.Info()) {
		return a.puzzles.Join(ctx, s)
	}
	var inner agent.Player
	var err error
	if s.Game.Info().Hidden { // the study may use up the clock, which a belief needs
		if inner, err = a.believer().Join(ctx, s); err != nil {
			return nil, err
		}
	}
	found := a.prepare(ctx, s)
	if inner == nil {
		if inner, err = cmp.Or[agent.Agent](found.searcher, a.searcher()).Join(ctx, s); err != nil {
			return nil, err
		}
	}
	p, rng := &player{inner: inner}, rand.New(rand.NewPCG(s.Seed, 0xbe57))
	switch {
	case found.splits:
		p.expert, err = newSplitter(ctx, s, min(a.Memory, decompose.DefaultMemory))
	case found.strategy != nil:
		p.expert = &strategist{follower: found.strategy.Follow(s.Role), rng: rng}
	case found.proof != nil:
		p.expert = &prover{proof: found.proof, seat: s, limit: a.Time, rng: rng, met: map[uint64]bool{}}
	}
	return p, err
}

// treeMemory leaves room for the collector, which lets the heap double.
func (a *Agent) treeMemory() int64 { return a.Memory / 2 }

func (a *Agent) believer() agent.Agent {
	inner := ismcts.Default()
	inner.Limits, inner.Threads, inner.Memory = a.Limits, a.Threads, a.treeMemory()
	return inner
}

func (a *Agent) searcher() mcts.Agent {
	inner := mcts.Default()
	inner.Limits, inner.Threads, inner.Memory = a.Limits, a.Threads, a.treeMemory()
	// A guided search spends many playouts on each leaf.
	const fewestPlayouts = 4000
	inner.Guide, inner.Merge = a.Playouts == 0 || a.Playouts >= fewestPlayouts, true
	if a.Playouts == 0 { // the clock decides when a judge is ready, and counted matches must repeat
		inner.Judge = a.judge
	}
	return inner
}

// prepare returns on time, even if a solver is stuck in a slow step of the rules.
func (a *Agent) prepare(ctx context.Context, s agent.Seat) *study {
	var limits search.Limits
	_, clocked := ctx.Deadline()
	switch {
	case s.Game.Info().Hidden:
		limits.Playouts = 1 // lifts the default time, as CFR+ counts its own effort
	case a.Playouts > 0:
		return &study{} // what the solvers prove depends on the clock, and matches must repeat
	case !clocked:
		limits.Time = studyTime
	}
	var found atomic.Pointer[study]
	found.Store(&study{})
	// A solver that fails leaves the game to the search.
	_, _ = new(search.Thinker).Think(ctx, limits, 0, func(b *search.Budget) error {
		found.Store(a.recall(b.Context(), s, clocked))
		return nil
	})
	return found.Load()
}

// recall studies the game, unless it is the last one.
func (a *Agent) recall(ctx context.Context, s agent.Seat, clocked bool) *study {
	whole := timeLeft(ctx, 0)
	var last *study
	select {
	case last = <-a.last:
	case <-ctx.Done():
		return &study{}
	}
	defer func() { a.last <- last }()
	if search.SameGame(s.Game, last.game) && last.engine == s.Game.Info().Engine {
		return last
	}
	rushed := timeLeft(ctx, 0) < whole/2 // by the wait for a match of another game
	found := a.examine(ctx, s, clocked)
	if !rushed && !errors.Is(ctx.Err(), context.Canceled) { // neither says anything of the game
		last = found
	}
	return found
}

func (a *Agent) examine(ctx context.Context, s agent.Seat, clocked bool) *study {
	info := s.Game.Info()
	found := &study{game: s.Game, engine: info.Engine}
	if info.Hidden {
		found.strategy = findStrategy(ctx, s.Game)
		return found
	}
	splitting, cancel := clock.Share(ctx, 0.4)
	defer cancel()
	if model, _ := parts.Prepare(splitting, s.Game, s.Game.NewState(), min(a.Memory, decompose.DefaultMemory)); model != nil {
		found.splits = true
		return found
	}
	solving, cancel := clock.Share(ctx, 0.4)
	defer cancel()
	whole := search.MoveTime(s.MoveTime, a.Time)
	if found.proof = findProof(solving, s.Game, movesOfSolving*whole, min(a.Memory, solverMemory)); found.proof != nil {
		// The search only sets traps, for which random playouts are the right model.
		plain := a.searcher()
		plain.Guide, plain.Judge = false, nil
		found.searcher = plain
		return found
	}
	tuning, cancel := clock.Share(ctx, 0.95) // the result must be in before ctx ends
	defer cancel()
	found.searcher = tune(tuning, s, a.searcher(), whole, clocked)
	return found
}

// timeLeft returns a positive time if ctx has a deadline, and else the other one.
func timeLeft(ctx context.Context, otherwise time.Duration) time.Duration {
	if deadline, clocked := ctx.Deadline(); clocked {
		return max(time.Until(deadline), 1)
	}
	return otherwise
}

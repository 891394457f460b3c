package best

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/anygame-ggp/anygame/agent"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/search"
	"github.com/anygame-ggp/anygame/internal/analysis"
	"github.com/anygame-ggp/anygame/internal/draw"
	"github.com/anygame-ggp/anygame/internal/joint"
	"github.com/anygame-ggp/anygame/internal/solve"
)

// proof is the solution of a game from its first state.
type proof struct {
	game    game.Game
	options solve.Options
	first   *solve.Result
}

// findProof returns nil unless the game is solved within the limit. The analysis of the
// rules has as long again, and serves every later search.
func findProof(ctx context.Context, g game.Game, limit time.Duration, memory int64) *proof {
	analysing, stop := context.WithTimeout(ctx, min(limit, timeLeft(ctx, 3*limit)/3))
	defer stop()
	p := &proof{game: g, options: solve.Options{Memory: memory, NoAnalysis: true, Structure: analysis.StructureOf(analysing, g)}}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if p.first = p.prove(ctx, g.NewState()); p.first == nil {
		return nil
	}
	return p
}

// prove returns nil unless the result is proven.
func (p *proof) prove(ctx context.Context, s game.State) *solve.Result {
	r, err := solve.Search(ctx, p.game, s, p.options)
	if err != nil || !r.Proven {
		return nil
	}
	return r
}

// prover plays a game that was solved, by solving each state again.
type prover struct {
	*proof
	seat    agent.Seat
	limit   time.Duration
	rng     *rand.Rand
	thinker search.Thinker

	steps int
	met   map[uint64]bool // the hashes of the states in which it has chosen
}

func (p *prover) observe(agent.Observation) { p.steps++ }

// choose gives the solver two fifths of the time. Where no win is forced, the search then
// picks, as it sets traps and a solver does not, and the solver checks that nothing is lost.
func (p *prover) choose(ctx context.Context, t agent.Turn, searchMove searchFunc) (game.Move, error) {
	role, info := p.seat.Role, p.seat.Game.Info()
	// Moves that each keep a win may go round in a circle.
	again := p.met[t.State.Hash()]
	p.met[t.State.Hash()] = true

	whole := search.MoveTime(timeLeft(ctx, 0), p.limit)
	ctx, cancel := context.WithTimeout(ctx, whole)
	defer cancel()

	r := p.first
	if p.steps > 0 {
		r = p.solve(ctx, t.State, nil, whole*2/5)
	}
	if r == nil || len(r.Moves[role]) == 0 {
		return searchMove(ctx)
	}
	proven, legal := p.draw(r.Moves[role]), joint.New(len(info.Roles))
	legal.Load(t.State)
	if listen := search.Listener(ctx); listen != nil {
		listen(search.Report{
			Method: "solver", Value: r.Values[role], Proven: true, Line: []string{t.State.MoveText(role, proven)},
			Moves: []search.Opinion{{Move: proven, Value: r.Values[role], Proven: true, Share: 1}},
		})
	}
	if count, _ := legal.Count(); count != uint64(len(t.Legal)) || !again && (len(info.Players()) == 1 || r.Values[role] == info.MaxScore) {
		return proven, nil
	}

	before := p.copy(t.State) // the search may keep or change the turn's state
	searching, stop := context.WithTimeout(ctx, whole*2/5)
	defer stop()
	tried, err := searchMove(searching)
	if err != nil || tried == proven {
		return proven, err
	}
	legal.Joint[role] = tried
	if after := p.solve(ctx, before, legal.Joint, whole); after == nil || after.Values[role] < r.Values[role]-1e-9*(info.MaxScore-info.MinScore) {
		return proven, nil
	}
	return tried, nil
}

// solve returns the proven result for s, or for the state after joint, or nil.
func (p *prover) solve(ctx context.Context, s game.State, joint []game.Move, limit time.Duration) *solve.Result {
	var found atomic.Pointer[solve.Result]
	s = p.copy(s)
	// A solver that fails has proven nothing.
	_, _ = p.thinker.Think(ctx, search.Limits{Time: max(limit, 1)}, 0, func(b *search.Budget) error {
		if joint != nil {
			s.Play(joint)
		}
		found.Store(p.prove(b.Context(), s))
		return nil
	})
	return found.Load()
}

func (p *prover) copy(s game.State) game.State {
	c := p.seat.Game.NewState()
	c.CopyFrom(s)
	return c
}

func (p *prover) draw(moves []solve.Weighted) game.Move {
	weights := make([]float64, len(moves))
	for i, m := range moves {
		weights[i] = m.Weight
	}
	return moves[draw.ByWeight(p.rng, weights)].Move
}

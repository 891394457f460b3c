// Package cfr solves small games of hidden information by CFR+ (Tammelin, 2014).
//
// The whole game tree is walked once and kept in sequence form: each player's
// information sets, and a sparse matrix of scores weighted by chance. An information
// set is all that a seat has been told: its own moves, its percepts and its legal
// moves. The players then take turns at regret matching with regrets floored at zero,
// and their strategies are averaged with linear weights. Exact best responses to the
// averages bound the value. For one player, the best response is the solution.
//
// It takes one player, or two whose scores have a constant sum, with any chance and
// simultaneous steps. Nothing is random, and a [Result] is safe to share.
package cfr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/memory"
	"github.com/anygame-ggp/anygame/internal/solve"
)

const (
	// Tolerance is the gap between the bounds, as a share of the score range, at which
	// a value counts as proven.
	Tolerance = 1e-5
	// MaxHistories is the size of the largest game tree that is walked.
	MaxHistories = 20_000_000
)

// The reasons to refuse a game. Errors wrap them.
var (
	ErrPlayers        = errors.New("CFR+ solves games of one or two players")
	ErrNotConstantSum = errors.New("CFR+ needs two scores that always have the same sum")
	ErrTooLarge       = errors.New("the game is too large for CFR+")
)

// Result is a strategy for each player, and what is known of the value.
// Nodes counts the histories in the game tree.
type Result struct {
	solve.Result
	// Exploitability is what a best response gains against the strategies, in points,
	// as a mean over the players. Without a strategy it is the whole score range.
	Exploitability float64
	Iterations     int
	// Strategy has every information set with a choice, by role and then in the order
	// met. It is empty if time ran out before the tree was walked.
	Strategy []InfoSet

	form *form // nil without a strategy
}

// InfoSet is a situation that a player can tell from all others, and what to do in it.
type InfoSet struct {
	Role game.Role `json:"-"`
	// History lists the role's choices and percepts so far, with "; " between steps.
	History string `json:"seen"`
	// Seen is History for people. Long steps keep only what could have been otherwise.
	Seen  string   `json:"-"`
	Moves []Option `json:"mix"`
}

// Option is a move of a strategy.
type Option struct {
	Move   game.Move `json:"-"`
	Text   string    `json:"move"`
	Weight float64   `json:"probability"`
}

// Effort bounds a solution by counts, so that it does not depend on the machine.
type Effort struct {
	// Histories bounds the tree. Zero means [MaxHistories].
	Histories int64
	// Work bounds the iterations times the size of the sequence form. Zero means no bound.
	Work int64
}

// Solve iterates until the value is proven to within [Tolerance] or ctx ends. The end
// of ctx is no error: the result then has wider bounds.
func Solve(ctx context.Context, g game.Game, opts solve.Options) (*Result, error) {
	return SolveWithin(ctx, g, opts, Effort{})
}

// SolveWithin is [Solve] with further bounds.
func SolveWithin(ctx context.Context, g game.Game, opts solve.Options, effort Effort) (*Result, error) {
	info := g.Info()
	if n := len(info.Players()); n < 1 || n > 2 {
		return nil, fmt.Errorf("%w, and %s has %d", ErrPlayers, info.Name, n)
	}
	w := newWalker(ctx, g, opts.Progress)
	w.mostHistories = cmp.Or(effort.Histories, MaxHistories)
	w.mostBytes = memory.Budget(cmp.Or(opts.Memory, solve.DefaultMemory))
	err := w.walk()
	r := unsolved(info, w.histories)
	switch {
	case err != nil && errors.Is(err, ctx.Err()):
		return r, nil
	case err != nil:
		return nil, err
	}

	t := newTrainer(w.form)
	var v verdict
	if len(info.Players()) == 1 {
		v, r.Method = t.respond(), "best response over information sets; expected score"
	} else {
		v = t.train(ctx, widestGap(info), effort.Work)
	}
	r.form, r.Iterations = w.form, t.iterations
	r.setValues(info, v)
	r.setStrategy(g, t)
	return r, nil
}

// widestGap is the gap at which a value is proven. Where the rules allow one score only,
// any gap is rounding.
func widestGap(info game.Info) float64 { return Tolerance * cmp.Or(info.MaxScore-info.MinScore, 1) }

// unsolved is the result that claims nothing.
func unsolved(info game.Info, histories int64) *Result {
	r := &Result{Exploitability: info.MaxScore - info.MinScore}
	r.Method, r.Nodes = "CFR+; expected scores at a Nash equilibrium", histories
	r.Moves = make([][]solve.Weighted, len(info.Roles))
	r.Lower = slices.Repeat([]float64{info.MinScore}, len(info.Roles))
	r.Upper, r.Values = slices.Clone(r.Lower), slices.Clone(r.Lower)
	for _, role := range info.Players() {
		r.Upper[role], r.Values[role] = info.MaxScore, (info.MinScore+info.MaxScore)/2
	}
	return r
}

func (r *Result) setValues(info game.Info, v verdict) {
	players := info.Players()
	r.Proven = v.gap() <= widestGap(info)
	r.Exploitability = v.gap() / 2
	r.Lower[players[0]], r.Values[players[0]], r.Upper[players[0]] = v.lower, v.value, v.upper
	if sum := r.form.sum; len(players) == 2 {
		r.Lower[players[1]], r.Values[players[1]], r.Upper[players[1]] = sum-v.upper, sum-v.value, sum-v.lower
	}
}

func (r *Result) setStrategy(g game.Game, t *trainer) {
	first := g.NewState()
	for p, role := range g.Info().Players() {
		side, policy := &r.form.sides[p], t.sides[p].averagePolicy()
		for s := range side.options {
			side.options[s].Weight = policy[s]
		}
		for _, set := range side.sets {
			r.Strategy = append(r.Strategy, InfoSet{Role: role, History: set.seen, Moves: side.options[set.first:set.end:set.end]})
		}
		abridge(r.Strategy[len(r.Strategy)-len(side.sets):])
		legal := first.AppendMoves(nil, role)
		if len(legal) == 1 {
			r.Moves[role] = []solve.Weighted{{Move: legal[0], Weight: 1}}
		}
		for _, o := range r.Follow(role).Decide(legal) {
			if o.Weight > 0 {
				r.Moves[role] = append(r.Moves[role], solve.Weighted{Move: o.Move, Weight: o.Weight})
			}
		}
	}
}

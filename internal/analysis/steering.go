package analysis

import (
	"context"

	"github.com/anygame-ggp/anygame/game"
)

// Steering says how playouts are to differ from uniformly random ones.
type Steering struct {
	// Endings takes a move that wins at once, and avoids one that loses at once.
	Endings bool
	// Blunders also avoids a move after which a rival can win at once.
	Blunders bool
	// Tastes prefers the moves that have won, before the match and of late.
	Tastes bool
}

// Steerable is a game whose playouts in lanes can be steered.
type Steerable interface {
	// Steer waits for the compiler, and returns a maker of runners. That is nil if the game
	// has no lanes, or is too large. It takes up to some seconds the first time.
	Steer(ctx context.Context, s Steering) (newRunner func(seed uint64) game.Runner, err error)
}

// Stoppable is a runner whose playouts can stop early, and be scored by the facts that then hold.
type Stoppable interface {
	game.Runner
	// FactWords returns the name and the arguments of each fact that a stopped playout shows.
	FactWords() [][]string
	// AppendFacts appends the places of those that hold in s, which is not over. It reports
	// false if playouts never stop at that point of a round.
	AppendFacts(dst []int32, s game.State) ([]int32, bool)
	// StopAfter makes playouts stop at the end of the round in which they pass that many steps.
	// Half of the lanes keep their tastes, or none. In a batch with more playouts than lanes,
	// the steps count from the start of the last ones.
	StopAfter(steps int, tastes bool, worth Worth)
}

// Worth turns facts into scores.
type Worth struct {
	// Weights has one or more columns, each with a weight for every fact.
	Weights [][]float32
	// AppendScores appends a score for each role, given the sum of each column over the facts that hold.
	AppendScores func(dst, totals []float64) []float64
}

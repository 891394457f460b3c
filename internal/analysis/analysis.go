// Package analysis names the optional abilities of a game that tools ask for with a
// type assertion. A tool must work without them, if less helpfully.
//
// The languages implement these interfaces; this package imports none of them.
// What can be inferred from play alone, such as a board, is in the packages below.
package analysis

import (
	"context"

	"github.com/anygame-ggp/anygame/game"
)

// Locator is a game that can point at its rules. Where no rule fits, a method gives
// the nearest place to add one, or the file alone.
type Locator interface {
	// MovesPos is the first rule that gives r a move.
	MovesPos(r game.Role) game.Pos
	// MovePos is a rule that may give r the move with that text.
	MovePos(r game.Role, move string) game.Pos
	// ScoresPos is the first rule that gives r a score.
	ScoresPos(r game.Role) game.Pos
	// EndPos is the first rule that ends the game.
	EndPos() game.Pos
}

// AwaitCompiler returns when g is on the engine that it will stay on, or when ctx ends.
func AwaitCompiler(ctx context.Context, g game.Game) error {
	if staged, ok := g.(interface{ AwaitCompiler(context.Context) error }); ok {
		return staged.AwaitCompiler(ctx)
	}
	return nil
}

// Repeater is a game whose language lets a play return to an earlier state.
type Repeater interface{ AllowsRepetition() }

// Inspectable is a game whose language has more to say about a state than its fault.
type Inspectable interface {
	// NewInspector returns nil if there is nothing to look for, and an error if it
	// cannot tell before ctx ends or within the engine's limits.
	NewInspector(ctx context.Context) (Inspector, error)
}

// Inspector looks at reachable states for things that are suspect, but do not
// spoil play. One goroutine owns it.
type Inspector interface {
	// Inspect returns the warnings about s that it has not given before.
	Inspect(s game.State) []*game.RuleError
}

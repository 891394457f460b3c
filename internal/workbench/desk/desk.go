// Package desk is what the panes of the workbench share: the rules that are open, and
// the form of a request about them.
//
// Each version of the rules gets a process of its own, which holds one [Desk]. A newer
// edit kills that process, so no work on old rules lingers and none of its memory stays.
package desk

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/anygame-ggp/anygame"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/analysis"
)

// Desk is one version of one file of rules. It is safe to share.
type Desk struct {
	// Name is the file's name, whose extension tells the language.
	Name   string
	Source []byte
	// Folder is the user's folder. No other file may be read or written.
	Folder *os.Root

	kept sync.Map // of func() (any, error), by key
}

// Keep returns what build returns, and calls it only once for each key. Keys are of a
// type of the caller's own, as for the values of a context.
func Keep[T any](d *Desk, key any, build func() (T, error)) (T, error) {
	once, _ := d.kept.LoadOrStore(key, sync.OnceValues(func() (any, error) { return build() }))
	kept, err := once.(func() (any, error))()
	value, _ := kept.(T)
	return value, err
}

type gameKey struct{}

// CompileWait is how long loading waits for the GDL compiler before it makes do with the prover.
const CompileWait = time.Second

// Game returns the loaded rules, which may still be compiling. Loading is shared, so no
// single request can cancel it.
func (d *Desk) Game(ctx context.Context) (game.Game, error) {
	return Keep(d, gameKey{}, func() (game.Game, error) {
		return anygame.Parse(context.WithoutCancel(ctx), d.Name, d.Source, &anygame.Options{Wait: CompileWait})
	})
}

// Compiled returns the same game once it is on the best engine that it will get.
func (d *Desk) Compiled(ctx context.Context) (game.Game, error) {
	g, err := d.Game(ctx)
	if err != nil {
		return g, err
	}
	return g, analysis.AwaitCompiler(ctx, g)
}

// Method answers one kind of request. Its result, and each value that it gives to
// progress on the way, go to the page as JSON. Requests run at the same time.
type Method func(ctx context.Context, d *Desk, params json.RawMessage, progress func(any)) (any, error)

// Methods has the methods of a pane by name, such as "play.view".
type Methods map[string]Method

// Typed makes a method of a function whose parameters are decoded from JSON.
func Typed[P, R any](f func(ctx context.Context, d *Desk, params P, progress func(any)) (R, error)) Method {
	return func(ctx context.Context, d *Desk, raw json.RawMessage, progress func(any)) (any, error) {
		var params P
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, fmt.Errorf("reading the request: %w", err)
		}
		return f(ctx, d, params, progress)
	}
}

package gdl

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/circuit"
	"github.com/anygame-ggp/anygame/internal/circuit/scalar"
	"github.com/anygame-ggp/anygame/internal/circuit/targets"
	"github.com/anygame-ggp/anygame/internal/lang"
	"github.com/anygame-ggp/anygame/internal/lang/gdl/logic"
	"github.com/anygame-ggp/anygame/internal/lang/gdl/prover"
	"github.com/anygame-ggp/anygame/internal/lang/gdl/syntax"
)

// Game is a GDL game on the best engine that is ready. It is safe to share.
type Game struct {
	src       []byte
	file      *syntax.File
	program   *logic.Program
	reference *prover.Game
	compiled  atomic.Pointer[compiled]
	// staged is set if the game was handed out while the compiler was still at work.
	staged bool
	// done is closed when the compiler has ended, and stop ends it and waits for that.
	done <-chan struct{}
	stop func()
}

// start compiles the game, and returns when that is done or opts.Wait has passed.
func (g *Game) start(ctx context.Context, opts Options) error {
	if g.stop = func() {}; opts.Engine == prover.Engine {
		return ctx.Err()
	}
	allowed, err := targets.For(opts.Engine)
	if err != nil {
		return err
	}
	// The compiler may outlive the call, and with it ctx.
	background, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan struct{})
	g.done = done
	var failure error
	go func() {
		defer close(done)
		defer cancel()
		var engines *compiled
		if engines, failure = g.compile(background, allowed); failure == nil {
			g.compiled.Store(engines)
		} else if opts.Engine == "auto" && background.Err() == nil {
			opts.Notify(fmt.Sprintf("%s plays on the prover, which is slow: %v", g.file.Name, failure))
		}
	}()
	g.stop = func() {
		cancel()
		<-done
	}
	var waited <-chan time.Time
	if opts.Wait > 0 && opts.Engine == "auto" {
		waited = time.After(opts.Wait)
	}
	select {
	case <-ctx.Done():
		_ = g.Close()
		return ctx.Err()
	case <-waited:
		g.staged = true
		opts.Notify(g.file.Name + " is still compiling; it plays on the prover until that is done")
	case <-done:
		if failure != nil && opts.Engine != "auto" {
			return fmt.Errorf("%s cannot run on the %s engine; use auto or reference: %w", g.file.Name, opts.Engine, failure)
		}
	}
	return nil
}

// Close stops the compiler and frees machine code.
func (g *Game) Close() error {
	g.stop()
	if engines := g.compiled.Load(); engines != nil {
		return engines.playouts.Close()
	}
	return nil
}

func (g *Game) engine() game.Game {
	if engines := g.compiled.Load(); engines != nil {
		return engines.states
	}
	return g.reference
}

// Info implements [game.Game].
func (g *Game) Info() game.Info { return g.engine().Info() }

// RulesID implements analysis.Identified.
func (g *Game) RulesID() string { return lang.CommentsOf(lang.GDL, g.file.Infix).Digest(g.src) }

// circuit returns the optimised circuit, or nil while the game plays on the prover.
func (g *Game) circuit() *circuit.Circuit {
	if engines := g.compiled.Load(); engines != nil {
		return engines.circuit
	}
	return nil
}

// bits returns a state of a game that has its circuit as one bit for each fact, and its phase.
func bits(s game.State) (facts []uint64, phase int) {
	if staged, ok := s.(*stagedState); ok {
		staged.changeOver()
		s = staged.State
	}
	return s.(*scalar.State).Bits()
}

// NewState implements [game.Game].
func (g *Game) NewState() game.State {
	if g.staged {
		return &stagedState{State: g.engine().NewState(), game: g}
	}
	return g.engine().NewState()
}

// PlayoutEngine implements bench.Compiled.
func (g *Game) PlayoutEngine() (engine, form string) {
	if engines := g.compiled.Load(); engines != nil {
		return engines.states.Info().Engine, "circuit"
	}
	return prover.Engine, "rules"
}

// NewRunner implements [game.Accelerated].
func (g *Game) NewRunner(seed uint64) game.Runner {
	engines := g.compiled.Load()
	if engines == nil {
		return nil
	}
	return engines.playouts.NewRunner(seed, bits)
}

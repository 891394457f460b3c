package measure

import (
	"context"
	"fmt"
	"time"

	"github.com/anygame-ggp/anygame/internal/bench"
	"github.com/anygame-ggp/anygame/internal/workbench/desk"
)

// runs is how many times the benchmark is run within the time.
const runs = 10

type speed struct {
	Engine string `json:"engine"`
	Form   string `json:"form"`
	Lanes  int    `json:"lanes"`
	// Rates has the playouts a second of each run, on one thread, and Rate their mean.
	Rates           []float64 `json:"rates"`
	Rate            estimate  `json:"rate"`
	StatesPerSecond float64   `json:"statesPerSecond"`
	Playouts        int64     `json:"playouts"`
	Faulty          int64     `json:"faulty"`
}

func measureSpeed(ctx context.Context, d *desk.Desk, p desk.Budget, progress func(any)) (s speed, err error) {
	g, timed, cancel, err := start(ctx, d, p)
	if err != nil {
		return s, err
	}
	defer cancel()
	var rates, states sample
	for run := uint64(1); timed.Err() == nil && run <= runs; run++ {
		r, err := bench.Run(timed, g, bench.Options{Time: p.Duration() / runs, Threads: 1, Seed: run})
		if err != nil && timed.Err() == nil {
			return s, err
		}
		// A run that the clock cut short had only small batches, which are slower.
		if r.Playouts == 0 || err != nil && run > 1 {
			break
		}
		rates.add(r.PlayoutsPerSecond, 1)
		states.add(r.StatesPerSecond, 1)
		s = speed{r.Engine, r.Form, r.Lanes, append(s.Rates, r.PlayoutsPerSecond), rates.positive(), states.mean, s.Playouts + r.Playouts, s.Faulty + r.Faulty}
		progress(s)
	}
	if s.Playouts == 0 && ctx.Err() == nil {
		return s, nothingEnded("playout", p.Duration())
	}
	return s, ctx.Err()
}

func nothingEnded(what string, limit time.Duration) error {
	return fmt.Errorf("no %s ended within %v; allow more time, or see under Problems whether the game can end", what, limit)
}

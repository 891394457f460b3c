// Package bench measures how fast a game plays uniform random playouts from its
// first state.
//
// Each thread owns a [game.Playouts] and runs batches that grow until the cost of
// a call no longer shows. Only finished batches count, in the totals and in the
// time, because the playouts that finish first are the short ones. The threads
// share nothing but a counter, which they touch once a batch.
package bench

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/anygame-ggp/anygame/game"
)

// Options says how long and how wide to measure.
type Options struct {
	// Time is exceeded if that is what it takes to finish one playout.
	Time    time.Duration
	Threads int
	Seed    uint64
	// Progress, unless nil, is told the number of playouts so far, by any thread.
	Progress func(playouts int64)
}

// Compiled is a game whose playouts may run on another form than its rules.
type Compiled interface {
	// PlayoutEngine names what runs a batch that fills the lanes. That need not be the
	// engine that steps states.
	PlayoutEngine() (engine, form string)
}

// Result is the total of all threads.
type Result struct {
	game.Tally
	// Engine ran the playouts on a Form of the game: "circuit", "automaton" or "rules".
	Engine, Form string
	// Lanes is the number of games that advance together on one thread.
	Lanes int
	// The rates are sums over the threads, each timed to the end of its last batch.
	PlayoutsPerSecond, StatesPerSecond float64
	// MeanLength is in steps, faulty playouts included.
	MeanLength float64
	// MeanScores has an entry for each role but chance, and leaves out the faulty
	// playouts. It is empty if there are no others.
	MeanScores []float64
}

const (
	batchTime = 20 * time.Millisecond // batches double until they take this long
	maxBatch  = 1 << 30
	// grace lets a batch that began in time finish, so that little work is lost.
	grace = 100 * time.Millisecond
)

// Run measures g. If ctx ends first, it returns what was finished and ctx's error.
func Run(ctx context.Context, g game.Game, o Options) (Result, error) {
	threads := make([]*thread, max(o.Threads, 1))
	for i := range threads {
		threads[i] = newThread(g, o.Seed+uint64(i)*0x9e3779b97f4a7c15)
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	var (
		wg       sync.WaitGroup
		playouts atomic.Int64
		overtime atomic.Bool
	)
	// Whichever comes last, the end of the time or the first batch, stops the rest.
	stopIfDue := func() {
		if overtime.Load() && playouts.Load() > 0 {
			stop()
		}
	}
	timer := time.AfterFunc(max(o.Time, o.Time+grace), func() {
		overtime.Store(true)
		stopIfDue()
	})
	defer timer.Stop()
	start := time.Now()
	for _, t := range threads {
		wg.Go(func() {
			t.run(running, start, o.Time, func(batch int64) {
				if n := playouts.Add(batch); o.Progress != nil {
					o.Progress(n)
				}
				stopIfDue()
			})
		})
	}
	wg.Wait()
	result := total(g.Info(), threads)
	result.Engine, result.Form = g.Info().Engine, "rules"
	if compiled, ok := g.(Compiled); ok {
		result.Engine, result.Form = compiled.PlayoutEngine()
	}
	for _, t := range threads {
		if t.err != nil {
			return result, t.err
		}
	}
	return result, ctx.Err()
}

type thread struct {
	playouts *game.Playouts
	from     []game.State
	lanes    int
	sums     []float64
	elapsed  time.Duration
	err      error
}

func newThread(g game.Game, seed uint64) *thread {
	p := game.NewPlayouts(g, seed)
	return &thread{playouts: p, from: []game.State{g.NewState()}, lanes: p.Lanes(), sums: make([]float64, len(g.Info().Roles))}
}

func (t *thread) run(ctx context.Context, start time.Time, limit time.Duration, finished func(batch int64)) {
	sums := make([]float64, len(t.sums))
	for each := t.lanes; ; {
		if err := t.playouts.Run(ctx, t.from, each, sums); err != nil {
			if ctx.Err() == nil {
				t.err = err
			}
			return
		}
		took := time.Since(start) - t.elapsed
		t.elapsed += took
		for r, sum := range sums {
			t.sums[r] += sum
		}
		finished(int64(each))
		if t.elapsed >= limit {
			return
		}
		if took < min(batchTime, limit/20) && each < maxBatch {
			each *= 2
		}
	}
}

func total(info game.Info, threads []*thread) Result {
	result := Result{Lanes: threads[0].lanes, MeanScores: []float64{}}
	for _, t := range threads {
		tally := t.playouts.Tally()
		result.Playouts += tally.Playouts
		result.Steps += tally.Steps
		result.Faulty += tally.Faulty
		if t.elapsed > 0 {
			result.PlayoutsPerSecond += float64(tally.Playouts) / t.elapsed.Seconds()
			result.StatesPerSecond += float64(tally.Steps) / t.elapsed.Seconds()
		}
	}
	if result.Playouts > 0 {
		result.MeanLength = float64(result.Steps) / float64(result.Playouts)
	}
	if sound := result.Playouts - result.Faulty; sound > 0 {
		for _, r := range info.Players() {
			sum := -float64(result.Faulty) * info.MinScore
			for _, t := range threads {
				sum += t.sums[r]
			}
			result.MeanScores = append(result.MeanScores, sum/float64(sound))
		}
	}
	return result
}

// FirstFault returns the fault, if any, of the play in which every role makes its first move.
func FirstFault(ctx context.Context, g game.Game) error {
	s, joint := g.NewState(), make([]game.Move, len(g.Info().Roles))
	for steps := 0; steps < game.MaxSteps && ctx.Err() == nil && s.Err() == nil && !s.Terminal(); steps++ {
		for r := range joint {
			joint[r] = append(s.AppendMoves(nil, game.Role(r)), 0)[0]
		}
		s.Play(joint)
	}
	return s.Err()
}

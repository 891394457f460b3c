// Package judge gives a tree search the values of its leaves: by random playouts, by
// steered ones, by what the facts of a state are worth, or by mobility.
//
// All but random playouts must be prepared for a game, which takes up to some seconds. That
// runs beside the match, so a search starts on random playouts and changes over. A [Judge]
// is safe to share. It remembers the last game, so a series pays once.
package judge

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/search"
)

// Method is a way to judge.
type Method string

// The methods. One that does not suit a game gives way to Random.
const (
	Random Method = "random"
	// Decisive playouts take a win in one, and avoid a loss at once or to the next move.
	Decisive Method = "decisive"
	// Steered playouts also prefer moves that have won.
	Steered Method = "steered"
	// Mixed is the mean of steered and random playouts. Good play often ends in a draw,
	// which says little, and then random play still tells which side has more chances.
	Mixed Method = "mixed"
	// Short playouts end after a few steps with what the facts are worth. Half are steered
	// and half decisive.
	Short Method = "short"
	// ShortDecisive playouts are all decisive. Favourite moves can hide tactics.
	ShortDecisive Method = "short-decisive"
	// Fitted makes no playouts, but adds up what the facts of the leaf are worth.
	Fitted Method = "fitted"
	// Mobility makes no playouts, but counts each player's moves along a short walk.
	Mobility Method = "mobility"
	// Auto is the method that is likeliest to suit the game and the time for a move.
	Auto Method = "auto"
)

// Methods lists the methods.
func Methods() []string {
	return []string{
		string(Random), string(Decisive), string(Steered), string(Mixed), string(Short), string(ShortDecisive),
		string(Fitted), string(Mobility), string(Auto),
	}
}

// Judge prepares one method for games. A nil Judge is Random.
type Judge struct {
	method Method

	mu   sync.Mutex
	last *Task
}

// New returns the judge of a method.
func New(m Method) *Judge {
	if m == Random {
		return nil
	}
	return &Judge{method: m}
}

// Task is the preparation for one game. A nil Task is done, and gives random playouts.
type Task struct {
	*work
	wanted Method
}

// work is the part of a task that its goroutine holds, so that the rest can be collected.
type work struct {
	done chan struct{}
	menu // may be read when done is closed
}

// Prepare starts the preparation for g, unless that is the last game. The work has bounds of
// its own and no context, as later matches want the result. It is cut short once the collector
// finds that neither a judge nor a search holds the task, and steering also if g is closed.
func (j *Judge) Prepare(g game.Game) *Task {
	if j == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.last != nil && search.SameGame(j.last.game, g) {
		return j.last
	}
	ctx, cancel := context.WithCancel(context.Background())
	w, method := &work{done: make(chan struct{}), menu: menu{game: g, offers: map[Method]offer{}}}, j.method
	go func() {
		defer close(w.done)
		defer cancel()
		_ = search.Guard(func() error { return w.prepare(ctx, method) }) // a failure leaves what was ready
	}()
	j.last = &Task{w, method}
	runtime.AddCleanup(j.last, func(cancel context.CancelFunc) { cancel() }, cancel)
	return j.last
}

// Wait returns when the task is done or ctx ends.
func (t *Task) Wait(ctx context.Context) {
	if t != nil {
		select {
		case <-t.done:
		case <-ctx.Done():
		}
		runtime.KeepAlive(t)
	}
}

// Method is the one that is ready now, for a search with that time for a move.
func (t *Task) Method(moveTime time.Duration) Method { return t.Rank(moveTime)[0] }

// Rank returns the methods that are ready and may be the best, the likeliest first.
func (t *Task) Rank(moveTime time.Duration) []Method {
	if t == nil {
		return []Method{Random}
	}
	select {
	case <-t.done:
	default:
		return []Method{Random}
	}
	if t.wanted == Auto {
		return t.rank(moveTime)
	}
	if t.has(t.wanted) {
		return []Method{t.wanted}
	}
	return []Method{Random}
}

// Judge returns the judge of a method that the task has given, which needs no further work for its game.
func (t *Task) Judge(m Method) *Judge {
	j := New(m)
	if j != nil {
		j.last = &Task{t.work, m}
	}
	return j
}

// Pace is that of a method that a finished task for [Auto] has given, or of [Random]. Its
// times are 0 if it was not measured.
func (t *Task) Pace(m Method) Pace { return t.offers[m].pace }

// Judged returns g with the playouts of a method that the task has given.
func (t *Task) Judged(g game.Game, m Method) game.Game {
	if m == Random {
		return g
	}
	return judged{g, t.offers[m].newRunner}
}

type judged struct {
	game.Game
	newRunner func(seed uint64) game.Runner
}

func (g judged) NewRunner(seed uint64) game.Runner { return g.newRunner(seed) }

// Package search holds what the agents that sample share: the budget of a move,
// the thinker that answers on time whatever the search is doing, and flat sampling.
//
// A search runs on goroutines of its own and proposes its best move as it goes. It
// is told to stop a margin before the deadline. If it is stuck in a slow step of
// the rules even then, its last proposal is the answer.
package search

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/anygame-ggp/anygame/game"
)

// DefaultTime is the time for a move when neither a clock nor [Limits] bound it.
const DefaultTime = time.Second

// Limits are an agent's own bounds on one move. Zero means none. The play clock
// holds as well, and the first bound that is reached ends the search.
type Limits struct {
	Playouts int
	Time     time.Duration
}

// SelfPaced reports whether the limits make a play clock needless.
func (l Limits) SelfPaced() bool { return l.Playouts > 0 || l.Time > 0 }

// MoveTime is the time for a move, given a clock and a limit that may each be 0 for none.
func MoveTime(clock, limit time.Duration) time.Duration {
	if clock > 0 && limit > 0 {
		return min(clock, limit)
	}
	return cmp.Or(clock, limit, DefaultTime)
}

// NeedState returns the refusal that an agent which searches from the true state
// owes to a game that hides it.
func NeedState(agentName string, g game.Game) error {
	if info := g.Info(); info.Hidden {
		return fmt.Errorf("%s cannot play %s: it needs to see the whole state, and this game hides part of it", agentName, info.Name)
	}
	return nil
}

// Budget is what is left for one move. All threads of a search share it.
type Budget struct {
	ctx     context.Context
	halt    context.CancelFunc
	stop    time.Time // zero for no limit
	counted bool
	idle    bool
	left    atomic.Int64
	best    atomic.Uint64
}

// Context ends when the search must stop.
func (b *Budget) Context() context.Context { return b.ctx }

// Halt tells every thread to stop.
func (b *Budget) Halt() { b.halt() }

// Expired reports whether the search must stop. It reads the clock itself, as the
// timer of a context fires late while every processor is busy.
func (b *Budget) Expired() bool {
	return b.ctx.Err() != nil || !b.stop.IsZero() && time.Until(b.stop) <= 0
}

// Counted reports whether the number of playouts is limited.
func (b *Budget) Counted() bool { return b.counted }

// Pondering reports that no move is wanted, and that the role may have none to choose.
func (b *Budget) Pondering() bool { return b.idle }

// Take reserves a batch of up to that many leaves with up to that many playouts
// each, and returns its shape. It has no leaves once the playouts are spent.
func (b *Budget) Take(mostLeaves, mostEach int) (leaves, each int) {
	if !b.counted {
		return mostLeaves, mostEach
	}
	for {
		left := b.left.Load()
		leaves = int(min(int64(mostLeaves), left))
		if leaves == 0 {
			return 0, 0
		}
		each = int(min(int64(mostEach), left/int64(leaves)))
		if b.left.CompareAndSwap(left, left-int64(leaves)*int64(each)) {
			return leaves, each
		}
	}
}

// Propose makes m the answer, unless a later proposal comes in time.
func (b *Budget) Propose(m game.Move) { b.best.Store(uint64(m)) }

// schedule returns when a search is told to stop, and when the answer is given
// without it. Both are zero if only playouts bound it.
func schedule(ctx context.Context, l Limits) (stop, answer time.Time) {
	now := time.Now()
	deadline, clocked := ctx.Deadline()
	if !clocked && !l.SelfPaced() {
		l.Time = DefaultTime
	}
	if clocked {
		m := margin(deadline.Sub(now))
		stop, answer = deadline.Add(-m), deadline.Add(-m*3/4)
	}
	if own := now.Add(l.Time); l.Time > 0 && (!clocked || own.Before(stop)) {
		stop = own
		if late := own.Add(margin(l.Time) / 4); !clocked || late.Before(answer) {
			answer = late
		}
	}
	return stop, answer
}

// margin is the part of a clock that is not used. Its fixed part covers a time
// slice lost to another process.
func margin(clock time.Duration) time.Duration {
	return max(0, min(clock/2, clock/10+4*time.Millisecond, 200*time.Millisecond))
}

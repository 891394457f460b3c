// Package sliced runs 512 random games of a circuit at once.
//
// Each wire is a plane with one bit for each game, or lane, so one pass over the
// circuit makes a step in all of them. Moves are chosen inside the circuit. All
// lanes are in the same phase of the circuit's cycle, and each phase has its own
// routine, so no step pays for a player who waits. A lane whose game is over gets a
// new one as soon as idling has cost more than refilling does.
//
// Moves are uniformly random, unless the program is [Steered].
//
// A [Program] is safe to share. Every target gives the same results for one seed,
// up to when lanes are refilled.
package sliced

import (
	"context"
	"errors"
	"sync"

	"github.com/anygame-ggp/anygame/internal/analysis"
	"github.com/anygame-ggp/anygame/internal/circuit"
	"github.com/anygame-ggp/anygame/internal/circuit/netlist"
)

// Program is a circuit compiled for sliced playouts.
type Program struct {
	machine  netlist.Machine
	roles    int
	minScore float64
	phases   int
	late     bool
	scores   []scorePlane
	// starts is, by fact, the slot of its value in each lane's first state, or noSlot.
	starts               []netlist.Slot
	firstStart, endStart netlist.Slot
	shown                []shownFact
	tastes               tastes // the random planes follow, up to end
	end                  netlist.Slot

	cycle  *circuit.Cycle
	target netlist.Target
	// steering has one place, which is held for a call of [Program.Steer].
	steering chan struct{}

	cycleCost, refillCost int // in operations

	_       [apart]byte
	mu      sync.Mutex
	running int // calls of [Runner.Run]
	closed  bool
	steered map[analysis.Steering]*Steered
	// stopSteering ends the last call of [Program.Steer].
	stopSteering func()
}

var errClosed = errors.New("the game was used after Close")

// The routines of a program are a step and a refill for each phase, then late scoring.
func stepRoutine(phase int) int   { return 2 * phase }
func refillRoutine(phase int) int { return 2*phase + 1 }

func (p *Program) scoreRoutine() int { return 2 * p.phases }

// Compile returns the program of cycle for target.
func Compile(ctx context.Context, cycle *circuit.Cycle, target netlist.Target) (*Program, error) {
	return compile(ctx, cycle, target, false)
}

func compile(ctx context.Context, cycle *circuit.Cycle, target netlist.Target, tasted bool) (*Program, error) {
	l := newLayout(cycle, tasted)
	p := &Program{
		cycle: cycle, target: target, tastes: l.tastes, shown: l.shownFacts(),
		steered: map[analysis.Steering]*Steered{}, steering: make(chan struct{}, 1), stopSteering: func() {},
		roles: len(cycle.Whole.Roles), minScore: cycle.Whole.Info.MinScore, phases: len(cycle.Phases),
		late: l.late, scores: l.scores, firstStart: l.firstFact + l.startOffset, endStart: l.tastes.first,
	}
	for _, slot := range l.factSlots {
		if slot != noSlot {
			slot += l.startOffset
		}
		p.starts = append(p.starts, slot)
	}
	var routines []*netlist.Code
	for phase := range cycle.Phases {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		step, refill := l.stepCode(phase, target.Width), l.refillCode(phase, target.Width)
		routines = append(routines, step, refill)
		p.cycleCost, p.refillCost = p.cycleCost+step.Cost(), max(p.refillCost, refill.Cost())
	}
	score := l.lateScoreCode(target.Width)
	p.refillCost += score.Cost()
	p.end = l.end
	var err error
	p.machine, err = target.Load(append(routines, score), l.end)
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Close frees the code of p, or leaves that to the last run under way. A search
// may outlast its match, so whoever closes a game cannot know that there is none.
func (p *Program) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopSteering()
	var errs []error
	for _, steered := range p.steered {
		errs = append(errs, steered.Close())
	}
	if p.closed = true; p.running == 0 {
		errs = append(errs, p.machine.Close())
	}
	return errors.Join(errs...)
}

// enter keeps the code until leave is called, unless p is closed.
func (p *Program) enter() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return errClosed
	}
	p.running++
	return nil
}

func (p *Program) leave() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running--; p.closed && p.running == 0 {
		_ = p.machine.Close()
	}
}

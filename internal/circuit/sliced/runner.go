package sliced

import (
	"context"
	"math/bits"
	"math/rand/v2"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/circuit/netlist"
)

// Start tells a runner where playouts begin: the facts of a state as bits, and its
// phase. It is asked only of states that are neither terminal nor at fault.
type Start func(game.State) (facts []uint64, phase int)

// Runner implements [game.Runner].
type Runner struct {
	*Program
	start  Start
	memory []netlist.Plane

	leaves []leaf
	spans  []span
	// counts is, by span, the faulty games and then those in each score plane.
	counts []int64
	queues []queue // by phase
	// elders have been live since the last check for games that do not end.
	elders  netlist.Plane
	numbers []float64
	// patience is the steps between two calls of freeLaggards, or 0 for none. The laggards
	// have been live since the last.
	patience int
	laggards netlist.Plane
	// learner is nil unless the lanes have tastes that are learned.
	learner *learner
	// stopper is nil unless playouts end early.
	stopper *stopper

	_ [apart]byte
}

// apart is the bytes that keep what two threads write on different cache lines.
const apart = 128

// leaf is a state that playouts start from. It owns some lanes for a whole batch.
type leaf struct {
	index int // in the caller's list
	phase int
	left  int // playouts not yet started
}

// span is the lanes of one leaf in one word of a plane.
type span struct {
	leaf, word int32
	lanes      uint64
}

// queue is the playouts that wait to start in one phase.
type queue struct {
	left  int
	lanes netlist.Plane // of the leaves that have any left
	waste int           // operations spent on idle lanes, in all, since their last refill

	_ [apart]byte
}

// NewRunner returns a runner whose draws follow from seed.
func (p *Program) NewRunner(seed uint64, start Start) *Runner {
	r := &Runner{Program: p, start: start, memory: p.machine.NewMemory(), queues: make([]queue, p.phases)}
	r.leaves, r.spans, r.counts = make([]leaf, 0, apart), make([]span, 0, apart), make([]int64, 0, apart)
	source := rand.NewPCG(seed, 0x736c69636564)
	for slot := p.tastes.end(); slot < p.end; slot++ {
		for w := range r.memory[slot] {
			r.memory[slot][w] = source.Uint64()
		}
	}
	return r
}

// Lanes implements [game.Runner].
func (r *Runner) Lanes() int { return netlist.Lanes }

// Run implements [game.Runner].
func (r *Runner) Run(ctx context.Context, from []game.State, each int, sums []float64) (game.Tally, error) {
	if err := r.enter(); err != nil {
		return game.Tally{}, err
	}
	defer r.leave()
	tally := game.Tally{Playouts: int64(len(from)) * int64(each)}
	for next := 0; next < len(from); {
		r.leaves = r.leaves[:0]
		for ; next < len(from) && len(r.leaves) < netlist.Lanes; next++ {
			if sum := sums[next*r.roles:][:r.roles]; !r.settle(from[next], each, sum, &tally) {
				r.leaves = append(r.leaves, leaf{index: next, left: each})
			}
		}
		if len(r.leaves) == 0 {
			break
		}
		r.seat(from, each)
		steps, err := r.play(ctx)
		if err != nil {
			return tally, err
		}
		tally.Steps += steps
		r.total(sums, &tally)
		if r.stopper != nil {
			r.scoreStopped(sums)
		}
		if r.learner != nil {
			r.learner.endBatch(r.spans, r.stopper == nil)
		}
	}
	return tally, ctx.Err()
}

// settle scores the playouts from a state where play cannot go on, and reports whether
// it is one. For other states it enters the score that points are added to.
func (r *Runner) settle(s game.State, each int, sum []float64, tally *game.Tally) bool {
	faulty := s.Err() != nil
	if faulty {
		tally.Faulty += int64(each)
	} else if s.Terminal() {
		r.numbers = s.AppendScores(r.numbers[:0])
		for role, score := range r.numbers {
			sum[role] = score * float64(each)
		}
		return true
	}
	for role := range sum {
		sum[role] = r.minScore * float64(each)
	}
	return faulty
}

// seat shares out the lanes among the leaves, and writes each leaf's state into them.
func (r *Runner) seat(from []game.State, each int) {
	clear(r.memory[:firstScore+netlist.Slot(len(r.scores))])
	clear(r.memory[r.firstStart:r.endStart])
	clear(r.queues)
	r.spans, r.elders, r.laggards = r.spans[:0], netlist.Plane{}, netlist.Plane{}
	if r.learner != nil {
		r.learner.beginBatch()
	}
	lanes := min(netlist.Lanes, min(each, netlist.Lanes)*len(r.leaves))
	for i := range r.leaves {
		l := &r.leaves[i]
		var facts []uint64
		facts, l.phase = r.start(from[l.index])
		r.queues[l.phase].left += each
		for lane, end := i*lanes/len(r.leaves), (i+1)*lanes/len(r.leaves); lane < end; lane = lane&^63 + 64 {
			s := span{int32(i), int32(lane / 64), ^uint64(0) >> (64 - min(end-lane, 64)) << (lane % 64)}
			r.spans = append(r.spans, s)
			r.queues[l.phase].lanes[s.word] |= s.lanes
			r.scatter(facts, s)
		}
	}
	r.counts = append(r.counts[:0], make([]int64, len(r.spans)*(1+len(r.scores)))...)
}

func (r *Runner) scatter(facts []uint64, s span) {
	for w, word := range facts {
		for ; word != 0; word &= word - 1 {
			if slot := r.starts[64*w+bits.TrailingZeros64(word)]; slot != noSlot {
				r.memory[slot][s.word&7] |= s.lanes
			}
		}
	}
}

func population(p *netlist.Plane) int {
	return bits.OnesCount64(p[0]) + bits.OnesCount64(p[1]) + bits.OnesCount64(p[2]) + bits.OnesCount64(p[3]) +
		bits.OnesCount64(p[4]) + bits.OnesCount64(p[5]) + bits.OnesCount64(p[6]) + bits.OnesCount64(p[7])
}

// play runs every playout of the seated leaves, and returns their total length.
func (r *Runner) play(ctx context.Context) (steps int64, err error) {
	const costPerCheck = 100_000 // some 30 µs
	var (
		waiting    = len(r.leaves) * r.leaves[0].left
		live       = &r.memory[liveSlot]
		playing    = 0
		made       = 0 // steps since the last lanes began
		checkEvery = 1 + costPerCheck/(r.cycleCost+100)
		untilCheck = checkEvery
		untilCut   = game.MaxSteps
		untilFree  = r.patience
	)
	for phase := r.leaves[0].phase; playing > 0 || waiting > 0; phase++ {
		if phase == r.phases {
			phase = 0
		}
		if made++; r.stopper != nil && phase == 0 && made > r.stopper.steps && waiting == 0 {
			break
		}
		if q := &r.queues[phase]; q.left > 0 && r.due(q) {
			r.collect()
			started := r.refill(phase)
			waiting, playing, made = waiting-started, playing+started, 1
		}
		if playing == 0 {
			continue
		}
		r.machine.Run(stepRoutine(phase), r.memory)
		playing = population(live)
		steps += int64(playing)
		if untilCut--; untilCut == 0 {
			r.cutEndless()
			untilCut, playing = game.MaxSteps, population(live)
		}
		if untilFree--; untilFree == 0 {
			r.freeLaggards()
			untilFree = r.patience
		}
		if untilCheck--; untilCheck == 0 {
			if untilCheck = checkEvery; ctx.Err() != nil {
				return steps, ctx.Err()
			}
		}
	}
	r.collect()
	return steps, nil
}

// due reports whether idle lanes have cost as much as refilling them would.
func (r *Runner) due(q *queue) bool {
	const costPerCount = 2 // in Go, against an operation on planes
	live := &r.memory[liveSlot]
	idle, busy := 0, uint64(0)
	for w, lanes := range &q.lanes {
		idle += bits.OnesCount64(lanes &^ live[w])
		busy |= lanes & live[w]
	}
	q.waste += idle * r.cycleCost
	return busy == 0 || q.waste >= netlist.Lanes*(r.refillCost+costPerCount*(len(r.counts)+4*len(r.spans)))
}

// collect counts the results of the games that have ended since the last refill.
func (r *Runner) collect() {
	if r.late && r.memory[endedSlot] != (netlist.Plane{}) {
		r.machine.Run(r.scoreRoutine(), r.memory)
	}
	if r.learner != nil {
		r.learner.addScores(r.memory[firstScore:][:len(r.scores)])
	}
	results, counts := r.memory[faultSlot:][:1+len(r.scores)], r.counts
	for _, s := range r.spans {
		row := counts[:len(results)]
		for k := range row {
			row[k] += int64(bits.OnesCount64(results[k][s.word&7] & s.lanes))
		}
		counts = counts[len(row):]
	}
}

// refill starts a playout in each idle lane whose leaf is of this phase and has any left.
func (r *Runner) refill(phase int) (started int) {
	q, live, fresh := &r.queues[phase], &r.memory[liveSlot], &r.memory[freshSlot]
	*fresh, q.lanes = netlist.Plane{}, netlist.Plane{}
	for _, s := range r.spans {
		l, w := &r.leaves[s.leaf], s.word&7
		if l.phase != phase {
			continue
		}
		idle := s.lanes &^ live[w]
		n := bits.OnesCount64(idle)
		for ; n > l.left; n-- {
			idle &= idle - 1
		}
		if l.left -= n; l.left > 0 {
			q.lanes[w] |= s.lanes
		}
		started += n
		fresh[w] |= idle
		r.elders[w] &^= idle
		r.laggards[w] &^= idle
		r.memory[freeSlot][w] &^= idle
	}
	q.left, q.waste = q.left-started, 0
	if r.learner != nil {
		r.learner.addGames(fresh)
	}
	r.machine.Run(refillRoutine(phase), r.memory)
	return started
}

// freeLaggards lets the games that were already live at the last call go on at random.
// Players who shun every risk may go round in circles, in a game that random play ends.
func (r *Runner) freeLaggards() {
	for w, lanes := range r.laggards {
		r.memory[freeSlot][w] |= lanes
	}
	r.laggards = r.memory[liveSlot]
}

// cutEndless ends, as faulty, the games that were already live at the last call.
func (r *Runner) cutEndless() {
	live := &r.memory[liveSlot]
	for w := range live {
		r.memory[faultSlot][w] |= live[w] & r.elders[w]
		live[w] &^= r.elders[w]
	}
	r.elders = *live
}

func (r *Runner) total(sums []float64, tally *game.Tally) {
	for i, s := range r.spans {
		row, sum := r.counts[i*(1+len(r.scores)):], sums[r.leaves[s.leaf].index*r.roles:]
		tally.Faulty += row[0]
		for k, plane := range r.scores {
			sum[plane.role] += float64(row[1+k] * int64(plane.points))
		}
	}
}

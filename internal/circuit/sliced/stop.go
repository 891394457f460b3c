package sliced

import (
	"math/bits"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/analysis"
	"github.com/anygame-ggp/anygame/internal/circuit/netlist"
)

// Playouts stop only on entry to the first phase, so that all have the same player to move.

// shownFact is a fact whose slot is right in that phase.
type shownFact struct {
	fact int32
	slot netlist.Slot
}

func (l *layout) shownFacts() (shown []shownFact) {
	for f, needed := range l.neededFacts[0] {
		if needed {
			shown = append(shown, shownFact{int32(f), l.factSlots[f]})
		}
	}
	return shown
}

// stopper is how a runner ends playouts early.
type stopper struct {
	analysis.Worth
	steps  int
	totals []float64
}

// FactWords implements [analysis.Stoppable].
func (r *Runner) FactWords() [][]string {
	var texts []string
	for _, f := range r.shown {
		texts = append(texts, r.cycle.Whole.Facts[f.fact].Text)
	}
	return analysis.SplitFacts(texts)
}

// AppendFacts implements [analysis.Stoppable].
func (r *Runner) AppendFacts(dst []int32, s game.State) ([]int32, bool) {
	facts, phase := r.start(s)
	if phase != 0 {
		return dst, false
	}
	for place, f := range r.shown {
		if facts[f.fact/64]>>(f.fact%64)&1 != 0 {
			dst = append(dst, int32(place))
		}
	}
	return dst, true
}

// StopAfter implements [analysis.Stoppable]. Tastes are learned no further.
func (r *Runner) StopAfter(steps int, tastes bool, worth analysis.Worth) {
	const everyOther = 0x5555555555555555
	if l := r.learner; l != nil {
		if l.tasteless = everyOther; !tastes {
			l.tasteless = ^uint64(0)
		}
		l.draw()
	}
	r.stopper = &stopper{Worth: worth, steps: steps, totals: make([]float64, len(worth.Weights))}
}

// scoreStopped adds the scores of the lanes that are still live. Those of a span are
// scored together, by their mean totals.
func (r *Runner) scoreStopped(sums []float64) {
	for _, s := range r.spans {
		lanes := s.lanes & r.memory[liveSlot][s.word&7]
		if lanes == 0 {
			continue
		}
		stopped := float64(bits.OnesCount64(lanes))
		for column, weights := range r.stopper.Weights {
			r.stopper.totals[column] = float64(r.weigh(weights, s.word, lanes)) / stopped
		}
		sum := sums[r.leaves[s.leaf].index*r.roles:]
		r.numbers = r.stopper.AppendScores(r.numbers[:0], r.stopper.totals)
		for role, score := range r.numbers {
			sum[role] += (score - r.minScore) * stopped
		}
	}
}

// weigh adds up the weights of the facts that hold in some lanes of one word.
func (r *Runner) weigh(weights []float32, word int32, lanes uint64) float32 {
	term := func(place int) float32 {
		return weights[place] * float32(bits.OnesCount64(r.memory[r.shown[place].slot][word&7]&lanes))
	}
	var even, odd float32 // two chains of additions run side by side
	for place := 1; place < len(weights); place += 2 {
		even, odd = even+term(place-1), odd+term(place)
	}
	if len(weights)%2 == 1 {
		even += term(len(weights) - 1)
	}
	return even + odd
}

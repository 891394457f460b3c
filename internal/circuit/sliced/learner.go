package sliced

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/anygame-ggp/anygame/internal/circuit/netlist"
)

const (
	// gamesPerRound is how many games are played between two draws of the tastes.
	gamesPerRound = 8 * netlist.Lanes
	// A chance is rounded to that many binary digits.
	chanceDigits = 4
	chances      = 1 << chanceDigits
	// reluctance is how far the logit of liking or shunning a move without effect is below 0.
	reluctance = 1.3
	// firmestHabit bounds the logit that is learned before a match, so that play can undo it.
	firmestHabit = 4
)

// pace is how a learner responds to what it measures.
type pace struct {
	// gain is the logit for an effect as large as the range of scores.
	gain float64
	// rounds is about how many are remembered.
	rounds float64
}

// Training has millions of games, so it can tell the cases of a move apart and trust
// small effects. A search has fewer, from states that change with each move.
var training, adapting = pace{gain: 300, rounds: 300}, pace{gain: 120, rounds: 100}

// learner draws the tastes of the lanes, and finds out which of them win.
//
// Each lane gets each taste by an independent draw, so a round is an experiment on all
// tastes at once: how much better the lanes that like a move do than those that shun it
// is its effect, free of the bias of counting the moves in won games. The chance of a
// liking then follows the recent effect along a logistic curve.
type learner struct {
	tastes *tastes
	scores []scorePlane
	memory []netlist.Plane
	source rand.PCG
	// tasteless has the lanes of each word that get no tastes.
	tasteless uint64

	pace
	scoreRange float64
	// These are by taste. Effects are in points. Without a prior, each case of a move goes by
	// its own effect, and with one they share that of the move.
	effects, prior, logits []float64

	// These are by lane: the games and, by role, the points of the batch, and by role how far
	// the games of the round have been above others from the same state.
	games          [netlist.Lanes]float64
	points, excess [][netlist.Lanes]float64
	batchGames     int
	roundGames     int
	results        []digits // by role
}

func newLearner(r *Runner, seed uint64, p pace, prior []float64) *learner {
	info, tastes := &r.cycle.Whole.Info, len(r.tastes.list)
	l := &learner{
		tastes: &r.tastes, scores: r.scores, memory: r.memory, pace: p, scoreRange: max(info.MaxScore-info.MinScore, 1),
		effects: make([]float64, tastes), prior: prior, logits: make([]float64, tastes), results: make([]digits, r.roles),
		points: make([][netlist.Lanes]float64, r.roles), excess: make([][netlist.Lanes]float64, r.roles),
	}
	l.source.Seed(seed, 0x7461737465)
	l.draw()
	return l
}

// habits returns what has been learned, as the prior of other learners.
func (l *learner) habits() (logits []float64) {
	for _, logit := range l.logits {
		logits = append(logits, min(max(logit, -firmestHabit), firmestHabit))
	}
	return logits
}

func (l *learner) beginBatch() {
	l.games, l.batchGames = [netlist.Lanes]float64{}, 0
	clear(l.points)
}

func addToLanes(sums *[netlist.Lanes]float64, lanes *netlist.Plane, amount float64) {
	for w, word := range lanes {
		for ; word != 0; word &= word - 1 {
			sums[64*w+bits.TrailingZeros64(word)] += amount
		}
	}
}

func (l *learner) addGames(fresh *netlist.Plane) {
	addToLanes(&l.games, fresh, 1)
	l.batchGames += population(fresh)
}

func (l *learner) addScores(planes []netlist.Plane) {
	for i, score := range l.scores {
		addToLanes(&l.points[score.role], &planes[i], float64(score.points))
	}
}

// endBatch ends a round if it has enough games. Games that were cut short teach nothing, but
// their tastes are drawn again now and then, or each place in a batch would have its own bias.
func (l *learner) endBatch(spans []span, whole bool) {
	const roundsPerRedraw = 4
	if l.roundGames += l.batchGames; !whole {
		if l.roundGames >= roundsPerRedraw*gamesPerRound {
			l.roundGames = 0
			l.draw()
		}
		return
	}
	if l.compare(spans); l.roundGames >= gamesPerRound {
		l.measure()
		l.draw()
	}
}

// compare sets each lane against the others of its span, which start from the same state.
func (l *learner) compare(spans []span) {
	for _, s := range spans {
		from := 64*int(s.word) + bits.TrailingZeros64(s.lanes)
		to := from + bits.OnesCount64(s.lanes)
		games := l.games[from:to]
		for r := range l.points {
			points, excess := l.points[r][from:to], l.excess[r][from:to]
			var allGames, allPoints float64
			for i := range games {
				allGames, allPoints = allGames+games[i], allPoints+points[i]
			}
			mean := allPoints / max(allGames, 1)
			for i := range games {
				excess[i] += points[i] - mean*games[i]
			}
		}
	}
}

// measure ends a round.
func (l *learner) measure() {
	for r := range l.excess {
		l.results[r] = digitsOf(&l.excess[r])
	}
	perLane := float64(l.roundGames) / netlist.Lanes
	for i, t := range l.tastes.list {
		liked, likeVariance := l.results[t.role].contrast(&l.memory[l.tastes.likeSlot(i)])
		shunned, shunVariance := l.results[t.role].contrast(&l.memory[l.tastes.shunSlot(i)])
		effect := (liked - shunned) / (perLane * (likeVariance + shunVariance + 1))
		l.effects[i] += (effect - l.effects[i]) / l.rounds
	}
	l.roundGames = 0
	clear(l.excess)
}

// draw gives the lanes new tastes.
func (l *learner) draw() {
	for to := 0; to < len(l.effects); {
		from, sum := to, 0.0
		for ; to < len(l.effects) && l.tastes.list[to] == l.tastes.list[from]; to++ {
			sum += l.effects[to]
		}
		for i := from; i < to; i++ {
			if l.logits[i] = l.gain * l.effects[i] / l.scoreRange; l.prior != nil {
				l.logits[i] = l.prior[i] + l.gain*sum/l.scoreRange
			}
			l.drawPlane(&l.memory[l.tastes.likeSlot(i)], l.logits[i]-reluctance)
			l.drawPlane(&l.memory[l.tastes.shunSlot(i)], -l.logits[i]-reluctance)
		}
	}
}

// drawPlane sets each lane with about the chance that has the given logit. It is never
// certain either way, or there would be nothing to compare.
func (l *learner) drawPlane(plane *netlist.Plane, logit float64) {
	chance := min(max(int(chances/(1+math.Exp(-logit))+0.5), 1), chances-1)
	state := l.source.Uint64()
	for w := range plane {
		word := uint64(0)
		for k := bits.TrailingZeros(uint(chance)); k < chanceDigits; k++ {
			state += 0xa0761d6478bd642f
			high, low := bits.Mul64(state, state^0xe7037ed1a0b428db)
			if chance>>k&1 != 0 {
				word |= high ^ low
			} else {
				word &= high ^ low
			}
		}
		plane[w] = word &^ l.tasteless
	}
}

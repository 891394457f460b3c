package puzzle

import (
	"math/rand/v2"
	"time"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/analysis"
	"github.com/anygame-ggp/anygame/internal/solve/decompose"
)

// doubt is the chance of a wrong fact with which the goals are read.
const doubt = 0.1

// lore is what the methods of one player share through a match.
type lore struct {
	game game.Game
	rng  *rand.Rand
	// thought is the time that all methods have had.
	thought  time.Duration
	scores   []float64
	playouts *game.Playouts // made when first needed

	// These are nil where the rules cannot be read, and while the compiler is at work.
	near    analysis.Proximity
	planner analysis.Planner

	walked bool
	travel func(game.State) float64

	analysed  bool
	structure *analysis.Structure
	guide     analysis.Guide

	split bool
	parts *decompose.Model
	// splitAt is the number of steps before the first state of the parts.
	splitAt int

	counted bool
	// counters has the places in a key that seem to count steps, where there is no planner.
	counters []int
}

// readRules asks the game for what it has not yet given.
func (l *lore) readRules() {
	if reader, ok := l.game.(analysis.GoalReader); ok && l.near == nil {
		l.near = reader.NewProximity(0, doubt)
	}
	if plannable, ok := l.game.(analysis.Plannable); ok && l.planner == nil {
		l.planner = plannable.NewPlanner()
	}
}

// nearness is the goal proximity of s, or 0 where the rules cannot be read.
func (l *lore) nearness(s game.State) float64 {
	if l.near == nil {
		return 0
	}
	return l.near(s)
}

// hopeless reports whether the latches of s rule out every score above the given one.
func (l *lore) hopeless(s game.State, score float64) bool {
	if l.guide == nil {
		return false
	}
	l.guide.Look(s)
	_, highest := l.guide.Range(0)
	return highest <= score
}

// stateBytes guesses what it takes to keep a state like s, which may tell that it needs more.
func (l *lore) stateBytes(s game.State) int64 {
	moves := len(s.AppendMoves(nil, 0))
	if l.planner != nil {
		return max(analysis.BytesOf(s), int64(256+16*len(l.planner.AppendFacts(nil, s))+moves))
	}
	return max(analysis.BytesOf(s), int64(1024+32*len(s.Facts())+16*moves))
}

// mix scatters the bits of a number.
func mix(x uint64) uint64 {
	x = (x ^ x>>31 + 1) * 0x9e3779b97f4a7c15
	x = (x ^ x>>29) * 0xbf58476d1ce4e5b9
	return x ^ x>>32
}

package appraise

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/joint"
)

// Sampling ends with the first of these.
const (
	mostSamples, mostEntries = 30_000, 3_000_000
	samplingTime             = 2 * time.Second
)

const (
	// stride is about the number of steps between two samples of a game.
	stride = 4
	// playoutsEach is how many playouts of a runner give the result of a sample.
	playoutsEach = 16
	leastGames   = 10
)

// source lists the facts of states.
type source interface {
	// facts returns the places of those that hold, or false for a state that is no sample.
	facts(s game.State) ([]int32, bool)
	// words has the name and the arguments of the fact in each place.
	words() [][]string
}

// samples are states of random games, in the order of play.
type samples struct {
	facts [][]int32
	// results has, by player and sample, the score from 0 to 1 that play led to.
	results [][]float64
	// mobility has, in the same way, the logarithm of the most moves that the player had
	// since the sample before, less the mean of that over the players.
	mobility [][]float64
	// ends has, for each game, the place after its last sample.
	ends []int
	// ownGames is set if a result is that of the sample's own game, and not of a runner's playouts.
	ownGames bool
}

// sampler plays the games of samples.
type sampler struct {
	samples
	game    game.Game
	info    game.Info
	players []game.Role
	source  source
	runner  game.Runner
	rng     *rand.Rand
	legal   *joint.Moves
	entries int // in all lists of facts
	// widest is by role. A mean would be dragged down by forced captures.
	widest []int
	// The first waiting states are those of the last samples, which have no result yet.
	states  []game.State
	waiting int
}

// newSampler takes the results from runner, unless that is nil.
func newSampler(g game.Game, facts source, runner game.Runner) *sampler {
	info := g.Info()
	players := info.Players()
	return &sampler{
		samples: samples{results: make([][]float64, len(players)), mobility: make([][]float64, len(players)), ownGames: runner == nil},
		game:    g, info: info, players: players, source: facts, runner: runner,
		rng: rand.New(rand.NewPCG(1, 0x73616d70)), legal: joint.New(len(info.Roles)), widest: make([]int, len(info.Roles)),
	}
}

// collect reports whether enough games have results.
func (s *sampler) collect(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, samplingTime)
	defer cancel()
	first, state := s.game.NewState(), s.game.NewState()
	for games := 0; games < mostSamples && !s.done(ctx); games++ {
		state.CopyFrom(first)
		s.play(ctx, state)
	}
	for len(s.ends) > 0 && s.ends[len(s.ends)-1] > len(s.results[0]) {
		s.ends = s.ends[:len(s.ends)-1]
	}
	return len(s.ends) >= leastGames
}

func (s *sampler) done(ctx context.Context) bool {
	return len(s.facts) >= mostSamples || s.entries >= mostEntries || ctx.Err() != nil
}

func (s *sampler) play(ctx context.Context, state game.State) {
	before := len(s.facts)
	clear(s.widest)
	for wait := s.rng.IntN(stride); state.Err() == nil && !state.Terminal() && !s.done(ctx); wait-- {
		if wait <= 0 && s.take(ctx, state) {
			wait = stride - 1 + s.rng.IntN(3)
		}
		s.legal.Load(state)
		for r, moves := range s.legal.ByRole {
			s.widest[r] = max(s.widest[r], len(moves))
		}
		s.legal.DrawFairly(s.rng, state, s.info.Roles)
		state.Play(s.legal.Joint)
	}
	switch {
	case len(s.facts) == before:
		return
	case !s.ownGames:
	case state.Err() == nil && state.Terminal():
		scores := state.AppendScores(nil)
		for range len(s.facts) - before {
			s.addResult(scores, 1)
		}
	default:
		s.facts = s.facts[:before]
		return
	}
	s.ends = append(s.ends, len(s.facts))
}

// take reports whether the state has become a sample.
func (s *sampler) take(ctx context.Context, state game.State) bool {
	facts, ok := s.source.facts(state)
	if !ok {
		return false
	}
	s.noteMobility()
	if s.facts, s.entries = append(s.facts, facts), s.entries+len(facts); !s.ownGames {
		s.await(ctx, state)
	}
	return true
}

func (s *sampler) noteMobility() {
	mean := 0.0
	for _, r := range s.players {
		mean += math.Log1p(float64(s.widest[r])) / float64(len(s.players))
	}
	for p, r := range s.players {
		s.mobility[p] = append(s.mobility[p][:len(s.facts)], math.Log1p(float64(s.widest[r]))-mean)
	}
	clear(s.widest)
}

// await plays out the waiting states once they fill the lanes.
func (s *sampler) await(ctx context.Context, state game.State) {
	if s.waiting == len(s.states) {
		s.states = append(s.states, s.game.NewState())
	}
	s.states[s.waiting].CopyFrom(state)
	if s.waiting++; s.waiting*playoutsEach < s.runner.Lanes() {
		return
	}
	roles := len(s.info.Roles)
	sums := make([]float64, s.waiting*roles)
	if _, err := s.runner.Run(ctx, s.states[:s.waiting], playoutsEach, sums); err != nil {
		s.entries = mostEntries // later results would go to the wrong samples
		return
	}
	for ; s.waiting > 0; s.waiting, sums = s.waiting-1, sums[roles:] {
		s.addResult(sums, playoutsEach)
	}
}

// addResult takes the total score of each role in that many games.
func (s *sampler) addResult(sums []float64, games int) {
	for p, r := range s.players {
		s.results[p] = append(s.results[p], (sums[r]/float64(games)-s.info.MinScore)/(s.info.MaxScore-s.info.MinScore))
	}
}

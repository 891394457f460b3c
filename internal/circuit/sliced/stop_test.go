package sliced_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/analysis"
	"github.com/anygame-ggp/anygame/internal/circuit/sliced"
	"github.com/anygame-ggp/anygame/internal/joint"
	"github.com/anygame-ggp/anygame/internal/library"
)

func TestStoppedPlayoutsScoreAsThoseOfSingleStates(t *testing.T) {
	const steps, games = 6, 4000
	_, rules, _ := library.Source("tictactoe.kif")
	eachTarget(t, string(rules), func(t *testing.T, b bench) {
		rng, legal, r := rand.New(rand.NewPCG(3, 4)), joint.New(2), b.program.NewRunner(1, sliced.Bits)
		weights := make([]float32, len(r.FactWords()))
		for f := range weights {
			weights[f] = 10 * rng.Float32()
		}
		r.StopAfter(steps-1, true, analysis.Worth{
			Weights:      [][]float32{weights},
			AppendScores: func(dst, totals []float64) []float64 { return append(dst, totals[0], 100-totals[0]) },
		})

		want, ended := 0.0, 0
		for range games {
			s := b.NewState()
			for range steps - 1 {
				legal.Load(s)
				legal.Draw(rng)
				s.Play(legal.Joint)
			}
			// A lane finds that its game is over in the next step.
			if s.Terminal() {
				want, ended = want+s.AppendScores(nil)[0]/games, ended+1
				continue
			}
			if _, stops := r.AppendFacts(nil, s); stops {
				t.Fatal("playouts would stop in the middle of a round")
			}
			legal.Load(s)
			legal.Draw(rng)
			s.Play(legal.Joint)
			facts, _ := r.AppendFacts(nil, s)
			for _, f := range facts {
				want += float64(weights[f]) / games
			}
		}

		// Leaves share words, and the last case has more playouts than lanes, so some run longer.
		for _, c := range []struct{ leaves, each, runs int }{{32, 16, 40}, {3, 170, 40}, {32, 100, 8}} {
			from, sums, got := slices.Repeat([]game.State{b.NewState()}, c.leaves), make([]float64, 2*c.leaves), 0.0
			for range c.runs {
				if _, err := r.Run(t.Context(), from, c.each, sums); err != nil {
					t.Fatal(err)
				}
				for i := range from {
					if total := (sums[2*i] + sums[2*i+1]) / float64(c.each); math.Abs(total-100) > 1e-3 {
						t.Fatalf("%+v: the scores add up to %g", c, total)
					}
					got += sums[2*i] / float64(c.leaves*c.each*c.runs)
				}
			}
			if c.leaves*c.each <= r.Lanes() && math.Abs(got-want) > 1 || ended == 0 {
				t.Errorf("%+v: got %.2f, want %.2f", c, got, want)
			}
		}
	})
}

func TestHalfOfTheLanesOrNoneKeepTheirTastes(t *testing.T) {
	eachTarget(t, doors("(pays a 7)"), func(t *testing.T, b bench) {
		steered := b.steer(t, tasteful, b.NewState())
		mean := func(r *sliced.Runner) float64 { return means(t, r, b, b.NewState(), 8000)[0] }
		stopped := func(tastes bool) float64 {
			r := steered.NewRunner(1, sliced.Bits)
			r.StopAfter(10, tastes, analysis.Worth{}) // the game ends sooner
			return mean(r)
		}
		const uniform = 100.0 / 12
		all, half, none := mean(steered.NewRunner(1, sliced.Bits)), stopped(true), stopped(false)
		if math.Abs(none-uniform) > 2 || math.Abs(half-(all+uniform)/2) > 6 {
			t.Errorf("the means are %.1f, %.1f and %.1f", all, half, none)
		}
	})
}

package appraise

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestAFactThatWasNeverSeenIsWorthWhatItsLikeAre(t *testing.T) {
	const squares = 20
	worths := map[string]float64{"queen": 0.09, "pawn": 0.01}
	var words [][]string
	for square := range squares {
		words = append(words, []string{"cell", "s" + strconv.Itoa(square), "queen"}, []string{"cell", "s" + strconv.Itoa(square), "pawn"})
	}
	for seeds := range 10 {
		words = append(words, []string{"store", strconv.Itoa(seeds)})
	}
	rng := rand.New(rand.NewPCG(1, 2))
	var samples [][]int32
	var targets []float64
	for range 30_000 {
		seeds := rng.IntN(9) // never 9
		facts, target := []int32{int32(2*squares + seeds)}, 0.2+0.03*float64(seeds)+0.1*rng.NormFloat64()
		for f := 2; f < 2*squares; f++ { // never on the first square
			if rng.IntN(8) == 0 {
				facts, target = append(facts, int32(f)), target+worths[words[f][2]]
			}
		}
		samples, targets = append(samples, facts), append(targets, target)
	}
	r := newRegression(newTerms(t.Context(), words), samples)
	r.improve(t.Context(), make([]float64, r.count), targets, stepsToResults)
	if queen, pawn := float64(r.weights[0]), float64(r.weights[1]); math.Abs(queen-0.09) > 0.01 || math.Abs(pawn-0.01) > 0.005 {
		t.Errorf("a queen is worth %.3f, and a pawn %.3f", queen, pawn)
	}
	// The penalty holds a trend back, so it reaches only part of 0.15.
	if gain := r.weights[2*squares+9] - r.weights[2*squares+4]; gain < 0.08 || gain > 0.16 {
		t.Errorf("nine seeds are worth %.3f more than four", gain)
	}
}

func TestEstimatesAreBentOnlyNearTheEndsOfTheRange(t *testing.T) {
	last := 0.0
	for result := -3.0; result < 4; result += 0.01 {
		got := bend(result)
		if got <= last || got >= 1 || 0.2 <= result && result <= 0.8 && got != result {
			t.Fatalf("%g is bent to %g, after %g", result, got, last)
		}
		last = got
	}
}

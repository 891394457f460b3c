package appraise

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

const (
	// stepsToResults is the steps of conjugate gradients for the results of a runner.
	stepsToResults = 40
	// The results of a sample's own game are too few and too noisy, so they are replaced by
	// those of temporal differences: in that many rounds, of that many steps.
	rounds, stepsPerRound = 12, 6
	// trace is the share of a target that comes from the next one, and not from its estimate.
	trace = 0.7
	// Where random games are drawn, mobility is the only sign of what a piece is worth. So a
	// target fades by that share towards what the next sample's mobility promises.
	fade, mobilityWorth = 0.05, 0.5
)

// fit sets the weights and the fitness. The last tenth of the games tests the fit.
func (m *Model) fit(ctx context.Context, data *samples, words [][]string) {
	ends, all := data.ends[:len(data.ends)*9/10], data.ends[len(data.ends)-1]
	used, players := ends[len(ends)-1], m.info.Players()
	r := newRegression(newTerms(ctx, words), data.facts[:used])
	for p, role := range players {
		results, mobility := data.results[p][:all], data.mobility[p][:all]
		if sum, constant := constantSum(data.results[0][:all], results); p == 1 && constant {
			m.roles[role] = formula{base: sum - m.roles[players[0]].base, slope: -1}
			continue
		}
		f := formula{column: len(m.columns), slope: 1}
		if data.ownGames {
			f.base = r.followGames(ctx, ends, results, mobility)
		} else {
			f.base = r.improve(ctx, make([]float64, r.count), results[:used], stepsToResults)
		}
		m.roles[role], m.columns = f, append(m.columns, slices.Clone(r.weights))

		var estimates []float64
		for _, facts := range data.facts[used:all] {
			estimates = append(estimates, f.base+total(r.weights, facts))
		}
		m.Explained = max(m.Explained, math.Pow(max(correlation(estimates, results[used:]), 0), 2))
		m.ByMobility = max(m.ByMobility, math.Pow(correlation(mobility, results), 2))
		m.Variance = max(m.Variance, stat.Variance(results, nil))
	}
}

func constantSum(a, b []float64) (sum float64, constant bool) {
	sums := floats.AddTo(make([]float64, len(a)), a, b)
	return sums[0], floats.Max(sums)-floats.Min(sums) < 1e-9
}

// correlation is 0 if either does not vary.
func correlation(a, b []float64) float64 {
	if len(a) < 2 || floats.Min(a) == floats.Max(a) || floats.Min(b) == floats.Max(b) {
		return 0
	}
	return stat.Correlation(a, b, nil)
}

// followGames fits the weights by temporal differences, and returns the constant that goes with them.
func (r *regression) followGames(ctx context.Context, ends []int, results, mobility []float64) (base float64) {
	unknowns, targets := make([]float64, r.count), slices.Clone(results[:len(r.samples)])
	// Moves count as a burden only if the games clearly say so.
	worth, usual := mobilityWorth, stat.Mean(targets, nil)
	if correlation(mobility, results)*math.Sqrt(float64(len(ends))) < -1 {
		worth = -worth
	}
	for range rounds {
		mean, begin := stat.Mean(targets, nil), 0
		base = r.improve(ctx, unknowns, targets, stepsPerRound)
		for _, end := range ends {
			for next := end - 1; next > begin; next-- {
				later := trace*targets[next] + (1-trace)*min(max(mean+r.fitted[next], 0), 1)
				targets[next-1] = (1-fade)*later + fade*(usual+worth*mobility[next])
			}
			begin = end
		}
	}
	return base
}

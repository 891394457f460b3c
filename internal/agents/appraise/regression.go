package appraise

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// penalty is the cost of the square of a term's weight, against that of an error in one sample.
const penalty = 2000

// regression finds the weights of terms that best give results, by conjugate gradients.
type regression struct {
	*terms
	samples [][]int32
	// curvature is the diagonal of the normal equations, by which steps are scaled.
	curvature []float64
	weights   []float32 // by fact
	byFact    []float64
	fitted    []float64 // by sample
}

func newRegression(t *terms, samples [][]int32) *regression {
	r := &regression{
		terms: t, samples: samples, curvature: make([]float64, t.count),
		weights: make([]float32, len(t.shares)), byFact: make([]float64, len(t.shares)), fitted: make([]float64, len(samples)),
	}
	const enough = 2000 // samples
	sums, counts, seen := make([]float64, t.count), make([]float64, t.count), 0.0
	for i := 0; i < len(samples); i, seen = i+1+len(samples)/enough, seen+1 {
		for _, f := range samples[i] {
			for _, s := range t.shares[f] {
				counts[s.term] += s.size
			}
		}
		for _, f := range samples[i] {
			for _, s := range t.shares[f] {
				count := counts[s.term]
				sums[s.term], r.curvature[s.term], counts[s.term] = sums[s.term]+count, r.curvature[s.term]+count*count, 0
			}
		}
	}
	for k, sum := range sums {
		r.curvature[k] = penalty + (r.curvature[k]-sum*sum/seen)*float64(len(samples))/seen
	}
	return r
}

// predict sets the weights, and the fitted values less their mean, which it returns.
func (r *regression) predict(unknowns []float64) (mean float64) {
	r.spread(r.weights, unknowns)
	for i, facts := range r.samples {
		r.fitted[i] = total(r.weights, facts)
	}
	mean = stat.Mean(r.fitted, nil)
	floats.AddConst(-mean, r.fitted)
	return mean
}

// project is the transpose of predict, for values whose mean is 0.
func (r *regression) project(dst, values []float64) {
	clear(r.byFact)
	for i, facts := range r.samples {
		for _, f := range facts {
			r.byFact[f] += values[i]
		}
	}
	r.gather(dst, r.byFact)
}

// improve moves unknowns towards the best fit, and returns the constant that goes with them.
func (r *regression) improve(ctx context.Context, unknowns, targets []float64, steps int) (base float64) {
	residual, scaled, direction, image := make([]float64, r.count), make([]float64, r.count), make([]float64, r.count), make([]float64, r.count)
	mean := stat.Mean(targets, nil)
	r.predict(unknowns)
	for i, target := range targets {
		r.fitted[i] = target - mean - r.fitted[i]
	}
	r.project(residual, r.fitted)
	floats.AddScaled(residual, -penalty, unknowns)
	for last := math.Inf(1); steps > 0 && ctx.Err() == nil; steps-- {
		size := floats.Dot(residual, floats.DivTo(scaled, residual, r.curvature))
		if size < 1e-12 {
			break
		}
		floats.AddScaledTo(direction, scaled, size/last, direction)
		r.predict(direction)
		r.project(image, r.fitted)
		floats.AddScaled(image, penalty, direction)
		length := size / floats.Dot(direction, image)
		floats.AddScaled(unknowns, length, direction)
		floats.AddScaled(residual, -length, image)
		last = size
	}
	return mean - r.predict(unknowns)
}

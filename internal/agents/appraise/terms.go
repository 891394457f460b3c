package appraise

import (
	"context"
	"math"
	"strconv"
	"strings"
)

// mostArguments bounds those of a fact that are combined into terms.
const mostArguments = 6

// share is how much of a term's weight a fact gets.
type share struct {
	term int32
	size float64
}

// terms says how the weights of facts are made from the unknowns of the regression.
//
// A term is a pattern of facts, such as (cell ? ? queen). It fixes at most two arguments, or
// all. A term may also count a numeric argument, as (seeds left #) does.
type terms struct {
	count  int
	shares [][]share // by fact
}

// newTerms leaves out the facts that it has not reached when ctx ends.
func newTerms(ctx context.Context, facts [][]string) *terms {
	t, index := &terms{shares: make([][]share, len(facts))}, map[string]int32{}
	var members, largest []float64 // by term
	for f, words := range facts {
		if ctx.Err() != nil {
			break
		}
		add := func(key string, size float64) {
			term, known := index[key]
			if !known {
				term, index[key] = int32(len(index)), int32(len(index))
				members, largest = append(members, 0), append(largest, 0)
			}
			members[term], largest[term] = members[term]+1, max(largest[term], math.Abs(size))
			t.shares[f] = append(t.shares[f], share{term, size})
		}
		add(strconv.Itoa(f), 1)
		eachPattern(words, add)
	}
	// A term that stands for many facts is expected to weigh more.
	for _, shares := range t.shares {
		for i, s := range shares {
			shares[i].size *= math.Sqrt(members[s.term]) / largest[s.term]
		}
	}
	t.count = len(index)
	return t
}

func eachPattern(words []string, add func(key string, size float64)) {
	if len(words) < 2 {
		return
	}
	arguments := words[1:min(len(words), 1+mostArguments)]
	key := func(parts ...string) string { return words[0] + "\x00" + strings.Join(parts, "\x00") }
	fixed := func(i int) string { return strconv.Itoa(i) + "=" + arguments[i] }
	add(key(), 1)
	for i, argument := range arguments {
		add(key(fixed(i)), 1)
		for j := range i {
			add(key(fixed(j), fixed(i)), 1)
		}
		number, err := strconv.ParseInt(argument, 10, 32)
		if err != nil || number == 0 {
			continue
		}
		add(key(strconv.Itoa(i)), float64(number))
		for j := range arguments {
			if j != i {
				add(key(strconv.Itoa(i), fixed(j)), float64(number))
			}
		}
	}
}

// spread sets the weights of facts from those of terms.
func (t *terms) spread(facts []float32, unknowns []float64) {
	for f, shares := range t.shares {
		sum := 0.0
		for _, s := range shares {
			sum += s.size * unknowns[s.term]
		}
		facts[f] = float32(sum)
	}
}

// gather is the transpose of spread.
func (t *terms) gather(unknowns, facts []float64) {
	clear(unknowns)
	for f, shares := range t.shares {
		for _, s := range shares {
			unknowns[s.term] += s.size * facts[f]
		}
	}
}

package analysis

import (
	"hash/maphash"
	"strings"

	"github.com/anygame-ggp/anygame/game"
)

// Coded is a state that can list what holds in it without making text. The list suits an
// estimate of the state, and need not identify it.
type Coded interface {
	// AppendCodes appends a number for each fact. It holds for one engine of a loaded game.
	AppendCodes(dst []uint64) []uint64
	// Words returns the name and the arguments of each fact, in the order of AppendCodes.
	Words() [][]string
}

// CodesOf gives any state codes. Those made from its text are slow.
func CodesOf(s game.State) Coded {
	if coded, ok := s.(Coded); ok {
		return coded
	}
	return spelled{s}
}

type spelled struct{ game.State }

var factSeed = maphash.MakeSeed()

func (s spelled) AppendCodes(dst []uint64) []uint64 {
	for _, fact := range s.Facts() {
		dst = append(dst, maphash.String(factSeed, fact))
	}
	return dst
}

func (s spelled) Words() [][]string { return SplitFacts(s.Facts()) }

// SplitFacts returns the words of each fact, without its parentheses.
func SplitFacts(facts []string) [][]string {
	words := make([][]string, len(facts))
	for i, fact := range facts {
		words[i] = strings.FieldsFunc(fact, func(c rune) bool { return c == ' ' || c == '(' || c == ')' })
	}
	return words
}

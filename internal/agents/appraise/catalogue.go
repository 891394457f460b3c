package appraise

import (
	"strconv"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/analysis"
)

const (
	// mostFacts bounds a catalogue. Facts that are met later get no weight.
	mostFacts = 1 << 16
	// moveCount marks the code of how many moves a role has, which counts as a fact.
	moveCount = 0xa5 << 56
)

// reader lists the codes of states. One goroutine owns it.
type reader struct {
	codes []uint64
	moves []game.Move
}

// read returns the codes of the facts of s, and then one for each role's number of moves.
func (r *reader) read(s game.State, roles int) []uint64 {
	r.codes = analysis.CodesOf(s).AppendCodes(r.codes[:0])
	for role := range roles {
		r.moves = s.AppendMoves(r.moves[:0], game.Role(role))
		r.codes = append(r.codes, moveCount|uint64(role)<<32|uint64(len(r.moves)))
	}
	return r.codes
}

// catalogue is the source that gives each fact of a state a place when it is first met.
type catalogue struct {
	reader
	roles   int
	spelled [][]string // by place
	// slots is an open hash table, at most a quarter full.
	slots []slot
	shift uint
}

type slot struct {
	code  uint64
	place int32
	taken bool
}

func newCatalogue(roles int) *catalogue {
	return &catalogue{roles: roles, slots: make([]slot, 1<<8), shift: 64 - 8}
}

func (c *catalogue) words() [][]string { return c.spelled }

func (c *catalogue) facts(s game.State) ([]int32, bool) {
	codes := c.read(s, c.roles)
	c.learn(s, codes)
	return c.appendKnown(make([]int32, 0, len(codes)), codes), true
}

// find returns the slot that holds a code, or else the empty one that would.
func (c *catalogue) find(code uint64) *slot {
	for i := code * 0x9e3779b97f4a7c15 >> (c.shift & 63); ; i++ {
		if s := &c.slots[i&uint64(len(c.slots)-1)]; s.code == code || !s.taken {
			return s
		}
	}
}

func (c *catalogue) appendKnown(places []int32, codes []uint64) []int32 {
	for _, code := range codes {
		if s := c.find(code); s.taken {
			places = append(places, s.place)
		}
	}
	return places
}

// learn adds the facts of s that are new, given the codes that a reader found.
func (c *catalogue) learn(s game.State, codes []uint64) {
	var words [][]string
	for i, code := range codes {
		if len(c.spelled) == mostFacts || c.find(code).taken {
			continue
		}
		if words == nil {
			words = analysis.CodesOf(s).Words()
		}
		if i < len(words) {
			c.add(code, words[i])
		} else {
			c.add(code, []string{"(moves " + strconv.Itoa(i-len(words)) + ")", strconv.Itoa(int(uint32(code)))})
		}
	}
}

func (c *catalogue) add(code uint64, words []string) {
	*c.find(code) = slot{code, int32(len(c.spelled)), true}
	if c.spelled = append(c.spelled, words); 4*len(c.spelled) < len(c.slots) {
		return
	}
	old := c.slots
	c.slots, c.shift = make([]slot, 2*len(old)), c.shift-1
	for _, s := range old {
		if s.taken {
			*c.find(s.code) = s
		}
	}
}

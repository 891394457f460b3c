package scalar

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"strings"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/analysis"
	"github.com/anygame-ggp/anygame/internal/circuit"
	"github.com/anygame-ggp/anygame/internal/fault"
	"github.com/anygame-ggp/anygame/internal/memory"
)

// State implements [game.State].
type State struct {
	game *Game
	// words holds the facts. Once known is set the outputs of the phase's view follow,
	// or those of its goals if the state is terminal.
	words           []uint64
	hash            uint64
	fault           *game.Fault
	phase           int32
	known, terminal bool
}

// Bits returns the facts as bits, which must not be changed, and the phase.
func (s *State) Bits() (facts []uint64, phase int) { return s.facts(), int(s.phase) }

func (s *State) facts() []uint64   { return s.words[:s.game.factWords] }
func (s *State) outputs() []uint64 { return s.words[s.game.factWords:] }

// ones yields the bits that are set among count bits of words, numbered from first.
func ones(words []uint64, first, count int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for base := 0; base < count; base += 64 - (first+base)%64 {
			for word := words[(first+base)/64] >> ((first + base) % 64); word != 0; word &= word - 1 {
				if i := base + bits.TrailingZeros64(word); i >= count || !yield(i) {
					return
				}
			}
		}
	}
}

func (s *State) borrow() *[]byte {
	memory := s.game.memories.Get().(*[]byte)
	unpack(*memory, s.facts())
	return memory
}

// compute puts the outputs of p after the facts.
func (s *State) compute(p *program) {
	out := s.outputs()[:p.outputWords]
	if p.wide != nil {
		clear(out)
		p.wide.Run(out, s.facts(), nil)
		return
	}
	memory := s.borrow()
	p.run(*memory)
	for w := range out {
		out[w] = pack((*memory)[p.outputs:], w)
	}
	s.game.memories.Put(memory)
}

func (s *State) look() {
	if !s.known {
		s.evaluate()
	}
}

func (s *State) evaluate() {
	p := &s.game.phases[s.phase]
	s.compute(&p.view)
	if s.known, s.terminal = true, s.outputs()[0]&1 != 0; s.terminal {
		s.compute(&p.goals)
		s.checkGoals()
	} else {
		s.checkMoves(p)
	}
}

func (s *State) checkMoves(p *phase) {
	view := s.outputs()
	for r := range p.roles {
		if p.roles[r].count(view) == 0 {
			s.fault = fault.NoMove(&s.game.info, game.Role(r))
			return
		}
	}
}

// points returns the score of a role whose goals begin at the given output.
func (s *State) points(goals []circuit.Goal, first int) int {
	points, found := circuit.NoScore, 0
	for i := range ones(s.outputs(), first, len(goals)) {
		points, found = goals[i].Points, found+1
	}
	if found > 1 {
		return circuit.NoScore
	}
	return points
}

func (s *State) checkGoals() {
	first := 0
	for r := range s.game.roles {
		goals := s.game.roles[r].Goals
		if !s.game.info.Roles[r].Chance && s.points(goals, first) == circuit.NoScore {
			var values []string
			for i := range ones(s.outputs(), first, len(goals)) {
				values = append(values, goals[i].Text)
			}
			s.fault = fault.BadGoal(&s.game.info, game.Role(r), values)
			return
		}
		first += len(goals)
	}
}

// Terminal implements [game.State].
func (s *State) Terminal() bool {
	s.look()
	return s.terminal
}

// AppendMoves implements [game.State].
func (s *State) AppendMoves(dst []game.Move, r game.Role) []game.Move {
	if s.Terminal() {
		return dst
	}
	spans, view := s.game.phases[s.phase].roles[r].spans, s.outputs()
	for i := range spans {
		span := &spans[i]
		for legal := view[span.word] & span.mask; legal != 0; legal &= legal - 1 {
			dst = append(dst, span.values[bits.TrailingZeros64(legal)%64])
		}
	}
	return dst
}

// AppendWeights implements [game.State]. Chance in a circuit is uniform.
func (s *State) AppendWeights(dst []float64, r game.Role) []float64 {
	if moves := &s.game.phases[s.phase].roles[r]; !s.Terminal() {
		for range moves.count(s.outputs()) {
			dst = append(dst, 1)
		}
	}
	return dst
}

// indexOf returns where m is among the role's moves in the whole circuit, or -1.
func (g *Game) indexOf(r int, m game.Move) int32 {
	if m >= game.Move(len(g.number[r])) {
		return -1
	}
	return g.number[r][m]
}

// AppendScores implements [game.State].
func (s *State) AppendScores(dst []float64) []float64 {
	first := 0
	for r := range s.game.roles {
		goals, points := s.game.roles[r].Goals, 0
		if s.Terminal() {
			points = max(0, s.points(goals, first))
		}
		dst, first = append(dst, s.game.info.MinScore+float64(points)), first+len(goals)
	}
	return dst
}

// CopyFrom implements [game.State].
func (s *State) CopyFrom(src game.State) {
	from := src.(*State)
	copy(s.words, from.words)
	s.hash, s.fault, s.phase, s.known, s.terminal = from.hash, from.fault, from.phase, from.known, from.terminal
}

// Hash implements [game.State]. It is the prover's, so a state keeps it when it changes over.
func (s *State) Hash() uint64 { return s.hash }

// AppendKey implements analysis.Keyed.
func (s *State) AppendKey(dst []byte) []byte {
	end := len(dst) + (len(s.game.facts)+7)/8
	for _, word := range s.facts() {
		dst = binary.LittleEndian.AppendUint64(dst, word)
	}
	return dst[:end]
}

// Bytes implements [analysis.Sized].
func (s *State) Bytes() int64 { return memory.Of[State]() + memory.OfSlice(s.words) }

// AppendCodes implements [analysis.Coded].
func (s *State) AppendCodes(dst []uint64) []uint64 {
	for w, word := range s.facts() {
		for ; word != 0; word &= word - 1 {
			dst = append(dst, uint64(64*w+bits.TrailingZeros64(word)))
		}
	}
	return dst
}

// Words implements [analysis.Coded].
func (s *State) Words() [][]string { return analysis.SplitFacts(s.Facts()) }

// Err implements [game.State].
func (s *State) Err() error {
	if s.look(); s.fault != nil {
		return s.fault
	}
	return nil
}

// AppendPercept implements [game.State]. A percept is a list in parentheses.
func (s *State) AppendPercept(dst []byte, r game.Role, joint []game.Move) []byte {
	if s.refuse(joint) != nil {
		return dst
	}
	var seen []string
	if s.game.info.Hidden {
		p, memory := &s.game.phases[s.phase].percepts, s.borrowWith(joint)
		defer s.game.memories.Put(memory)
		p.run(*memory)
		holds := (*memory)[p.outputs:]
		for _, before := range s.game.roles[:r] {
			holds = holds[len(before.Percepts):]
		}
		for i, percept := range s.game.roles[r].Percepts {
			if holds[i] != 0 {
				seen = append(seen, percept.Text)
			}
		}
	} else {
		for role, move := range joint {
			seen = append(seen, s.MoveText(game.Role(role), move))
		}
	}
	return append(append(append(dst, '('), strings.Join(seen, " ")...), ')')
}

// MoveText implements [game.State].
func (s *State) MoveText(r game.Role, m game.Move) string {
	if i := s.game.indexOf(int(r), m); i >= 0 {
		return s.game.roles[r].Moves[i].Text
	}
	return ""
}

// Facts implements [game.State].
func (s *State) Facts() []string {
	texts := []string{}
	for f := range ones(s.facts(), 0, len(s.game.facts)) {
		texts = append(texts, s.game.facts[f].Text)
	}
	return texts
}

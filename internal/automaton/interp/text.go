package interp

import (
	"cmp"
	"strings"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/automaton"
)

// MoveText implements [game.State]. A move is its tags, with spaces between. One without
// tags is "()", as the empty text stands for no move at all.
func (s *State) MoveText(r game.Role, move game.Move) string {
	if len(s.legal(r)) == 0 {
		return ""
	}
	return cmp.Or(s.tagText(move), "()")
}

func (s *State) tagText(move game.Move) string {
	if move&long == 0 {
		return s.game.text(s.game.unpack(nil, uint64(move)))
	}
	// Whoever asks for one long move will ask for all, and one search finds them.
	if s.texts == nil {
		texts := map[game.Move]string{}
		_ = s.game.with(s, func(m *machine) { // listing has made this search already
			m.found = func(move game.Move) { texts[move] = s.game.text(m.symbols()) }
			m.list(s.rest)
			m.found = nil
		})
		s.texts = texts
	}
	return s.texts[move]
}

// AppendPercept implements [game.State]. In a hidden game it is the tags that r sees of
// the move and of the keeper's moves after it, in parentheses.
func (s *State) AppendPercept(dst []byte, r game.Role, joint []game.Move) []byte {
	g := s.game
	i, refused := s.find(joint)
	switch {
	case refused != nil:
		return dst
	case !g.info.Hidden:
		return append(append(append(dst, '('), s.tagText(s.moves[i])...), ')')
	}
	var seen []int32
	_ = g.with(s, func(m *machine) { // Play meets the same fault
		isPlayer := int(r) < len(g.visible)
		if isPlayer {
			m.watcher = g.visible[r]
		}
		note := func() {
			for _, t := range m.tags[1:m.height] {
				if t.seen || !isPlayer {
					seen = append(seen, t.symbol)
				}
			}
		}
		m.make(s.rest, s.moves, s.prefixes, i)
		note()
		g.keep(m, note)
	})
	return append(append(append(dst, '('), g.text(seen)...), ')')
}

// Facts implements [game.State]. They are the variables that can still matter, one
// entry of a map at a time, and the node.
func (s *State) Facts() []string {
	g := s.game
	here := &g.rests[s.rest]
	var facts []string
	dead := here.dead
	for _, v := range g.variables {
		switch {
		case len(dead) > 0 && dead[0] == v:
			dead = dead[1:]
		case v.Var != g.source.Visible || g.info.Hidden:
			facts = s.appendFacts(facts, []string{v.Name}, v.Keys, v.first, false)
		}
	}
	return append(facts, "(@node "+here.name+")")
}

// appendFacts shows a map's default, under the key "_", only once it has been changed.
func (s *State) appendFacts(facts, words []string, keys []*automaton.Set, cell slot, isDefault bool) []string {
	g := s.game
	if len(keys) == 0 {
		if isDefault && s.values[cell] == g.memory[cell] {
			return facts
		}
		return append(facts, "("+strings.Join(append(words, g.name(s.values[cell])), " ")+")")
	}
	step := slot(automaton.Type{Keys: keys[1:]}.Cells())
	for _, key := range keys[0].Members {
		facts = s.appendFacts(facts, append(words, g.name(int32(key))), keys[1:], cell, isDefault)
		cell += step
	}
	return s.appendFacts(facts, append(words, "_"), keys[1:], cell, true)
}

// AppendCodes implements analysis.Coded, with a fact for each cell of the variables.
func (s *State) AppendCodes(dst []uint64) []uint64 {
	for cell, value := range s.values {
		dst = append(dst, uint64(uint32(value))<<32|uint64(cell))
	}
	return dst
}

// Words implements analysis.Coded.
func (s *State) Words() [][]string {
	words := make([][]string, len(s.values))
	for _, v := range s.game.variables {
		for place := range v.Type.Cells() {
			cell := int(v.first) + place
			words[cell] = append(v.AppendKeys([]string{v.Name}, s.game.source.Symbols, place), s.game.name(s.values[cell]))
		}
	}
	return words
}

package interp

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/fault"
	"github.com/anygame-ggp/anygame/internal/memory"
)

// State implements [game.State].
type State struct {
	game   *Game
	values []int32
	rest   int32
	fault  *game.Fault

	// What the rules say of the state, once known is set.
	known, terminal bool
	moves           []game.Move
	prefixes        []uint64
	texts           map[game.Move]string // of the long moves, once asked for; never changed
}

func (s *State) mover() game.Role { return s.game.movers[s.values[s.game.player]] }

// advance makes a move, if any, and then the keeper's.
func (s *State) advance(move func(*machine)) {
	s.fault = s.game.with(s, func(m *machine) {
		move(m)
		// A fault in the keeper's turn belongs to the state that the move led to.
		defer func() { s.rest, s.known = m.rest, false }()
		copy(s.values, m.mem)
		s.game.keep(m, func() { copy(s.values, m.mem) })
	})
}

func (s *State) look() {
	if !s.known {
		s.evaluate()
	}
}

func (s *State) evaluate() {
	g, mover := s.game, s.mover()
	s.known, s.terminal, s.moves, s.prefixes, s.texts = true, false, s.moves[:0], s.prefixes[:0], nil
	switch here := &g.rests[s.rest]; {
	case s.fault != nil:
	case here.isEnd || mover == keeper:
		s.end()
	case mover == nobody:
		s.fault = &game.Fault{Kind: game.BadStep, Role: game.NoRole, Pos: here.pos, Msg: fmt.Sprintf(
			"the turn passes to %s, which is no player", g.name(s.values[g.player]))}
	default:
		s.list()
		switch {
		case s.fault != nil || len(s.moves) > 0:
		case g.source.EndsWhenStuck:
			s.end()
		default:
			s.fault = fault.NoMove(&g.info, mover)
			s.fault.Pos = here.pos
		}
	}
}

func (s *State) list() {
	if fast := s.game.fast; fast != nil {
		var ok bool
		if s.moves, s.prefixes, ok = fast.List(s.values, s.rest, s.moves, s.prefixes); ok {
			return
		}
		s.moves, s.prefixes = s.moves[:0], s.prefixes[:0]
	}
	s.fault = s.game.with(s, func(m *machine) {
		m.list(s.rest)
		s.moves, s.prefixes = append(s.moves, m.moves...), append(s.prefixes, m.prefixes...)
	})
}

func (s *State) end() {
	s.terminal = true
	for r, cell := range s.game.goals {
		if math.IsNaN(s.game.worths[s.values[cell]]) && s.fault == nil {
			s.fault = &game.Fault{Kind: game.BadScore, Role: game.Role(r), Pos: s.game.rests[s.rest].pos, Msg: fmt.Sprintf(
				"%s ends with the goal %s, which is not a Score", s.game.info.Roles[r].Name, s.game.name(s.values[cell]))}
		}
	}
}

// Terminal implements [game.State].
func (s *State) Terminal() bool {
	s.look()
	return s.terminal
}

func (s *State) legal(r game.Role) []game.Move {
	if r != s.mover() {
		return nil
	}
	s.look()
	return s.moves
}

// AppendMoves implements [game.State].
func (s *State) AppendMoves(dst []game.Move, r game.Role) []game.Move {
	return append(dst, s.legal(r)...)
}

// AppendWeights implements [game.State]. Chance is uniform over its distinct moves.
func (s *State) AppendWeights(dst []float64, r game.Role) []float64 {
	for range s.legal(r) {
		dst = append(dst, 1)
	}
	return dst
}

// find returns the place of the mover's move in the list, or why joint cannot be played.
func (s *State) find(joint []game.Move) (int, *game.Fault) {
	if s.look(); s.fault != nil {
		return 0, s.fault
	}
	if s.terminal || len(joint) != len(s.game.info.Roles) {
		return 0, fault.Unplayable(&s.game.info, joint)
	}
	i := slices.Index(s.moves, joint[s.mover()])
	if i < 0 {
		return 0, fault.Illegal(&s.game.info, s.mover())
	}
	return i, nil
}

// Play implements [game.State].
func (s *State) Play(joint []game.Move) {
	var i int
	if i, s.fault = s.find(joint); s.fault != nil {
		return
	}
	if fast := s.game.fast; fast != nil {
		if next, ok := fast.Make(s.values, s.rest, s.moves[i], guideTo(s.moves, s.prefixes, i)); ok {
			s.rest, s.known = next, false
			s.game.forgetDead(s.values, next)
			return
		}
	}
	s.advance(func(m *machine) { m.make(s.rest, s.moves, s.prefixes, i) })
}

// AppendScores implements [game.State].
func (s *State) AppendScores(dst []float64) []float64 {
	for r := range s.game.info.Roles {
		score := s.game.info.MinScore
		if r < len(s.game.goals) {
			if worth := s.game.worths[s.values[s.game.goals[r]]]; !math.IsNaN(worth) {
				score = worth
			}
		}
		dst = append(dst, score)
	}
	return dst
}

// CopyFrom implements [game.State].
func (s *State) CopyFrom(src game.State) {
	from := src.(*State)
	copy(s.values, from.values)
	s.texts = from.texts
	if s.rest, s.fault, s.known, s.terminal = from.rest, from.fault, from.known, from.terminal; s.known {
		s.moves, s.prefixes = append(s.moves[:0], from.moves...), append(s.prefixes[:0], from.prefixes...)
	}
}

// Hash implements [game.State].
func (s *State) Hash() uint64 { return hashState(s.rest, s.values) }

// Cells returns the state as an [Accelerator] knows it. The cells must not be changed.
func (s *State) Cells() (values []int32, rest int32) { return s.values, s.rest }

// Bytes implements analysis.Sized.
func (s *State) Bytes() int64 {
	return memory.Of[State]() + memory.OfSlice(s.values) + memory.OfSlice(s.moves) + memory.OfSlice(s.prefixes)
}

// AppendKey implements analysis.Keyed.
func (s *State) AppendKey(dst []byte) []byte {
	dst = binary.AppendUvarint(dst, uint64(s.rest))
	for _, value := range s.values {
		dst = binary.AppendUvarint(dst, uint64(uint32(value)))
	}
	return dst
}

// Err implements [game.State].
func (s *State) Err() error {
	if s.look(); s.fault != nil {
		return s.fault
	}
	return nil
}

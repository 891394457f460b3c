package gdl

import (
	"errors"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/analysis"
	"github.com/anygame-ggp/anygame/internal/lang/gdl/prover"
	"github.com/anygame-ggp/anygame/internal/memory"
)

// stagedState is a state of the prover that becomes one of the circuit once that is ready.
type stagedState struct {
	game.State
	game  *Game
	steps int // the circuit tells its phases apart by this
}

func (s *stagedState) proving() bool {
	_, ok := s.State.(*prover.State)
	return ok
}

// changeOver moves to the circuit if it is ready. A state at fault stays, to keep its
// fault, unless that is only the prover giving up.
func (s *stagedState) changeOver() {
	engines := s.game.compiled.Load()
	if engines == nil || !s.proving() {
		return
	}
	if err := s.State.Err(); err != nil && !gaveUp(err) {
		return
	}
	var facts []int
	for _, text := range s.Facts() {
		facts = append(facts, engines.facts[text])
	}
	s.State = engines.states.StateOf(facts, s.steps)
}

func gaveUp(err error) bool {
	fault, ok := errors.AsType[*game.Fault](err)
	return ok && fault.Kind == game.OverLimit
}

// answering returns the state to ask. Where the prover gives up it waits for the
// compiler, so that no result depends on which of the two was quicker.
func (s *stagedState) answering() game.State {
	if s.proving() && gaveUp(s.State.Err()) {
		<-s.game.done
		s.changeOver()
	}
	return s.State
}

func (s *stagedState) Terminal() bool { return s.answering().Terminal() }

func (s *stagedState) Err() error { return s.answering().Err() }

func (s *stagedState) AppendMoves(dst []game.Move, r game.Role) []game.Move {
	return s.answering().AppendMoves(dst, r)
}

func (s *stagedState) AppendWeights(dst []float64, r game.Role) []float64 {
	return s.answering().AppendWeights(dst, r)
}

func (s *stagedState) AppendScores(dst []float64) []float64 { return s.answering().AppendScores(dst) }

func (s *stagedState) AppendPercept(dst []byte, r game.Role, joint []game.Move) []byte {
	s.attempt(func() { dst = s.State.AppendPercept(dst, r, joint) })
	return dst
}

func (s *stagedState) Play(joint []game.Move) {
	s.changeOver()
	if s.attempt(func() { s.State.Play(joint) }) {
		s.steps++
	}
}

// attempt runs step, and again on the circuit if the prover gives up on it. It reports
// false if the state is left at fault on the prover.
func (s *stagedState) attempt(step func()) bool {
	proof, proving := s.answering().(*prover.State)
	if step(); !proving || !proof.Failed() {
		return true
	}
	if s.answering() == proof {
		return false
	}
	step()
	return true
}

func (s *stagedState) CopyFrom(src game.State) {
	from := src.(*stagedState)
	switch {
	case s.proving() == from.proving():
	case from.proving():
		s.State = s.game.reference.NewState()
	default:
		s.State = s.game.engine().NewState()
	}
	s.State.CopyFrom(from.State)
	s.steps = from.steps
	s.changeOver()
}

// AppendCodes implements [analysis.Coded].
func (s *stagedState) AppendCodes(dst []uint64) []uint64 {
	return analysis.CodesOf(s.State).AppendCodes(dst)
}

// Words implements [analysis.Coded].
func (s *stagedState) Words() [][]string { return analysis.CodesOf(s.State).Words() }

// Bytes implements [analysis.Sized].
func (s *stagedState) Bytes() int64 {
	if inner := analysis.BytesOf(s.State); inner > 0 {
		return memory.Of[stagedState]() + inner
	}
	return 0
}

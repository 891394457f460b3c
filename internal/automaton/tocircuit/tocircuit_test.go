package tocircuit_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/automaton"
	"github.com/anygame-ggp/anygame/internal/automaton/automatontest"
	"github.com/anygame-ggp/anygame/internal/automaton/interp"
	"github.com/anygame-ggp/anygame/internal/automaton/optimize"
	"github.com/anygame-ggp/anygame/internal/automaton/survey"
	"github.com/anygame-ggp/anygame/internal/automaton/tocircuit"
	"github.com/anygame-ggp/anygame/internal/circuit"
	"github.com/anygame-ggp/anygame/internal/corpus"
	"github.com/anygame-ggp/anygame/internal/lang"
	"github.com/anygame-ggp/anygame/internal/lang/regular"
	"github.com/anygame-ggp/anygame/internal/library"
)

func lower(t *testing.T, name string, src []byte) *automaton.Automaton {
	a, err := regular.Lower(t.Context(), lang.Detect(name, src), name, src, false, func(*game.RuleError) {})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func factsOf(c *tocircuit.Result, s game.State) []bool {
	values, rest := s.(*interp.State).Cells()
	words, facts := c.AppendFacts(nil, values, rest), make([]bool, len(c.Facts))
	for f := range facts {
		facts[f] = words[f/64]>>(f%64)&1 != 0
	}
	return facts
}

// describe gives the scores of a state of the circuit that has ended, and else its facts.
func describe(c *tocircuit.Result, facts []bool) string {
	values := c.Eval(facts, nil)
	if !values.Of(c.Terminal) {
		if !slices.ContainsFunc(c.Roles[0].Moves, func(m circuit.Move) bool { return values.Of(m.Legal) }) {
			return "fault"
		}
		return fmt.Sprint(facts)
	}
	var scores []float64
	for _, r := range c.Info.Players() {
		goals := slices.DeleteFunc(slices.Clone(c.Roles[r].Goals), func(g circuit.Goal) bool { return !values.Of(g.Holds) })
		if len(goals) != 1 || goals[0].Points == circuit.NoScore {
			return "fault"
		}
		scores = append(scores, c.Info.MinScore+float64(goals[0].Points))
	}
	return fmt.Sprint(scores)
}

// agrees plays random games, and holds the states after all moves of the circuit to those
// of the interpreter. It reports whether the game has a circuit.
func agrees(t *testing.T, a *automaton.Automaton, games, checkEvery int) bool {
	t.Helper()
	a, err := optimize.Run(t.Context(), a)
	if err != nil {
		t.Fatal(err)
	}
	g, err := interp.New(t.Context(), a, a.Info(), interp.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s, next, rng := g.NewState(), g.NewState(), rand.New(rand.NewPCG(1, 0))
	if s.Terminal() || s.Err() != nil {
		return false
	}
	var c *tocircuit.Result
	surveyed, err := survey.Study(t.Context(), a)
	if values, rest := s.(*interp.State).Cells(); err == nil {
		c, err = tocircuit.Lower(surveyed, a.Info(), values, rest)
	}
	if errors.Is(err, survey.ErrUnfit) {
		return false
	} else if err != nil {
		t.Fatal(err)
	}
	for range games {
		s.CopyFrom(g.NewState())
		for step := 0; step < 300 && !s.Terminal() && s.Err() == nil; step++ {
			var moves []game.Move
			for r := range c.Roles {
				moves = s.AppendMoves(moves, game.Role(r))
			}
			var want []string
			play := func(s game.State, m game.Move) { s.Play(slices.Repeat([]game.Move{m}, len(c.Roles))) }
			if rng.IntN(checkEvery) == 0 {
				for _, m := range moves {
					next.CopyFrom(s)
					switch play(next, m); {
					case next.Err() != nil:
						want = append(want, "fault")
					case next.Terminal():
						want = append(want, fmt.Sprint(next.AppendScores(nil)[:len(c.Info.Players())]))
					default:
						want = append(want, fmt.Sprint(factsOf(c, next)))
					}
				}
				slices.Sort(want)
				if got := successors(c, factsOf(c, s)); !slices.Equal(got, want) {
					t.Fatalf("from %v, the circuit leads to\n%v, want\n%v", s.Facts(), got, want)
				}
			}
			play(s, moves[rng.IntN(len(moves))])
		}
	}
	return true
}

func successors(c *tocircuit.Result, facts []bool) (states []string) {
	before, joint := c.Eval(facts, nil), make([]int32, len(c.Roles))
	for i, m := range c.Roles[0].Moves {
		if joint[0] = int32(i); !before.Of(m.Legal) {
			continue
		}
		values, next := c.Eval(facts, joint), make([]bool, len(facts))
		for f := range next {
			next[f] = values.Of(c.Facts[f].Next)
		}
		states = append(states, describe(c, next))
	}
	slices.Sort(states)
	return states
}

func TestFactsAreSpelledAsThoseOfAState(t *testing.T) {
	file, src, _ := library.Source("tictactoe.hrg")
	a, _ := optimize.Run(t.Context(), lower(t, file, src))
	g, _ := interp.New(t.Context(), a, a.Info(), interp.Options{})
	surveyed, _ := survey.Study(t.Context(), a)
	s, named := g.NewState(), 0
	values, rest := s.(*interp.State).Cells()
	c, err := tocircuit.Lower(surveyed, a.Info(), values, rest)
	if err != nil {
		t.Fatal(err)
	}
	for r := range game.Role(2) {
		s.Play(slices.Repeat(s.AppendMoves(nil, r)[:1], len(c.Roles)))
	}
	for f, holds := range factsOf(c, s) {
		if text := c.Facts[f].Text; holds && text != "" {
			if named++; !slices.Contains(s.Facts(), text) {
				t.Errorf("%s is not among %v", text, s.Facts())
			}
		}
	}
	if named < 2 {
		t.Errorf("%d facts with text hold after two marks", named)
	}
}

func TestEmbeddedGames(t *testing.T) {
	for _, name := range []string{"tictactoe.rg", "tictactoe.hrg", "tictactoe.rbg", "connect4.hrg", "breakthrough.hrg"} {
		if file, src, _ := library.Source(name); !agrees(t, lower(t, file, src), 3, 1) {
			t.Errorf("%s has no circuit", name)
		}
	}
}

func TestABorderThatTheKeeperHasOpened(t *testing.T) {
	agrees(t, lower(t, "game.rg", []byte(`type Player = {p}; type Score = {0, 1}; type W = {a, b, c}; type P = {free, taken, wall};
		var x: W = a; var board: W -> P = {c: wall, :free}; var steps: W -> W = {a: c, :b};
		const step0: W -> W = {a: b, :c}; const step1: W -> W = {b: a, :c}; const step2: W -> W = {a: a, :c}; const step3: W -> W = {b: b, :c};
		begin, s: board[steps[x]] = free; s, t: player = p; t, u: x = W(*); u, v: board[x] == free; v, w: $$ x; w, w1: steps[x] = x;
		w1, k: player = keeper; k, z: board[step0[x]] != board[step1[x]]; k, k1: board[step0[x]] == board[step1[x]];
		k1, z: board[step2[x]] != board[step3[x]]; k1, k2: board[step2[x]] == board[step3[x]]; k2, z: goals[p] = 1; z, end: player = keeper;`)), 1, 1)
}

func TestGeneratedGames(t *testing.T) {
	seeds, lowered := uint64(300), 0
	if corpus.Full() {
		seeds *= 20
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			if agrees(t, automatontest.Generate(seed), 4, 1) {
				lowered++
			}
			if seed%20 == 0 && agrees(t, lower(t, "board.rbg", []byte(automatontest.BoardGame(seed))), 1, 30) {
				lowered++
			}
			if seed%10 == 0 && agrees(t, lower(t, "grid.hrg", []byte(automatontest.GridGame(seed/10))), 1, 30) {
				lowered++
			}
		})
	}
	if t.Logf("%d games have a circuit", lowered); lowered < 10 {
		t.Error("too few games were tested")
	}
}

func TestCorpus(t *testing.T) {
	files, _ := filepath.Glob(corpus.Path(t, "corpus", "*", "*.*g"))
	var lowered []string
	for i, file := range files {
		if !corpus.Full() && i%8 != 3 {
			continue
		}
		t.Run(filepath.Base(file), func(t *testing.T) {
			src, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			games, checkEvery := 1, 20
			if corpus.Full() {
				games, checkEvery = 3, 5
			}
			if agrees(t, lower(t, file, src), games, checkEvery) {
				lowered = append(lowered, filepath.Base(file))
			}
		})
	}
	if t.Logf("%d games have a circuit: %v", len(lowered), lowered); len(lowered) < 3 {
		t.Error("too few games were tested")
	}
}

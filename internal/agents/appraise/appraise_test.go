package appraise_test

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/anygame-ggp/anygame"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/appraise"
	"github.com/anygame-ggp/anygame/internal/analysis"
	"github.com/anygame-ggp/anygame/internal/joint"
	"github.com/anygame-ggp/anygame/internal/library"
	"github.com/anygame-ggp/anygame/internal/testgame"
)

// harvest is a game in which two players take turns to pick one of 24 fruits, of which every
// third is ripe. The first wins with over half of the ripe ones, and otherwise loses.
func harvest() string {
	rules := `
(role a) (role b) (init (turn a)) (init (count 0)) (after a b) (after b a)
(<= (init (fruit ?n ?kind)) (grows ?n ?kind))
(<= (legal ?r (pick ?n)) (true (turn ?r)) (true (fruit ?n ?kind)))
(<= (legal ?r wait) (after ?r ?o) (true (turn ?o)))
(<= (next (turn ?o)) (true (turn ?r)) (after ?r ?o))
(<= (picked ?n) (does ?r (pick ?n)))
(<= (next (fruit ?n ?kind)) (true (fruit ?n ?kind)) (not (picked ?n)))
(<= gains (does a (pick ?n)) (grows ?n ripe))
(<= (next (count ?d)) (true (count ?c)) gains (succ ?c ?d))
(<= (next (count ?c)) (true (count ?c)) (not gains))
(<= left (true (fruit ?n ?kind)))
(<= terminal (not left))
(<= won (true (count ?c)) (many ?c)) (many 5) (many 6) (many 7) (many 8)
(<= (goal a 100) won) (<= (goal b 0) won) (<= (goal a 0) (not won)) (<= (goal b 100) (not won))`
	for n := range 24 {
		rules += fmt.Sprintf("(grows f%d %s) (succ %d %d)", n, []string{"ripe", "green", "green"}[n%3], n/3, n/3+1)
	}
	return rules
}

func parse(t *testing.T, file, rules, engine string) game.Game {
	t.Helper()
	g, err := anygame.Parse(t.Context(), file, []byte(rules), &anygame.Options{Engine: engine})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = g.(io.Closer).Close() })
	return g
}

// after returns the state after the players have picked those fruits in turn.
func after(g game.Game, fruits ...int) game.State {
	s, legal := g.NewState(), joint.New(2)
	for step, fruit := range fruits {
		legal.Load(s)
		moves := legal.ByRole[step%2]
		legal.Joint[step%2] = moves[slices.IndexFunc(moves, func(m game.Move) bool {
			return strings.HasSuffix(s.MoveText(game.Role(step%2), m), fmt.Sprintf(" f%d)", fruit))
		})]
		s.Play(legal.Joint)
	}
	return s
}

func values(t *testing.T, m *appraise.Model, each int, from ...game.State) []float64 {
	t.Helper()
	sums := make([]float64, 2*len(from))
	if _, err := m.NewRunner(1).Run(t.Context(), from, each, sums); err != nil {
		t.Fatal(err)
	}
	for i := range sums {
		sums[i] /= float64(each)
	}
	return sums
}

func TestModelsFindWhatMatters(t *testing.T) {
	g := parse(t, "harvest.kif", harvest(), "auto")
	random := g.(game.Accelerated).NewRunner
	for name, m := range map[string]*appraise.Model{"static": appraise.FitStatic(t.Context(), g), "short": appraise.FitShort(t.Context(), g, random)} {
		if m == nil {
			t.Fatalf("%s: no model", name)
		}
		// The first player is two ripe fruits ahead, level, and two behind.
		got := values(t, m, 128, after(g, 0, 1, 3, 2), after(g, 0, 3, 1, 2), after(g, 1, 0, 2, 3))
		if got[0] < got[2]+5 || got[2] < got[4]+5 || got[0] >= 100 || got[4] <= 0 {
			t.Errorf("%s: the values are %.1f", name, got)
		}
		if sum := got[0] + got[1]; sum < 99.99 || sum > 100.01 {
			t.Errorf("%s: the scores add up to %g", name, sum)
		}
		if m.Explained < 0.3 || m.ByMobility > 0.02 || m.Variance < 0.05 {
			t.Errorf("%s: the fitness is %+v", name, m.Fitness)
		}
	}
}

func TestEndsAndFaultsAreNotEstimated(t *testing.T) {
	g := parse(t, "harvest.kif", harvest(), "auto")
	var fruits []int
	for n := range 24 { // the first player gets every ripe one
		fruits = append(fruits, []int{3 * (n / 2), 3*(n/2) + 1}[n%2])
		if n >= 16 {
			fruits[n] = 3*(n-16) + 2
		}
	}
	broken := g.NewState()
	broken.Play(nil)
	if got := values(t, appraise.FitStatic(t.Context(), g), 3, after(g, fruits...), broken); !slices.Equal(got, []float64{100, 0, 0, 0}) {
		t.Errorf("a win and a fault are valued at %v", got)
	}
}

// escape is always drawn. Chance puts the first player into a room with 2 or 8 moves.
func escape() *testgame.Rules {
	return &testgame.Rules{
		Roles: testgame.Roles(2, true),
		Moves: func(dst []game.Move, at uint64, r game.Role) []game.Move {
			count := []uint64{2 + 6*(at%2), 4, 0}
			if at == 0 {
				count = []uint64{0, 0, 2}
			}
			for m := range count[r] {
				dst = append(dst, game.Move(m))
			}
			return dst
		},
		Weights: func(uint64) []float64 { return []float64{1, 1} },
		Next: func(at uint64, joint []game.Move) uint64 {
			if at == 0 {
				return 2 + uint64(joint[2])
			}
			return at + 2
		},
		Scores: func(at uint64) []float64 {
			if at < 160 {
				return nil
			}
			return []float64{50, 50, 0}
		},
	}
}

func TestMobilityCountsWhereEveryGameIsDrawn(t *testing.T) {
	g := escape()
	m, sums := appraise.FitStatic(t.Context(), g), make([]float64, 6)
	rooms := []game.State{g.NewState(), g.NewState()}
	for room, s := range rooms {
		s.Play([]game.Move{0, 0, game.Move(room)})
	}
	if _, err := m.NewRunner(1).Run(t.Context(), rooms, 1, sums); err != nil || sums[0] > 48 || sums[3] < 52 || sums[2] != 0 || m.Variance != 0 {
		t.Errorf("the narrow and the wide room are valued at %.1f (%v), with %+v", sums, err, m.Fitness)
	}
}

func TestThereIsNoModelWithoutGames(t *testing.T) {
	over, cancel := context.WithCancel(t.Context())
	cancel()
	wide := &testgame.Wide{Game: testgame.TicTacToe()}
	for name, m := range map[string]*appraise.Model{
		"without time":          appraise.FitStatic(over, wide),
		"games that do not end": appraise.FitStatic(t.Context(), testgame.Endless()),
		"lanes that never stop": appraise.FitShort(t.Context(), wide, wide.NewRunner),
	} {
		if m != nil {
			t.Errorf("%s: got %+v", name, m)
		}
	}
}

func TestACodeAlwaysHasTheSameWords(t *testing.T) {
	for _, c := range []struct{ name, engine string }{
		{"connect4.kif", "auto"}, {"tictactoe.kif", "reference"}, {"breakthrough.hrg", "auto"}, {"tictactoe.rbg", "auto"}, {"draughts.gg", "auto"},
	} {
		file, rules, _ := library.Source(c.name)
		g := parse(t, file, string(rules), c.engine)
		rng, legal, known, changed := rand.New(rand.NewPCG(1, 2)), joint.New(2), map[uint64][]string{}, 0
		for s := g.NewState(); legal.Load(s); s.Play(legal.Joint) {
			codes, words := analysis.CodesOf(s).AppendCodes(nil), analysis.CodesOf(s).Words()
			if len(codes) != len(words) {
				t.Fatalf("%s: %d codes have %d spellings", c.name, len(codes), len(words))
			}
			before := len(known)
			for i, code := range codes {
				if old, met := known[code]; len(words[i]) == 0 || met && !slices.Equal(old, words[i]) {
					t.Fatalf("%s: %q was %q", c.name, words[i], old)
				}
				known[code] = words[i]
			}
			changed += min(len(known)-before, 1)
			legal.Draw(rng)
		}
		if changed < 5 {
			t.Errorf("%s: only %d states had new facts", c.name, changed)
		}
	}
}

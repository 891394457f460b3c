package judge_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/judge"
	"github.com/anygame-ggp/anygame/internal/testgame"
)

const roomSteps = 40

// rooms is a game in which chance puts the first player into a narrow room or, three times in
// four, into a wide one. It has 2 or 8 moves there. The rooms have the given scores.
func rooms(narrow, wide float64) *testgame.Rules {
	return &testgame.Rules{
		Roles: testgame.Roles(2, true),
		Moves: func(dst []game.Move, at uint64, r game.Role) []game.Move {
			count := []uint64{2 + 6*(at%2), 3, 0}
			if at == 0 {
				count = []uint64{0, 0, 2}
			}
			for m := range count[r] {
				dst = append(dst, game.Move(m))
			}
			return dst
		},
		Weights: func(uint64) []float64 { return []float64{1, 3} },
		Next: func(at uint64, joint []game.Move) uint64 {
			if at == 0 {
				return 2 + uint64(joint[2])
			}
			return at + 2
		},
		Scores: func(at uint64) []float64 {
			if at/2 < roomSteps {
				return nil
			}
			score := []float64{narrow, wide}[at%2]
			return []float64{score, 100 - score, 0}
		},
	}
}

func inRoom(g game.Game, room game.Move, steps int) game.State {
	s := g.NewState()
	for range steps {
		s.Play([]game.Move{0, 0, room})
	}
	return s
}

func TestMobilityIsFittedToTheScores(t *testing.T) {
	for _, scores := range [][2]float64{{0, 100}, {100, 0}} {
		method, g := ready(t, judge.Mobility, rooms(scores[0], scores[1]))
		if method != judge.Mobility {
			t.Fatalf("the scores %v give %s", scores, method)
		}
		var values [2]float64
		for room, score := range scores {
			got := means(t, g, 1, inRoom(g, game.Move(room), 1), 1)
			if values[room] = got[0]; math.Abs(got[0]-score) > 15 || math.Abs(got[0]+got[1]-100) > 0.01 {
				t.Errorf("a room that scores %g is valued at %v", score, got)
			}
			if got := means(t, g, 1, inRoom(g, game.Move(room), roomSteps-5), 1); got[0] != score {
				t.Errorf("a walk that ends with %g is valued at %v", score, got)
			}
		}
		if got, want := means(t, g, 1, g.NewState(), 4000)[0], (values[0]+3*values[1])/4; math.Abs(got-want) > 2.5 {
			t.Errorf("the start is valued at %.1f, want %.1f by the weights of chance", got, want)
		}
		checkRange(t, g)
	}
}

func TestWhereMobilityTellsNothing(t *testing.T) {
	for name, c := range map[string]struct {
		game game.Game
		// forced is what asking for mobility comes to.
		forced judge.Method
	}{
		"the moves never vary":  {testgame.Sums(2, 3, 40, false), judge.Mobility},
		"the scores never vary": {rooms(50, 50), judge.Mobility},
		"games are too short":   {testgame.TicTacToe(), judge.Random},
		"games do not end":      {testgame.Endless(), judge.Random},
	} {
		auto, _ := ready(t, judge.Auto, c.game)
		forced, judged := ready(t, judge.Mobility, c.game)
		if auto == judge.Mobility || forced != c.forced {
			t.Errorf("%s: auto comes to %s, and mobility to %s", name, auto, forced)
		}
		if forced == judge.Mobility {
			checkRange(t, judged)
		}
	}
}

func TestAutoTakesMobilityWhereItDecides(t *testing.T) {
	task := judge.New(judge.Auto).Prepare(rooms(0, 100))
	task.Wait(t.Context())
	if got := task.Method(time.Microsecond); got != judge.Mobility {
		t.Errorf("got %s", got)
	}
}

func TestEstimatesFollowTheContractOfPlayouts(t *testing.T) {
	_, g := ready(t, judge.Mobility, rooms(0, 100))
	if a, again, b := means(t, g, 1, g.NewState(), 500), means(t, g, 1, g.NewState(), 500), means(t, g, 2, g.NewState(), 500); !slices.Equal(a, again) || slices.Equal(a, b) {
		t.Errorf("the seeds 1, 1 and 2 give %v, %v and %v", a, again, b)
	}
	playouts, sums := game.NewPlayouts(g, 1), make([]float64, 6)
	from := []game.State{inRoom(g, 9, 1), inRoom(g, 1, 1)}
	before := from[1].Facts()
	err := playouts.Run(t.Context(), from, 2, sums)
	if want := (game.Tally{Playouts: 4, Steps: 20, Faulty: 2}); err != nil || playouts.Tally() != want || slices.Max(sums[:3]) != 0 || sums[3] < 170 {
		t.Errorf("a state at fault and a good one give %v and %+v (%v)", sums, playouts.Tally(), err)
	}
	if !slices.Equal(before, from[1].Facts()) {
		t.Error("a state was changed")
	}
	over, cancel := context.WithCancel(t.Context())
	cancel()
	if err := playouts.Run(over, from, math.MaxInt32, sums); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gives %v", err)
	}
}

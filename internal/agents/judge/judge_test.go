package judge_test

import (
	"context"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anygame-ggp/anygame"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/judge"
	"github.com/anygame-ggp/anygame/internal/analysis"
	"github.com/anygame-ggp/anygame/internal/library"
	"github.com/anygame-ggp/anygame/internal/testgame"
)

func load(t *testing.T, engine, name string) game.Game {
	t.Helper()
	file, src, _ := library.Source(name)
	g, err := anygame.Parse(t.Context(), file, src, &anygame.Options{Engine: engine})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = g.(io.Closer).Close() })
	return g
}

const moveTime = 10 * time.Millisecond

// ready returns the method that m comes to in g, and the game with its playouts.
func ready(t *testing.T, m judge.Method, g game.Game) (judge.Method, game.Game) {
	task := judge.New(m).Prepare(g)
	task.Wait(t.Context())
	return task.Method(moveTime), task.Judged(g, task.Method(moveTime))
}

func means(t *testing.T, g game.Game, seed uint64, from game.State, each int) []float64 {
	t.Helper()
	sums := make([]float64, len(g.Info().Roles))
	if err := game.NewPlayouts(g, seed).Run(t.Context(), []game.State{from}, each, sums); err != nil {
		t.Fatal(err)
	}
	for i := range sums {
		sums[i] /= float64(each)
	}
	return sums
}

// checkRange judges each state of one play.
func checkRange(t *testing.T, g game.Game) {
	t.Helper()
	info := g.Info()
	for s, step := g.NewState(), 0; step < 30; step++ {
		values := means(t, g, uint64(step), s, 3)
		for r, value := range values {
			if !(info.MinScore <= value && value <= info.MaxScore) || info.Roles[r].Chance && value != info.MinScore {
				t.Fatalf("the values after %d steps are %v", step, values)
			}
		}
		if s.Terminal() {
			if want := s.AppendScores(nil); !slices.Equal(values, want) {
				t.Errorf("the end is valued at %v, want %v", values, want)
			}
			return
		}
		joint := make([]game.Move, len(info.Roles))
		for r := range joint {
			if moves := s.AppendMoves(nil, game.Role(r)); len(moves) > 0 {
				joint[r] = moves[step%len(moves)]
			}
		}
		s.Play(joint)
	}
}

func TestMethodsOnEachKindOfGame(t *testing.T) {
	for _, c := range []struct {
		engine, name string
		// long is set if random games outlast a walk.
		steerable, long bool
	}{
		{"auto", "tictactoe.kif", true, false},
		{"portable", "tictactoe.kif", true, false},
		{"auto", "lightcycles.kif", true, false},
		{"auto", "knightstour.kif", true, true},
		{"auto", "kuhn.kif", true, false},
		{"auto", "tictactoe.rbg", true, false},
		{"auto", "tictactoe.hrg", true, false},
		{"auto", "pig.hrg", false, true},
		{"auto", "hex.rbg", false, true},
		{"reference", "tictactoe.kif", false, false},
		{"auto", "tictactoe.gg", false, false},
		{"auto", "kuhn.gg", false, false},
	} {
		t.Run(c.name+" on "+c.engine, func(t *testing.T) {
			g := load(t, c.engine, c.name)
			task := judge.New(judge.Auto).Prepare(g)
			task.Wait(t.Context())
			ranked := task.Rank(time.Microsecond)
			if slices.Contains(ranked, judge.Mixed) != c.steerable || slices.Contains(ranked, judge.Fitted) == c.steerable {
				t.Errorf("auto ranks %v", ranked)
			}
			for _, m := range ranked {
				checkRange(t, task.Judged(g, m))
			}
			for m, suits := range map[judge.Method]bool{judge.Decisive: c.steerable, judge.Steered: c.steerable, judge.Mobility: c.long} {
				got, judged := ready(t, m, g)
				if got != map[bool]judge.Method{true: m, false: judge.Random}[suits] {
					t.Errorf("%s comes to %s", m, got)
				}
				checkRange(t, judged)
			}
		})
	}
}

func TestSteeringWaitsForTheCompiler(t *testing.T) {
	file, src, _ := library.Source("connect4.kif")
	g, err := anygame.Parse(t.Context(), file, src, &anygame.Options{Wait: time.Nanosecond})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = g.(io.Closer).Close() }()
	// The state is most likely still one of the prover. The first player has three in a column.
	s := g.NewState()
	for step := range 6 {
		joint := []game.Move{s.AppendMoves(nil, 0)[0], s.AppendMoves(nil, 1)[0]}
		joint[step%2] = s.AppendMoves(nil, game.Role(step%2))[step%2]
		s.Play(joint)
	}
	method, judged := ready(t, judge.Decisive, g)
	if values := means(t, judged, 1, s, 1000); method != judge.Decisive || values[0] != 100 {
		t.Errorf("%s values a win in one at %v", method, values)
	}
}

// steerable is a game whose steering the test does.
type steerable struct {
	game.Game
	steer func(context.Context, analysis.Steering) (func(uint64) game.Runner, error)
}

func (g *steerable) Steer(ctx context.Context, s analysis.Steering) (func(uint64) game.Runner, error) {
	return g.steer(ctx, s)
}

var wideRunner = (&testgame.Wide{Game: testgame.TicTacToe()}).NewRunner

func TestEachMethodAsksForItsSteering(t *testing.T) {
	for m, want := range map[judge.Method]analysis.Steering{
		judge.Decisive: {Endings: true, Blunders: true},
		judge.Steered:  {Endings: true, Blunders: true, Tastes: true},
		judge.Mixed:    {Endings: true, Blunders: true, Tastes: true},
	} {
		var got analysis.Steering
		_, judged := ready(t, m, &steerable{testgame.TicTacToe(), func(_ context.Context, s analysis.Steering) (func(uint64) game.Runner, error) {
			got = s
			return wideRunner, nil
		}})
		if lanes := game.NewPlayouts(judged, 0).Lanes(); got != want || lanes != testgame.WideLanes {
			t.Errorf("%s asks for %+v, and has %d lanes", m, got, lanes)
		}
	}
}

func TestMixedIsTheMeanOfSteeredAndRandom(t *testing.T) {
	g := load(t, "auto", "tictactoe.kif")
	value := func(m judge.Method) float64 {
		_, judged := ready(t, m, g)
		return means(t, judged, 1, g.NewState(), 100_000)[0]
	}
	if random, steered, mixed := value(judge.Random), value(judge.Steered), value(judge.Mixed); math.Abs(random-steered) < 2 || math.Abs(mixed-(random+steered)/2) > 0.7 {
		t.Errorf("random %.1f, steered %.1f, mixed %.1f", random, steered, mixed)
	}
}

func TestAFailureLeavesRandomPlayouts(t *testing.T) {
	closed := load(t, "auto", "tictactoe.kif")
	_ = closed.(io.Closer).Close()
	for name, g := range map[string]game.Game{
		"a closed game": closed,
		"a panic":       testgame.Hooked(testgame.Sums(2, 3, 40, false), func() { panic("broken") }),
		"an error": &steerable{testgame.TicTacToe(), func(context.Context, analysis.Steering) (func(uint64) game.Runner, error) {
			return nil, errors.New("broken")
		}},
	} {
		if got, judged := ready(t, judge.Auto, g); got != judge.Random || judged != g {
			t.Errorf("%s gives %s", name, got)
		}
	}
}

func TestATaskIsSharedAndOutlivesAWait(t *testing.T) {
	var calls atomic.Int32
	release := make(chan struct{})
	g := &steerable{testgame.TicTacToe(), func(ctx context.Context, _ analysis.Steering) (func(uint64) game.Runner, error) {
		calls.Add(1)
		select {
		case <-release:
			return wideRunner, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}}
	j := judge.New(judge.Steered)
	over, cancel := context.WithCancel(t.Context())
	cancel()
	var seats sync.WaitGroup
	for range 4 {
		seats.Go(func() {
			task := j.Prepare(g)
			if task.Wait(over); task.Method(moveTime) != judge.Random {
				t.Errorf("%s is ready too early", task.Method(moveTime))
			}
		})
	}
	seats.Wait()
	runtime.GC()
	close(release)
	task := j.Prepare(g)
	if task.Wait(t.Context()); task.Method(moveTime) != judge.Steered || calls.Load() != 1 {
		t.Errorf("got %s after %d calls", task.Method(moveTime), calls.Load())
	}
	if j.Prepare(testgame.TicTacToe()) == task {
		t.Error("another game gets the same task")
	}
}

func TestATaskThatNobodyHoldsStops(t *testing.T) {
	stopped := make(chan struct{})
	judge.New(judge.Steered).Prepare(&steerable{testgame.TicTacToe(), func(ctx context.Context, _ analysis.Steering) (func(uint64) game.Runner, error) {
		<-ctx.Done()
		close(stopped)
		return nil, ctx.Err()
	}})
	for range 500 {
		runtime.GC()
		select {
		case <-stopped:
			return
		case <-time.After(20 * time.Millisecond):
		}
	}
	t.Error("the task still runs")
}

package cli

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/anygame-ggp/anygame"
	"github.com/anygame-ggp/anygame/agent"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/search"
	"github.com/anygame-ggp/anygame/match"
)

// thinker calls think in each turn, and makes its first move.
type thinker struct {
	think     func(tell func(search.Report))
	refusal   error
	everyStep bool
}

func (a thinker) Accept(game.Game) error                                 { return a.refusal }
func (a thinker) Join(context.Context, agent.Seat) (agent.Player, error) { return a, nil }
func (a thinker) EveryStep() bool                                        { return a.everyStep }
func (thinker) Finish(context.Context, agent.Result) error               { return nil }

func (a thinker) Choose(ctx context.Context, t agent.Turn) (agent.Choice, error) {
	a.think(search.Listener(ctx))
	return agent.Choice{Move: t.Legal[0].Move}, nil
}

func ticTacToeOnTheProver(t *testing.T) game.Game {
	g, err := anygame.Load(t.Context(), "tictactoe", &anygame.Options{Engine: "reference"})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestProgressShowsOnlyWhoIsThinking(t *testing.T) {
	g := ticTacToeOnTheProver(t)
	thinking := newThoughts(g.Info())
	var shown []string
	earlier := map[float64][]func(search.Report){}
	expecting := func(value float64) agent.Agent {
		return thinker{think: func(tell func(search.Report)) {
			if left := thinking.current(); len(left) > 0 {
				t.Errorf("a turn begins with %q", left)
			}
			tell(search.Report{Method: "search", Value: value})
			for _, stuck := range earlier[value] {
				stuck(search.Report{Method: "stuck"})
			}
			earlier[value] = append(earlier[value], tell)
			shown = append(shown, thinking.current()...)
		}}
	}
	players := thinking.overhear([]agent.Agent{expecting(10), expecting(20)}, []string{"a", "b"})
	if _, err := match.PlaySeries(t.Context(), g, players, &match.SeriesOptions{Matches: 2}); err != nil {
		t.Fatal(err)
	}
	// The first moves win for x in seven steps, and the seats change for the second match.
	want := slices.Concat(
		slices.Repeat([]string{"x (a) search: expects 10.0", "o (b) search: expects 20.0"}, 4)[:7],
		slices.Repeat([]string{"x (b) search: expects 20.0", "o (a) search: expects 10.0"}, 4)[:7],
	)
	if !slices.Equal(shown, want) {
		t.Errorf("shown %q, want %q", shown, want)
	}
}

func TestOverheardAgentsKeepTheirAbilities(t *testing.T) {
	g := ticTacToeOnTheProver(t)
	play := func(first thinker) (*match.Record, error) {
		silent := thinker{think: func(func(search.Report)) {}}
		return match.Play(t.Context(), g, newThoughts(g.Info()).overhear([]agent.Agent{first, silent}, []string{"a", "b"}), nil)
	}
	refusal := errors.New("not this game")
	if _, err := play(thinker{refusal: refusal}); !errors.Is(err, refusal) {
		t.Errorf("an agent that refuses gives %v", err)
	}
	turns := 0
	record, err := play(thinker{everyStep: true, think: func(func(search.Report)) { turns++ }})
	if err != nil || turns != len(record.Steps) {
		t.Errorf("a player that wants every step had %d turns in %+v: %v", turns, record, err)
	}
}

package foresight_test

import (
	"slices"
	"testing"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/circuit"
	"github.com/anygame-ggp/anygame/internal/circuit/foresight"
	"github.com/anygame-ggp/anygame/internal/joint"
	"github.com/anygame-ggp/anygame/internal/lang/gdl/gdltest"
)

// children calls visit with the state after each move of the one role that has a choice, or
// of the given role if none has. It reports false if another role has one.
func (g *subject) children(s game.State, role int, visit func(m game.Move, child game.State)) bool {
	legal := joint.New(len(g.Info().Roles))
	legal.Load(s)
	for r, moves := range legal.ByRole {
		if r != role && len(moves) > 1 {
			return false
		}
	}
	for _, m := range legal.ByRole[role] {
		child := g.NewState()
		child.CopyFrom(s)
		legal.Joint[role] = m
		child.Play(legal.Joint)
		visit(m, child)
	}
	return true
}

// outcome tells whether s is over with the best or the worst of a role's scores, if it has several.
func (g *subject) outcome(s game.State, role int) (h hint) {
	var points []int
	for _, goal := range g.plain.Whole.Roles[role].Goals {
		if goal.Points != circuit.NoScore && goal.Holds != circuit.False {
			points = append(points, goal.Points)
		}
	}
	if !s.Terminal() || len(points) < 2 {
		return h
	}
	score := int(s.AppendScores(nil)[role] - g.Info().MinScore)
	return hint{wins: score == slices.Max(points), loses: score == slices.Min(points)}
}

func (g *subject) rivalCanWin(s game.State, role int) (can bool) {
	for rival := range g.Info().Roles {
		if rival != role && !s.Terminal() {
			g.children(s, rival, func(_ game.Move, child game.State) { can = can || g.outcome(child, rival).wins })
		}
	}
	return can
}

// tally counts the moves that were checked.
type tally struct{ wins, losses, blunders int }

// checkMoves holds the hints of a role's moves to real lookahead.
func (g *subject) checkMoves(t *testing.T, s game.State, role int, blunders bool, seen *tally) {
	t.Helper()
	hints := g.hints(s, role)
	if len(hints) < 2 {
		return
	}
	g.children(s, role, func(m game.Move, child game.State) {
		if child.Err() != nil {
			return
		}
		got, want := hints[m], g.outcome(child, role)
		switch {
		case want.wins:
			seen.wins++
		case want.loses:
			seen.losses++
		case blunders && g.rivalCanWin(child, role):
			seen.blunders++
			want.loses = true
		}
		if blunders && child.Terminal() && !want.loses {
			want.loses = got.loses // the rival's moves are read even in a state that is over
		}
		if got.wins != want.wins || got.loses != want.loses {
			t.Fatalf("%s of role %d in %q has %+v, want %+v", s.MoveText(game.Role(role), m), role, s.Facts(), got, want)
		}
	})
}

func TestHintsAreExactInPlainTurnTakingGames(t *testing.T) {
	for _, c := range []struct {
		name                   string
		games                  int
		wins, losses, blunders bool
	}{
		{"tictactoe", 60, true, false, true},
		{"connect4", 20, true, false, true},
		{"trio", 20, true, false, true},
		{"nim", 60, true, false, true},
		{"breakthrough", 3, true, false, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, blunders := range []bool{false, true} {
				g, seen := newSubject(t, embedded(c.name), foresight.Options{Endings: true, Blunders: blunders}), tally{}
				g.walk(c.games, func(s game.State, legal *joint.Moves) {
					for role := range legal.ByRole {
						g.checkMoves(t, s, role, blunders, &seen)
					}
				})
				if seen.wins > 0 != c.wins || seen.losses > 0 != c.losses || seen.blunders > 0 != (c.blunders && blunders) {
					t.Errorf("the games showed %+v", seen)
				}
			}
		})
	}
}

// isPromised reports whether the hints of a role must be exact in s: they were not left out, each
// other role has one move in this phase, and play would go on if the role did nothing at all.
func (g *subject) isPromised(s game.State, role int) bool {
	facts, p := g.factsOf(s)
	phase, next := g.plain.Phases[p], g.plain.Phases[(p+1)%len(g.plain.Phases)]
	moves := make([]int32, len(phase.Roles))
	for r, other := range phase.Roles {
		if r != role && len(other.Moves) > 1 {
			return false
		}
	}
	moves[role] = -1
	values := phase.Eval(facts, moves)
	for f, fact := range phase.Facts {
		facts[f] = values.Of(fact.Next)
	}
	return !g.Info().Roles[role].Chance && !next.Eval(facts, nil).Of(next.Terminal)
}

func TestEndingsOfRandomGamesAreExactWherePromised(t *testing.T) {
	var seen tally
	gdltest.EachRandom(t, 120, func(t *testing.T, _ uint64, rules string) {
		g := newSubject(t, rules, foresight.Options{Endings: true})
		g.walk(10, func(s game.State, legal *joint.Moves) {
			for role := range legal.ByRole {
				if g.isPromised(s, role) {
					g.checkMoves(t, s, role, false, &seen)
				}
			}
		})
	})
	if t.Logf("%+v", seen); seen.wins < 10 || seen.losses < 10 {
		t.Error("too few endings were met")
	}
}

// relay is a game in which the first role may leave the second a move that ends it. Then the
// first gets the given score.
func relay(score string) string {
	return `(role a) (role b) (init (turn a)) (other a b) (other b a) (act open) (act rest) (act sing)
		(<= (legal ?r ?m) (true (turn ?r)) (act ?m)) (<= (legal ?r wait) (other ?r ?o) (true (turn ?o)))
		(<= (next (turn ?o)) (true (turn ?r)) (other ?r ?o))
		(<= (next ajar) (does a open)) (<= (next through) (does b open) (true ajar))
		(<= (next quit) (does a sing)) (<= terminal (or (true through) (true quit)))
		(<= (goal b 100) (true through)) (<= (goal b 0) (not (true through)))
		(<= (goal a ` + score + `) (true through)) (<= (goal a 50) (not (true through)))`
}

func TestARivalsWinIsNoLossIfItIsShared(t *testing.T) {
	for score, want := range map[string]bool{"0": true, "100": false} {
		g := newSubject(t, relay(score), everything)
		s := g.NewState()
		if got := g.hints(s, 0)[gdltest.Joint(t, s, "open", "wait")[0]].loses; got != want {
			t.Errorf("with a score of %s, opening loses: %v", score, got)
		}
	}
}

// fiveInARow has so many lines that exact blunders would cost too much.
const fiveInARow = `(role x) (role o) (other x o) (other o x) (init (turn x))
	(n 1 2) (n 2 3) (n 3 4) (n 4 5) (n 5 6) (n 6 7) (n 7 8) (i 1) (<= (i ?b) (n ?a ?b))
	(<= (way up ?a ?b) (n ?a ?b)) (<= (way down ?b ?a) (n ?a ?b)) (<= (way same ?a ?a) (i ?a))
	(slope up same) (slope same up) (slope up up) (slope up down)
	(<= (step (to ?u ?v) (at ?a ?b) (at ?c ?d)) (slope ?u ?v) (way ?u ?a ?c) (way ?v ?b ?d))
	(<= (taken ?p) (true (has ?r ?p))) (<= (free (at ?a ?b)) (i ?a) (i ?b) (not (taken (at ?a ?b))))
	(<= (legal ?r (put ?p)) (true (turn ?r)) (free ?p)) (<= (legal ?r wait) (other ?r ?o) (true (turn ?o)))
	(<= (next (turn ?o)) (true (turn ?r)) (other ?r ?o))
	(<= (next (has ?r ?p)) (does ?r (put ?p))) (<= (next (has ?r ?p)) (true (has ?r ?p)))
	(<= (five ?r) (true (has ?r ?a)) (step ?w ?a ?b) (true (has ?r ?b)) (step ?w ?b ?c) (true (has ?r ?c))
		(step ?w ?c ?d) (true (has ?r ?d)) (step ?w ?d ?e) (true (has ?r ?e)))
	(<= open (free ?p)) (<= terminal (five ?r)) (<= terminal (not open))
	(<= (goal ?r 100) (five ?r)) (<= (goal ?r 0) (other ?r ?o) (five ?o)) (<= (goal ?r 50) (role ?r) (not (five x)) (not (five o)))`

func TestThreatsAreBlockedWhereExactBlundersCostTooMuch(t *testing.T) {
	g, seen := newSubject(t, fiveInARow, foresight.Options{Endings: true, Blunders: true}), tally{}
	g.walk(2, func(s game.State, legal *joint.Moves) {
		if len(s.Facts()) > 50 { // a full board ends the game, which only exact hints see
			return
		}
		for role := range legal.ByRole {
			g.checkMoves(t, s, role, true, &seen)
		}
	})
	if seen.blunders == 0 {
		t.Errorf("the games showed %+v", seen)
	}
}

// ledge is a game in which both players step at once, and each may fall. The first move of each does.
const ledge = `
(role a) (role b) (init (time 0))
(<= (legal ?r fall) (role ?r)) (<= (legal ?r stay) (role ?r))
(<= (next (down ?r)) (does ?r fall))
(<= (next (time 1)) (true (time 0))) (<= (next (time 2)) (true (time 1)))
(<= terminal (true (down ?r))) (<= terminal (true (time 2)))
(<= (up ?r) (role ?r) (not (true (down ?r))))
(<= (goal ?r 100) (up ?r) (true (down ?o)))
(<= (goal ?r 0) (true (down ?r)) (up ?o))
(<= (goal ?r 50) (role ?r) (up a) (up b))
(<= (goal ?r 50) (role ?r) (true (down a)) (true (down b)))`

func TestAFatalMoveIsShunnedWhateverTheOthersDoAtOnce(t *testing.T) {
	g := newSubject(t, ledge, foresight.Options{Endings: true})
	s := g.NewState()
	for role := range 2 {
		hints := g.hints(s, role)
		for _, m := range s.AppendMoves(nil, game.Role(role)) {
			if text := s.MoveText(game.Role(role), m); hints[m].loses != (text == "fall") {
				t.Errorf("role %d: %s has the hint %+v", role, text, hints[m])
			}
		}
	}
}

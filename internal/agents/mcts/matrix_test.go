package mcts

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/anygame-ggp/anygame/game"
	tg "github.com/anygame-ggp/anygame/internal/testgame"
)

func guided(playouts int) Agent { return variant(withPlayouts(playouts), 1) }

// matrixGame is one step of two players, with the scores of the first by its own move.
func matrixGame(scores [][]float64) *tg.Node {
	root := &tg.Node{Choices: []int{len(scores), len(scores[0])}}
	for _, row := range scores {
		for _, score := range row {
			root.Next = append(root.Next, tg.End(score, 100-score))
		}
	}
	return root
}

func TestAMatrixIsPlayedCloseToItsEquilibrium(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for seed := range uint64(40) {
		scores, columns := make([][]float64, 2+rng.IntN(5)), 2+rng.IntN(5)
		for i := range scores {
			for range columns {
				scores[i] = append(scores[i], float64(rng.IntN(101)))
			}
		}
		g, _ := tg.Tree(tg.Roles(2, false), matrixGame(scores))
		p := join(t, guided(200), &tg.Wide{Game: g}, 0, seed)
		p.choose(t, g.NewState())

		// At an equilibrium, the best reply to each mix gets the same score.
		rows, cols := p.rootNode().joint.chooserOf(0), p.rootNode().joint.chooserOf(1)
		ofRow, ofColumn := make([]float64, len(scores)), make([]float64, columns)
		for i, row := range rows.arms {
			for j, col := range cols.arms {
				ofRow[i] += cols.mix[j] * scores[row.move][col.move]
				ofColumn[j] += rows.mix[i] * scores[row.move][col.move]
			}
		}
		most, least := math.Inf(-1), math.Inf(1)
		for _, score := range ofRow {
			most = max(most, score)
		}
		for _, score := range ofColumn {
			least = min(least, score)
		}
		if most-least > 3 {
			t.Errorf("%v: the mixes %v and %v allow %.1f to %.1f", scores, rows.mix, cols.mix, least, most)
		}
	}
}

func TestMovesAreDrawnFromTheMix(t *testing.T) {
	// The first move is right a quarter of the time, and the third never.
	g, _ := tg.Tree(tg.Roles(2, false), matrixGame([][]float64{{90, 0}, {30, 60}, {10, 10}}))
	var chosen [3]int
	for seed := range uint64(200) {
		chosen[join(t, guided(50), &tg.Wide{Game: g}, 0, seed).choose(t, g.NewState())]++
	}
	if chosen[0] < 32 || chosen[0] > 68 || chosen[2] > 0 {
		t.Errorf("the moves were chosen %v times", chosen)
	}
}

func TestAMatrixBelowTheRootIsWorthItsValue(t *testing.T) {
	// The matrix is worth 45. Its mean is 34, its best sure score 30, and its highest 90.
	matrix := [][]float64{{90, 0}, {30, 60}, {10, 10}}
	for sure, want := range map[float64]game.Move{40: 0, 50: 1} {
		g, _ := tg.Tree(tg.Roles(2, false), tg.Turn(0, matrixGame(matrix), tg.End(sure, 100-sure)))
		for seed := range uint64(5) {
			if got := join(t, guided(4000), &tg.Wide{Game: g}, 0, seed).choose(t, g.NewState()); got != want {
				t.Errorf("beside a sure %g, chose move %d", sure, got)
			}
		}
	}
}

func TestTheReportOfAMatrixFollowsItsMix(t *testing.T) {
	scores := make([][]float64, 7)
	for i := range scores {
		scores[i] = make([]float64, 7)
	}
	scores[3] = slices.Repeat([]float64{100}, 7)
	g, _ := tg.Tree(tg.Roles(2, false), matrixGame(scores))
	for seed := range uint64(8) {
		p := join(t, guided(100_000), &tg.Wide{Game: g}, 0, seed)
		chosen, root := p.choose(t, g.NewState()), p.rootNode()
		w := p.tree.workers[0]
		top, line := w.opinions(root)[0], w.line(root)
		if chosen != 3 || root.bestMove(0) != 3 || top.Move != 3 || top.Share < 0.9 || top.Value < 99 {
			t.Errorf("chose %d, proposed %d and reported %+v", chosen, root.bestMove(0), top)
		}
		if len(line) != 1 || !strings.HasPrefix(line[0], g.NewState().MoveText(0, 3)+" + ") {
			t.Errorf("the line is %q", line)
		}
		if root.visits > 200 {
			t.Errorf("49 proven joint moves got %d visits", root.visits)
		}
	}
}

func TestTheFirstVisitsToAMatrixMeetEveryMove(t *testing.T) {
	g := tg.Sums(2, 5, 4, true)
	p := join(t, guided(5), &tg.Wide{Game: g}, 0, 1)
	p.choose(t, g.NewState())
	table, edges := p.rootNode().joint, map[int]bool{}
	for _, c := range table.choosers {
		for _, arm := range c.arms {
			if arm.visits != 1 {
				t.Errorf("move %d of role %d has %d visits", arm.move, c.role, arm.visits)
			}
		}
	}
	for place := range 25 {
		edges[table.diagonal(place)] = true
	}
	if len(edges) != 25 {
		t.Errorf("the first pass tries %d of 25 joint moves", len(edges))
	}
}

func TestThreePlayersShareAMatrix(t *testing.T) {
	g := tg.Sums(3, 3, 4, true)
	for role := range game.Role(3) {
		p := join(t, guided(3000), &tg.Wide{Game: g}, role, 1)
		if move := p.choose(t, g.NewState()); move != 2 || !p.rootNode().isMatrix() {
			t.Errorf("role %d chose %d of 0 to 2", role, move)
		}
	}
}

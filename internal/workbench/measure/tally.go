package measure

import (
	"cmp"
	"slices"

	"github.com/anygame-ggp/anygame/game"
)

// maxBins is the most bars or points in a chart.
const maxBins = 40

type balance struct {
	Agent string `json:"agent"`
	// Games leaves out the Void ones, as all figures do. Fault is that of the first of those.
	Games int    `json:"games"`
	Void  int    `json:"voidGames"`
	Fault string `json:"fault"`
	Seats []seat `json:"seats"`
	// Draws have equal scores. In Shared games some seats, but not all, have the best.
	// A player alone wins with the highest score of the game, and otherwise draws.
	Draws    estimate `json:"draws"`
	Shared   estimate `json:"shared"`
	MinScore float64  `json:"minScore"`
	MaxScore float64  `json:"maxScore"`

	Length   estimate `json:"length"`
	Shortest int      `json:"shortest"`
	Longest  int      `json:"longest"`
	Lengths  []bar    `json:"lengths"`
	// Branching is the mean number of joint moves that the players have in a step.
	Branching float64 `json:"branching"`
	Steps     []band  `json:"steps"`
}

type seat struct {
	Role  string   `json:"role"`
	Wins  estimate `json:"wins"`
	Score estimate `json:"score"`
}

// bar counts the games whose length is From to To.
type bar struct {
	From  int `json:"from"`
	To    int `json:"to"`
	Games int `json:"games"`
}

// band is the choices in the steps From to To, counted from 1.
type band struct {
	From  int     `json:"from"`
	To    int     `json:"to"`
	Mean  float64 `json:"mean"`
	Least float64 `json:"least"`
	Most  float64 `json:"most"`
}

type spread struct{ n, sum, least, most float64 }

func (s *spread) join(t spread) {
	if s.n == 0 {
		*s = t
	} else if t.n > 0 {
		*s = spread{s.n + t.n, s.sum + t.sum, min(s.least, t.least), max(s.most, t.most)}
	}
}

type tally struct {
	info                       game.Info
	players                    []game.Role
	agent, fault               string
	games, void, draws, shared int
	wins                       []int
	scores                     []sample
	length                     sample
	byLength                   []int
	byStep                     []spread
}

func newTally(info game.Info) *tally {
	players := info.Players()
	return &tally{info: info, players: players, agent: "random", wins: make([]int, len(players)), scores: make([]sample, len(players))}
}

func (t *tally) add(p played) {
	if p.void != nil {
		t.void, t.fault = t.void+1, cmp.Or(t.fault, p.void.Error())
		return
	}
	t.games++
	t.addScores(p.scores)
	steps := len(p.choices)
	for len(t.byLength) <= steps {
		t.byLength, t.byStep = append(t.byLength, 0), append(t.byStep, spread{})
	}
	t.byLength[steps]++
	t.length.add(float64(steps), 1)
	for step, n := range p.choices {
		if n > 0 {
			t.byStep[step].join(spread{1, n, n, n})
		}
	}
}

func (t *tally) addScores(scores []float64) {
	best, leader, leaders := t.info.MinScore, 0, 0
	for _, r := range t.players {
		best = max(best, scores[r])
	}
	for i, r := range t.players {
		if t.scores[i].add(scores[r], 1); scores[r] == best {
			leader, leaders = i, leaders+1
		}
	}
	switch {
	case leaders == 1 && (len(t.players) > 1 || best == t.info.MaxScore):
		t.wins[leader]++
	case leaders == len(t.players):
		t.draws++
	default:
		t.shared++
	}
}

func (t *tally) balance() *balance {
	b := &balance{Agent: t.agent, Games: t.games, Void: t.void, Fault: t.fault, Seats: []seat{}, Lengths: []bar{}, Steps: []band{}}
	if t.games == 0 {
		return b
	}
	b.MinScore, b.MaxScore = t.info.MinScore, t.info.MaxScore
	for i, r := range t.players {
		b.Seats = append(b.Seats, seat{t.info.Roles[r].Name, shareOf(t.wins[i], t.games), t.scores[i].within(b.MinScore, b.MaxScore)})
	}
	b.Draws, b.Shared, b.Length = shareOf(t.draws, t.games), shareOf(t.shared, t.games), t.length.positive()
	b.Shortest, b.Longest = slices.IndexFunc(t.byLength, func(n int) bool { return n > 0 }), len(t.byLength)-1
	width := binWidth(b.Longest - b.Shortest + 1)
	for from := b.Shortest; from <= b.Longest; from += width {
		games := 0
		for _, n := range t.byLength[from:min(from+width, b.Longest+1)] {
			games += n
		}
		b.Lengths = append(b.Lengths, bar{from, from + width - 1, games})
	}
	var all spread
	width = binWidth(b.Longest)
	for from := 0; from < b.Longest; from += width {
		var s spread
		to := min(from+width, b.Longest)
		for _, step := range t.byStep[from:to] {
			s.join(step)
		}
		if all.join(s); s.n > 0 {
			b.Steps = append(b.Steps, band{from + 1, to, s.sum / s.n, s.least, s.most})
		}
	}
	b.Branching = all.sum / max(all.n, 1)
	return b
}

// binWidth is 1 or even, so that two players who take turns do not make a chart jagged.
func binWidth(values int) int {
	if values <= maxBins {
		return 1
	}
	return (values + 2*maxBins - 1) / (2 * maxBins) * 2
}

package cli

import (
	"fmt"
	"strings"

	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/match"
)

// What is printed for people of one match.
const (
	mostFaultsShown = 3
	mostStepsShown  = 1000
)

type seriesJSON struct {
	Roles      []string     `json:"roles"`
	Agents     []string     `json:"agents"`
	MeanScores []float64    `json:"mean_scores"`
	Intervals  [][2]float64 `json:"confidence_intervals"`
	Matches    []matchJSON  `json:"matches"`
	Void       *voidJSON    `json:"void"`
}

type voidJSON struct {
	Message string   `json:"message"`
	Play    []string `json:"play"`
}

type matchJSON struct {
	Seats  []int            `json:"seats"`
	Scores []float64        `json:"scores"`
	Moves  []string         `json:"moves"`
	Faults []agentFaultJSON `json:"faults"`
}

type agentFaultJSON struct {
	Step    int    `json:"step"`
	Role    string `json:"role"`
	Call    string `json:"call"`
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// matchReport prints the results of the match command.
type matchReport struct {
	con   *console
	info  game.Info
	specs []string
}

func playerNames(info game.Info) []string {
	var names []string
	for _, r := range info.Players() {
		names = append(names, info.Roles[r].Name)
	}
	return names
}

func stepTexts(steps []match.Step) []string {
	texts := make([]string, len(steps))
	for i, step := range steps {
		texts[i] = step.String()
	}
	return texts
}

func (r matchReport) asJSON(series *match.Series, void *match.VoidError) seriesJSON {
	result := seriesJSON{Roles: playerNames(r.info), Agents: r.specs, MeanScores: []float64{}, Intervals: [][2]float64{}, Matches: []matchJSON{}}
	if void != nil {
		result.Void = &voidJSON{void.Err.Error(), stepTexts(void.Play)}
	}
	for _, score := range series.Scores {
		result.MeanScores = append(result.MeanScores, score.Mean)
		result.Intervals = append(result.Intervals, [2]float64{score.Low, score.High})
	}
	for _, e := range series.Matches {
		faults := []agentFaultJSON{}
		for _, f := range e.Faults {
			faults = append(faults, agentFaultJSON{f.Step, r.info.Roles[f.Role].Name, string(f.Call), string(f.Kind), f.Msg})
		}
		result.Matches = append(result.Matches, matchJSON{e.Seats, withoutChance(r.info, e.Scores), stepTexts(e.Steps), faults})
	}
	return result
}

func (r matchReport) printMatch(number int, e match.Entry, withMoves bool) {
	if withMoves {
		r.con.printf("%s", wrapped("moves    ", stepTexts(e.Steps), r.con.width()))
	}
	var seats []string
	for i, role := range r.info.Players() {
		seats = append(seats, fmt.Sprintf("%s (%s) %s", r.info.Roles[role].Name, r.specs[e.Seats[i]], decimal(e.Scores[role])))
	}
	r.con.printf("match %d  %s, in %s\n", number, strings.Join(seats, ", "), counted(len(e.Steps), "step"))
	for _, f := range e.Faults[:min(len(e.Faults), mostFaultsShown)] {
		r.con.warnf("match %d, after %s: %s fault of %s in %s: %s", number, counted(f.Step, "step"), f.Kind, r.info.Roles[f.Role].Name, f.Call, f.Msg)
	}
	if more := len(e.Faults) - mostFaultsShown; more > 0 {
		r.con.warnf("match %d had %s", number, counted(more, "more fault"))
	}
}

func (r matchReport) printScores(series *match.Series) {
	if len(series.Matches) == 0 {
		return
	}
	seatOf := make(map[game.Role]int)
	for i, role := range r.info.Players() {
		seatOf[role] = i
	}
	faults, width := make([]int, len(r.specs)), len("agent")
	for _, e := range series.Matches {
		for _, f := range e.Faults {
			faults[e.Seats[seatOf[f.Role]]]++
		}
	}
	for _, spec := range r.specs {
		width = max(width, len(spec))
	}
	r.con.printf("\n%-*s  %6s  %-14s  %s\n", width, "agent", "mean", "95% interval", "faults")
	for i, score := range series.Scores {
		r.con.printf("%-*s  %6.1f  %-14s  %6d\n", width, r.specs[i], score.Mean, fmt.Sprintf("%.1f to %.1f", score.Low, score.High), faults[i])
	}
}

// printVoid gives the play one step a line, as replay reads it.
func (r matchReport) printVoid(number int, void *match.VoidError) {
	if len(void.Play) == 0 {
		r.con.notef("anygame: match %d is void: %v, in the first state", number, void.Err)
		return
	}
	r.con.notef("anygame: match %d is void: %v, after this play:", number, void.Err)
	for _, step := range void.Play[:min(len(void.Play), mostStepsShown)] {
		r.con.notef("%v", step)
	}
	if more := len(void.Play) - mostStepsShown; more > 0 {
		r.con.notef("; and %s", counted(more, "more step"))
	}
}

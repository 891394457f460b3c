package report

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/anygame-ggp/anygame/internal/tournament/study"
)

// sheet writes CSV in which text stays text, even for a spreadsheet.
type sheet struct {
	*csv.Writer
	fields []string
}

func newSheet(w io.Writer, header string) *sheet {
	s := &sheet{Writer: csv.NewWriter(w)}
	_ = s.Write(strings.Split(header, ",")) // end reports a failure
	return s
}

// row takes texts and numbers. A nil number is an empty field.
func (s *sheet) row(values ...any) {
	s.fields = s.fields[:0]
	for _, value := range values {
		var field string
		switch value := value.(type) {
		case string:
			field = inert(value)
		case *float64:
			if value != nil {
				field = strconv.FormatFloat(*value, 'f', -1, 64)
			}
		default:
			field = fmt.Sprint(value)
		}
		s.fields = append(s.fields, field)
	}
	_ = s.Write(s.fields)
}

func (s *sheet) end() error {
	s.Flush()
	return s.Error()
}

// inert puts an apostrophe before what a spreadsheet would take for a formula. Where the
// semicolon is the separator, a cell can also start after one.
func inert(text string) string {
	parts := strings.Split(text, ";")
	for i, part := range parts {
		if rest := strings.TrimLeft(part, ` "`); strings.IndexAny(rest, "=+-@\t\r\n＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

// eachSummary visits the summary of all games, with an empty name, and then that of each.
func (r *Report) eachSummary(visit func(game string, s *Summary)) {
	visit("", &r.Summary)
	for i := range r.Games {
		visit(r.Games[i].Name, &r.Games[i].Summary)
	}
}

// RatingsCSV writes a row for each game and agent.
func (r *Report) RatingsCSV(w io.Writer) error {
	out := newSheet(w, "game,agent,spec,matches,elo,elo_low,elo_high,score,score_low,score_high,fault_count")
	r.eachSummary(func(game string, summary *Summary) {
		for _, s := range summary.Ratings {
			out.row(game, s.Agent, s.Spec, s.Matches, s.Elo, s.EloLow, s.EloHigh, s.Score, s.ScoreLow, s.ScoreHigh, s.Faults)
		}
	})
	return out.end()
}

// CrossCSV writes a row for each game, agent and opponent.
func (r *Report) CrossCSV(w io.Writer) error {
	out := newSheet(w, "game,agent,opponent,wins,draws,losses,outcome")
	r.eachSummary(func(game string, summary *Summary) {
		for _, m := range summary.Cross {
			out.row(game, m.Agent, m.Opponent, m.Wins, m.Draws, m.Losses, &m.Outcome)
		}
	})
	return out.end()
}

// MatchesCSV writes a row for each match and role.
func MatchesCSV(ctx context.Context, w io.Writer, s *study.Study, from Source) error {
	out := newSheet(w, "match,game,pairing,round,seed,role,agent,score,fault_count,void_reason")
	err := from.Results(ctx, s, func(r *study.Result) error {
		game := &s.Games[s.Pairings[r.Pairing].Game]
		_, seed := s.Identity(r.Key)
		faults := make([]int, len(game.Roles))
		for _, f := range r.Faults {
			faults[f.Seat]++
		}
		for role, agent := range s.Seats(r.Key) {
			var score *float64
			if r.Void == "" {
				score = &r.Scores[role]
			}
			out.row(r.ID, game.Name, r.Pairing, r.Round, seed, game.Roles[role], s.Agents[agent].Name, score, faults[role], r.Void)
		}
		return out.Error()
	})
	if err != nil {
		return err
	}
	return out.end()
}

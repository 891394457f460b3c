// Package results shows the tournament databases in the user's folder: their ratings,
// their matches, and any match on the board.
//
// Every request reads a snapshot of its own and writes nothing, so a study may be running.
// A match is replayed from the rules in the database, and never from those in the editor.
package results

import (
	"context"
	"slices"

	"github.com/anygame-ggp/anygame/internal/tournament/report"
	"github.com/anygame-ggp/anygame/internal/tournament/store"
	"github.com/anygame-ggp/anygame/internal/tournament/study"
	"github.com/anygame-ggp/anygame/internal/workbench/desk"
)

const matchesPerPage = 15

// Methods returns the methods of the Results pane.
func Methods() desk.Methods {
	return desk.Methods{
		"results.list":    desk.Typed(list),
		"results.report":  desk.Typed(summary),
		"results.matches": desk.Typed(matches),
		"results.match":   desk.Typed(oneMatch),
		"results.view":    desk.Typed(view),
	}
}

type database struct {
	Database string `json:"database"`
}

func summary(ctx context.Context, d *desk.Desk, p database, _ func(any)) (*report.Report, error) {
	return read(ctx, d, p.Database, func(ctx context.Context, db *store.Reader, s *study.Study) (*report.Report, error) {
		return report.Build(ctx, s, db)
	})
}

// filter lets every match through where a field is empty.
type filter struct {
	database
	Game  string `json:"game"`
	Agent string `json:"agent"`
	// Outcome is "won", "lost", "drawn", "void" or "faults". The first two are for Agent if that is set.
	Outcome string `json:"outcome"`
	// Page counts from 0.
	Page int `json:"page"`
}

type page struct {
	Rows []row `json:"rows"`
	// Total counts the matches that pass the filter, and Skipped those before this page.
	Total   int `json:"total"`
	Skipped int `json:"skipped"`
}

type row struct {
	ID    string `json:"id"`
	Game  string `json:"game"`
	Round int    `json:"round"`
	// Roles, Agents and Scores are by seat.
	Roles  []string      `json:"roles"`
	Agents []string      `json:"agents"`
	Scores []float64     `json:"scores"`
	Void   string        `json:"void_reason"`
	Faults []study.Fault `json:"faults"`
}

func rowOf(s *study.Study, r *study.Result) row {
	g := &s.Games[s.Pairings[r.Pairing].Game]
	return row{r.ID, g.Name, r.Round + 1, g.Roles, s.Names(s.Seats(r.Key)), r.Scores, r.Void, r.Faults}
}

func (f *filter) accepts(r row, g *study.Game) bool {
	if f.Game != "" && r.Game != f.Game {
		return false
	}
	for seat, agent := range r.Agents {
		if (f.Agent == "" || agent == f.Agent) && f.fitsSeat(r, seat, g) {
			return true
		}
	}
	return false
}

func (f *filter) fitsSeat(r row, seat int, g *study.Game) bool {
	switch {
	case f.Outcome == "":
		return true
	case f.Outcome == "faults":
		return slices.ContainsFunc(r.Faults, func(fault study.Fault) bool { return fault.Seat == seat })
	case r.Void != "":
		return f.Outcome == "void"
	}
	best, worst := slices.Max(r.Scores), slices.Min(r.Scores)
	if len(r.Scores) == 1 {
		best, worst = g.MaxScore, g.MinScore
	}
	switch {
	case best == worst:
		return f.Outcome == "drawn"
	case r.Scores[seat] == best:
		return f.Outcome == "won"
	}
	return f.Outcome == "lost"
}

func matches(ctx context.Context, d *desk.Desk, f filter, _ func(any)) (page, error) {
	return read(ctx, d, f.Database, func(ctx context.Context, db *store.Reader, s *study.Study) (page, error) {
		// A page past the end gives the last one.
		p := page{Rows: []row{}}
		err := db.Results(ctx, s, func(result *study.Result) error {
			r := rowOf(s, result)
			if !f.accepts(r, &s.Games[s.Pairings[result.Pairing].Game]) {
				return nil
			}
			if p.Total/matchesPerPage <= max(f.Page, 0) {
				if len(p.Rows) == matchesPerPage {
					p.Rows, p.Skipped = p.Rows[:0], p.Total
				}
				p.Rows = append(p.Rows, r)
			}
			p.Total++
			return nil
		})
		return p, err
	})
}

package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/anygame-ggp/anygame/internal/source"
	"github.com/anygame-ggp/anygame/internal/tournament/report"
	"github.com/anygame-ggp/anygame/internal/tournament/store"
	"github.com/anygame-ggp/anygame/internal/tournament/study"
)

// toStandardOutput is the file of a report that is printed.
const toStandardOutput = "-"

type reportFlags struct {
	db, table, match string
	html, csv        outputFlag
	asJSON           bool
}

func newReportCommand(con *console) *cobra.Command {
	f := reportFlags{table: "ratings"}
	tables := []string{"ratings", "cross", "matches"}
	cmd := &cobra.Command{
		Use:   "report --db PATH",
		Short: "Show the ratings and tables of a tournament",
		Long: `Show ratings with 95% confidence intervals, cross tables, results by game and
counts of faults. It works while the tournament is running.

--html and --csv write to the file that follows them, or else to standard output.`,
		Example: `  anygame report --db study.db
  anygame report --db study.db --html study.html
  anygame report --db study.db --csv matches.csv --table matches
  anygame report --db study.db --match 3f9c0a17d2b84e6a51c7 | anygame replay tictactoe`,
		Args: func(cmd *cobra.Command, args []string) error { return f.check(cmd, args) },
		RunE: func(cmd *cobra.Command, _ []string) error {
			db, err := store.OpenReader(cmd.Context(), f.db)
			if err != nil {
				return err
			}
			defer func() { _ = db.Close() }()
			s, err := db.Study(cmd.Context())
			if err != nil {
				return err
			}
			if f.match != "" {
				return con.printStoredMatch(cmd.Context(), db, s, f.match, f.asJSON)
			}
			return con.writeReports(cmd.Context(), db, s, &f)
		},
	}
	cmd.Flags().StringVar(&f.db, "db", "", "the tournament's database, at `PATH`")
	f.html.add(cmd, "html", "write one page with plots")
	f.csv.add(cmd, "csv", "write a table as CSV")
	cmd.Flags().Var(checkedFlag[string]{&f.table, "NAME", func(text string) (string, error) {
		if !slices.Contains(tables, text) {
			return "", errors.New("the tables are " + strings.Join(tables, ", "))
		}
		return text, nil
	}}, "table", "table for --csv: "+strings.Join(tables, ", "))
	offer(cmd, "table", tables...)
	cmd.Flags().StringVar(&f.match, "match", "", "print the match with this `ID`, as replay reads it")
	addJSONFlag(cmd, &f.asJSON)
	return cmd
}

// outputFlag is a flag whose file may be left out. The flag parser leaves the word after
// such a flag among the arguments, so the flag notes where that would be.
type outputFlag struct {
	cmd      *cobra.Command
	path     string
	argument int
}

func (o *outputFlag) add(cmd *cobra.Command, name, usage string) {
	o.cmd = cmd
	cmd.Flags().VarPF(o, name, "", usage).NoOptDefVal = toStandardOutput
}

func (o *outputFlag) Type() string   { return "FILE" }
func (o *outputFlag) String() string { return o.path }

func (o *outputFlag) Set(path string) error {
	if o.path, o.argument = path, o.cmd.Flags().NArg(); path == "" {
		return errors.New("give the name of a file")
	}
	return nil
}

func (f *reportFlags) check(cmd *cobra.Command, args []string) error {
	for i, word := range args {
		html, csv := f.html.path == toStandardOutput && f.html.argument == i, f.csv.path == toStandardOutput && f.csv.argument == i
		switch {
		case html && csv:
			return errors.New("give --html and --csv a file each")
		case html:
			f.html.path = word
		case csv:
			f.csv.path = word
		default:
			return fmt.Errorf("report takes no argument, but has %s; name the database with --db", source.Quote(word))
		}
	}
	for _, path := range [...]string{f.html.path, f.csv.path} {
		if store.Holds(path) {
			return fmt.Errorf("%s is a database or a part of one, and is not written over; name another file", path)
		}
	}
	printed := f.html.path == toStandardOutput || f.csv.path == toStandardOutput
	switch {
	case f.db == "":
		return errors.New("report needs the tournament's database, as in --db study.db")
	case samePlace(f.html.path, f.csv.path), printed && f.asJSON:
		return errors.New("two forms of the report would go to one place; give --html and --csv a file each")
	case f.match != "" && f.html.path+f.csv.path != "":
		return errors.New("--match goes with neither --html nor --csv")
	case cmd.Flags().Changed("table") && f.csv.path == "":
		return errors.New("--table chooses the table for --csv; add that flag")
	}
	return nil
}

func (c *console) writeReports(ctx context.Context, db *store.Reader, s *study.Study, f *reportFlags) error {
	stop := c.showProgress(func() string { return "reading " + f.db })
	r, err := report.Build(ctx, s, db)
	if stop(); err != nil {
		return err
	}
	csv := map[string]func(io.Writer) error{
		"ratings": r.RatingsCSV,
		"cross":   r.CrossCSV,
		"matches": func(w io.Writer) error { return report.MatchesCSV(ctx, w, s, db) },
	}
	if err := errors.Join(c.writeReport(f.html.path, r.HTML), c.writeReport(f.csv.path, csv[f.table])); err != nil {
		return err
	}
	if !f.asJSON && f.html.path+f.csv.path != "" {
		return nil
	}
	return c.printReport(r, f.asJSON)
}

func (c *console) printReport(r *report.Report, asJSON bool) error {
	if asJSON {
		return c.printJSON(r)
	}
	c.printf("%s", r.Text(c.width()))
	return nil
}

// writeReport writes to a file or to standard output, and does nothing without a path.
func (c *console) writeReport(path string, write func(io.Writer) error) error {
	switch path {
	case "":
		return nil
	case toStandardOutput:
		return write(&wholeLines{to: c.out})
	}
	return report.Save(path, write)
}

// samePlace reports whether two outputs would be one.
func samePlace(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}

// wholeLines holds back the start of a line, as the console must not get half a character.
type wholeLines struct {
	to   io.Writer
	held []byte
}

func (w *wholeLines) Write(p []byte) (int, error) {
	w.held = append(w.held, p...)
	end := bytes.LastIndexByte(w.held, '\n') + 1
	_, err := w.to.Write(w.held[:end])
	w.held = w.held[end:]
	return len(p), err
}

type storedMatchJSON struct {
	ID      string           `json:"id"`
	Game    string           `json:"game"`
	RulesID string           `json:"rules_id"`
	Seed    uint64           `json:"seed,string"`
	Roles   []string         `json:"roles"`
	Agents  []string         `json:"agents"`
	Scores  []float64        `json:"scores"`
	Void    *voidJSON        `json:"void"`
	Moves   []string         `json:"moves"`
	Faults  []agentFaultJSON `json:"faults"`
}

// storedMatchAsJSON gives the keys that the match command also has the form that they have there.
func storedMatchAsJSON(s *study.Study, m *study.Result) storedMatchJSON {
	g := s.Games[s.Pairings[m.Pairing].Game]
	_, seed := s.Identity(m.Key)
	result := storedMatchJSON{
		ID: m.ID, Game: g.Name, RulesID: g.RulesID, Seed: seed, Roles: g.Roles, Agents: s.Names(s.Seats(m.Key)),
		Scores: m.Scores, Moves: append([]string{}, m.Moves...), Faults: []agentFaultJSON{},
	}
	if m.Void != "" {
		result.Scores, result.Void = nil, &voidJSON{m.Void, result.Moves}
	}
	for _, f := range m.Faults {
		result.Faults = append(result.Faults, agentFaultJSON{f.Step, g.Roles[f.Seat], f.Call, f.Kind, f.Message})
	}
	return result
}

// printStoredMatch puts what is not a step into comments.
func (c *console) printStoredMatch(ctx context.Context, db *store.Reader, s *study.Study, id string, asJSON bool) error {
	m, err := db.Match(ctx, s, id)
	if err != nil {
		return err
	}
	if asJSON {
		return c.printJSON(storedMatchAsJSON(s, m))
	}
	g, agents := s.Games[s.Pairings[m.Pairing].Game], s.Names(s.Seats(m.Key))
	_, seed := s.Identity(m.Key)
	comment := func(format string, args ...any) {
		c.printf("; %s\n", strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "))
	}
	comment("match %s of %s, seed %d", m.ID, g.Name, seed)
	for seat, role := range g.Roles {
		if m.Void == "" {
			comment("%s (%s) scored %s", role, agents[seat], decimal(m.Scores[seat]))
		} else {
			comment("%s (%s) has no score: %s", role, agents[seat], m.Void)
		}
	}
	for _, f := range m.Faults {
		comment("after %s: %s fault of %s in %s: %s", counted(f.Step, "step"), f.Kind, g.Roles[f.Seat], f.Call, f.Message)
	}
	for _, step := range m.Moves {
		c.printf("%s\n", step)
	}
	return nil
}

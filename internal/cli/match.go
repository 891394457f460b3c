package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/anygame-ggp/anygame"
	"github.com/anygame-ggp/anygame/agent"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents"
	"github.com/anygame-ggp/anygame/internal/ggp"
	"github.com/anygame-ggp/anygame/match"
)

const (
	defaultMoveTime = time.Second
	maxMatches      = 1_000_000
)

type matchCommand struct {
	con      *console
	load     anygame.Options
	options  match.SeriesOptions
	records  recordFolder
	curve    *curveFile
	scramble bool
	asJSON   bool
}

func newMatchCommand(con *console) *cobra.Command {
	m := matchCommand{con: con, options: match.SeriesOptions{Options: match.Options{StartTime: 10 * time.Second, Seed: 1}, Matches: 1}}
	cmd := &cobra.Command{
		Use:   "match GAME AGENT...",
		Short: "Play agents against each other",
		Long: `Play agents against each other, one for each role but chance, and report each
agent's mean score with a 95% confidence interval. An agent that is late or fails
gets a random move and a recorded fault.

An agent is http://HOST:PORT for any GGP player, or NAME or NAME:KEY=VALUE,KEY=VALUE:

` + strings.TrimRight(agents.Help(), "\n"),
		Example: `  anygame match connect4 mcts random
  anygame match breakthrough mcts flat --matches 20 --move-time 50ms
  anygame match tictactoe mcts:playouts=1000 mcts:playouts=100,c=1 --matches 100 --json
  anygame match connect4 mcts http://localhost:9147 --move-time 5s --scramble --record records`,
		Args:              gameAndAgents,
		ValidArgsFunction: completeGameAndAgents,
		RunE: func(cmd *cobra.Command, args []string) error {
			players, err := newAgents(args[1:])
			if err != nil {
				return err
			}
			return cmp.Or(m.run(cmd.Context(), args[0], players, args[1:]), closeAgents(players))
		},
	}
	addCountFlag(cmd, &m.options.Matches, "matches", maxMatches, "number of matches")
	addTimeFlag(cmd, &m.options.MoveTime, "move-time", "clock for each move (default 1s, or none if no agent needs one)")
	addTimeFlag(cmd, &m.options.StartTime, "start-time", "clock for compiling the game and for the agents to prepare")
	cmd.Flags().BoolVar(&m.options.FixedSeats, "fixed-seats", false, "keep the agents in the order given, not rotating")
	cmd.Flags().BoolVar(&m.scramble, "scramble", false, "send remote players the rules under random names")
	cmd.Flags().StringVar(&m.records.dir, "record", "", "save each match in the folder `DIR`, in GGP-Base's JSON")
	_ = cmd.MarkFlagDirname("record")
	m.curve = addCurveFlag(cmd)
	addSeedFlag(cmd, &m.options.Seed, "seed of chance and of the agents")
	addEngineFlag(cmd, &m.load.Engine)
	addJSONFlag(cmd, &m.asJSON)
	return cmd
}

func (m *matchCommand) run(ctx context.Context, name string, players []agent.Agent, specs []string) error {
	options, anyRemote := &m.options.Options, slices.ContainsFunc(specs, ggp.IsRemote)
	if options.MoveTime == 0 && slices.ContainsFunc(players, func(a agent.Agent) bool { return !agents.SelfPaced(a) }) {
		options.MoveTime = defaultMoveTime
	}
	if err := ggp.Prepare(players, options); err != nil {
		return usageError{err}
	}
	if m.scramble && !anyRemote {
		return usagef("--scramble is for remote players, and no agent is a URL")
	}
	for i := range players {
		if m.scramble {
			players[i] = ggp.Scramble(players[i])
		}
		if remote, ok := players[i].(ggp.Remote); ok && remote.Scrambled() {
			m.records.scrambled = true
		}
	}

	// Compiling and joining share the start clock, and joining keeps a quarter. A remote
	// player does both itself, so it gets the whole clock.
	start, reserved := time.Now(), options.StartTime/4+1
	m.load.Wait = max(options.StartTime-reserved, 1)
	g, err := m.con.loadGame(ctx, name, m.load)
	if err != nil {
		return err
	}
	defer closeGame(g)
	if !anyRemote {
		options.StartTime = max(options.StartTime-time.Since(start), reserved)
	}

	if names := playerNames(g.Info()); len(names) != len(players) {
		return usagef("%s needs %s, for %s, not %d", name, counted(len(names), "agent"), strings.Join(names, ", "), len(players))
	}
	if m.records.dir != "" {
		m.records.game, m.records.specs, m.records.options = g, specs, *options
		if err := m.records.open(); err != nil {
			return err
		}
	}
	return m.playSeries(ctx, g, players, specs)
}

func gameAndAgents(cmd *cobra.Command, args []string) error {
	if err := oneGame(cmd, args[:min(len(args), 1)]); err != nil {
		return err
	}
	if len(args) == 1 {
		return errors.New(`match needs an agent for each role after the game, such as "mcts random"`)
	}
	return nil
}

func completeGameAndAgents(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return completeGame(cmd, args, typed)
	}
	directive := cobra.ShellCompDirectiveNoFileComp
	if strings.Contains(typed, ":") {
		directive |= cobra.ShellCompDirectiveNoSpace
	}
	return agents.Complete(typed), directive
}

// addAgentFlag adds --agent. The default is the value now.
func addAgentFlag(cmd *cobra.Command, spec *string, usage string) {
	cmd.Flags().StringVar(spec, "agent", *spec, usage)
	_ = cmd.RegisterFlagCompletionFunc("agent", func(_ *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return agents.Complete(typed), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	})
}

func newAgents(specs []string) ([]agent.Agent, error) {
	players := make([]agent.Agent, len(specs))
	for i, spec := range specs {
		var err error
		if players[i], err = ggp.NewAgent(spec); err != nil {
			return nil, usageError{err}
		}
	}
	return players, nil
}

// closeAgents waits until agents that learn have saved what they learned.
func closeAgents(players []agent.Agent) (err error) {
	for _, a := range players {
		if closer, ok := a.(io.Closer); ok {
			err = errors.Join(err, closer.Close())
		}
	}
	return err
}

// playSeries prints the matches that were finished, however the series ends.
func (m *matchCommand) playSeries(ctx context.Context, g game.Game, players []agent.Agent, specs []string) error {
	c, options := m.con, m.options
	report := matchReport{con: c, info: g.Info(), specs: specs}
	ctx, halt := context.WithCancel(ctx)
	defer halt()
	var (
		finished, steps atomic.Int64
		unsaved         error
	)
	options.OnStep = func(step match.Step, s game.State) {
		if steps.Add(1); m.records.dir != "" {
			m.records.addStep(step, s)
		}
	}
	options.OnMatch = func(e match.Entry) {
		steps.Store(0)
		if number := int(finished.Add(1)); !m.asJSON {
			report.printMatch(number, e, options.Matches == 1)
		}
		if m.records.dir != "" {
			if unsaved = m.records.save(e); unsaved != nil {
				halt()
			}
		}
	}
	thinking := newThoughts(g.Info())
	if isTerminal(c.status.terminal) {
		players = thinking.overhear(players, specs)
	}
	stop := c.showProgress(func() string {
		place := fmt.Sprintf("match %s of %s, step %d", grouped(finished.Load()+1), grouped(options.Matches), steps.Load()+1)
		return strings.Join(append([]string{place}, thinking.current()...), "; ")
	})
	series, err := match.PlaySeries(ctx, g, players, &options)
	stop()
	if series == nil {
		return err
	}
	if last := series.Unfinished; last != nil && len(last.Steps) > 0 && m.records.dir != "" {
		unsaved = m.records.save(*last)
	}
	void, _ := errors.AsType[*match.VoidError](err)
	if void != nil {
		defer report.printVoid(len(series.Matches)+1, void)
		err = errReported
	}
	err = cmp.Or(unsaved, err, m.curve.write(g.Info(), specs, series))
	if m.asJSON {
		return cmp.Or(c.printJSON(report.asJSON(series, void)), err)
	}
	report.printScores(series)
	return err
}

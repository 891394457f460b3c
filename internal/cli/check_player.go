package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/anygame-ggp/anygame/internal/ggp"
)

type checkedPlayersJSON struct {
	Players []checkedPlayerJSON `json:"players"`
}

type checkedPlayerJSON struct {
	URL string `json:"url"`
	// Passed counts among the Required checks.
	Passed   int               `json:"passed_checks"`
	Required int               `json:"required_checks"`
	Checks   []ggp.CheckResult `json:"checks"`
}

func newCheckPlayerCommand(con *console) *cobra.Command {
	var (
		options  = ggp.CheckOptions{StartClock: 3 * time.Second, PlayClock: 2 * time.Second, Seed: 1}
		parallel = 4
		asJSON   bool
	)
	cmd := &cobra.Command{
		Use:   "check-player URL...",
		Short: "Check GGP players against the protocol",
		Long: `Play short matches with each player, and say what it got wrong: which message it was
sent, what it replied, and what it should have. How well it plays does not count.
Checks of what is merely good to have give notes. The exit status is 1 if a player
fails a required check.`,
		Example: `  anygame check-player http://localhost:9147
  anygame check-player $(cat class.txt) --json > grades.json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("check-player needs the URL of a player, such as http://localhost:9147")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, urls []string) error {
			if options.StartClock%time.Second != 0 || options.PlayClock%time.Second != 0 {
				return usagef("a player is told its clocks in whole seconds; give times such as 1s or 5s")
			}
			players, listed := make([]ggp.Remote, len(urls)), map[string]bool{}
			for i, url := range urls {
				var err error
				if players[i], err = ggp.NewRemote(url); err != nil {
					return usageError{err}
				}
				if listed[players[i].Address()] {
					return usagef("%s is listed twice", url)
				}
				listed[players[i].Address()] = true
			}
			return con.checkPlayers(cmd.Context(), players, urls, options, parallel, asJSON)
		},
	}
	addTimeFlag(cmd, &options.PlayClock, "move-time", "play clock, in whole seconds")
	addTimeFlag(cmd, &options.StartClock, "start-time", "start clock, in whole seconds")
	addCountFlag(cmd, &parallel, "parallel", 256, "most players to check at once")
	addSeedFlag(cmd, &options.Seed, "seed of the other roles' moves and of scrambling")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

// checkPlayers prints the players as they were given, each as soon as it is done.
func (c *console) checkPlayers(ctx context.Context, players []ggp.Remote, urls []string, options ggp.CheckOptions, parallel int, asJSON bool) error {
	var done, next atomic.Int64
	options.OnResult = func(ggp.CheckResult) { done.Add(1) }
	defer c.showProgress(func() string { return fmt.Sprintf("%s done", counted(done.Load(), "check")) })()
	outcomes := make([]chan []ggp.CheckResult, len(players))
	for i := range outcomes {
		outcomes[i] = make(chan []ggp.CheckResult, 1)
	}
	for range parallel {
		go func() {
			for i := next.Add(1) - 1; int(i) < len(players); i = next.Add(1) - 1 {
				results, _ := players[i].Check(ctx, options) // the error is that of ctx
				outcomes[i] <- results
			}
		}()
	}
	var (
		all    checkedPlayersJSON
		failed error
	)
	for i, outcome := range outcomes {
		player := checkedPlayerJSON{URL: urls[i], Checks: <-outcome}
		for _, check := range player.Checks {
			if check.Required {
				player.Required++
			}
			if check.Required && check.Passed {
				player.Passed++
			}
		}
		if player.Passed < player.Required {
			failed = errReported
		}
		if all.Players = append(all.Players, player); !asJSON && player.Required > 0 {
			c.printChecks(player, i == 0)
		}
	}
	if asJSON {
		return cmp.Or(c.printJSON(all), ctx.Err(), failed)
	}
	return cmp.Or(ctx.Err(), failed)
}

func (c *console) printChecks(player checkedPlayerJSON, first bool) {
	if !first {
		c.printf("\n")
	}
	c.printf("%s passed %d of %s\n", player.URL, player.Passed, counted(player.Required, "required check"))
	said := ""
	for _, check := range player.Checks {
		mark := "note"
		if check.Passed {
			mark = "ok"
		} else if check.Required {
			mark = "FAIL"
		}
		c.printf("  %-4s  %-19s  %s\n", mark, check.Name, check.Rule)
		if !check.Passed && check.Problem != said {
			said = check.Problem
			c.printf("        %s\n", said)
		}
	}
}

package cli

import (
	"cmp"
	"errors"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/anygame-ggp/anygame"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/bench"
)

const maxThreads = 1024

type benchJSON struct {
	Engine            string    `json:"engine"`
	Form              string    `json:"form"`
	Lanes             int       `json:"lanes"`
	LoadSeconds       float64   `json:"load_seconds"`
	Playouts          int64     `json:"playouts"`
	FaultyPlayouts    int64     `json:"faulty_playouts"`
	PlayoutsPerSecond float64   `json:"playouts_per_second"`
	StatesPerSecond   float64   `json:"states_per_second"`
	MeanLength        float64   `json:"mean_length"`
	MeanScores        []float64 `json:"mean_scores"`
}

func newBenchCommand(con *console) *cobra.Command {
	var (
		load    anygame.Options
		options = bench.Options{Time: 3 * time.Second, Threads: 1, Seed: 1}
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "bench GAME",
		Short: "Measure the speed of random playouts",
		Long: `Play uniformly random games from the first state to the end, and report their
speed, mean length and mean scores. The clock starts once the game is compiled.
At least one playout is finished, however long that takes.`,
		Example:           "  anygame bench connect4\n  anygame bench breakthrough --time 10s --threads 2 --engine portable --json",
		Args:              oneGame,
		ValidArgsFunction: completeGame,
		RunE: func(cmd *cobra.Command, args []string) error {
			start := time.Now()
			g, err := con.loadGame(cmd.Context(), args[0], load)
			if err != nil {
				return err
			}
			defer closeGame(g)
			loadTime := time.Since(start)
			var playouts atomic.Int64
			options.Progress = playouts.Store
			stop := con.showProgress(func() string { return "measuring: " + counted(playouts.Load(), "playout") })
			r, err := bench.Run(cmd.Context(), g, options)
			stop()
			const advice = `met a fault of the rules or did not end; "anygame check" shows a play that leads to one`
			if r.Faulty > 0 && r.Faulty == r.Playouts {
				err = cmp.Or(err, g.NewState().Err(), errors.Join(bench.FirstFault(cmd.Context(), g), errors.New("every playout "+advice)))
			} else if r.Faulty > 0 {
				con.warnf("%s of %s playouts %s", grouped(r.Faulty), grouped(r.Playouts), advice)
			}
			result := benchJSON{
				Engine: r.Engine, Form: r.Form, Lanes: r.Lanes, LoadSeconds: loadTime.Seconds(),
				Playouts: r.Playouts, FaultyPlayouts: r.Faulty,
				PlayoutsPerSecond: r.PlayoutsPerSecond, StatesPerSecond: r.StatesPerSecond,
				MeanLength: r.MeanLength, MeanScores: r.MeanScores,
			}
			if asJSON {
				return cmp.Or(con.printJSON(result), err)
			}
			printBench(con, g.Info(), result, options.Threads)
			return err
		},
	}
	addTimeFlag(cmd, &options.Time, "time", "how long to measure")
	addCountFlag(cmd, &options.Threads, "threads", maxThreads, "number of threads that run playouts")
	addSeedFlag(cmd, &options.Seed, "seed of the random moves")
	addEngineFlag(cmd, &load.Engine)
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func printBench(con *console, info game.Info, r benchJSON, threads int) {
	rate := func(x float64) string {
		if x < 100 {
			return decimal(x)
		}
		return grouped(int64(x + 0.5))
	}
	con.printf("engine       %s, on the %s, %s, %s\n", r.Engine, r.Form, counted(r.Lanes, "lane"), counted(threads, "thread"))
	con.printf("load time    %.3f s\n", r.LoadSeconds)
	con.printf("playouts     %s\n", grouped(r.Playouts))
	con.printf("playouts/s   %s\n", rate(r.PlayoutsPerSecond))
	con.printf("states/s     %s\n", rate(r.StatesPerSecond))
	con.printf("mean length  %.3f\n", r.MeanLength)
	if len(r.MeanScores) > 0 {
		con.printf("mean scores  %s\n", byPlayer(info, r.MeanScores))
	}
}

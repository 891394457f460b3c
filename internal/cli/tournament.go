package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/anygame-ggp/anygame/internal/tournament"
	"github.com/anygame-ggp/anygame/internal/tournament/play"
	"github.com/anygame-ggp/anygame/internal/tournament/queue"
	"github.com/anygame-ggp/anygame/internal/tournament/report"
	"github.com/anygame-ggp/anygame/internal/tournament/store"
	"github.com/anygame-ggp/anygame/internal/tournament/study"
)

// minAckWait keeps a busy worker from seeming dead.
const minAckWait = 100 * time.Millisecond

type tournamentFlags struct {
	queueFlags
	db, listen, engine string
	address            queue.Address
	parallel           int
	seed               uint64
	ackWait            time.Duration
	asJSON             bool
}

func newTournamentCommand(con *console) *cobra.Command {
	f := tournamentFlags{ackWait: queue.DefaultAckWait}
	cmd := &cobra.Command{
		Use:   "tournament FILE",
		Short: "Run or resume a study of agents over many games",
		Long: `Play the matches that a TOML file asks for, store them in a database, and report.
Running it again resumes, however it was stopped. Matches, games and agents can be
added to the file; any other change to it or to a game is refused.

  games = ["tictactoe", "my/breakthrough.kif"]  # paths start at this file
  agents = ["random", "mcts:playouts=1000"]
  matches = 100                  # for each game and pairing, seats rotating
  move_time = "100ms"            # default 1s, or none if no agent needs a clock
  start_time = "10s"
  seed = 1
  format = "round-robin"         # or "gauntlet": the first agent against the rest
  sprt = {elo0 = 0, elo1 = 20}   # optional: stop a pairing once the answer is known

With --listen or --nats the matches go to "anygame worker". Otherwise they are played
here, and no port opens.`,
		Example: `  anygame tournament study.toml --db study.db
  anygame tournament study.toml --listen 127.0.0.1:4222
  ` + tokenVariable + `=secret anygame tournament study.toml --listen :4222
  anygame tournament study.toml --nats tls://queue.example.org:4222 --creds me.creds`,
		Args: f.check,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			file, err := interruptible(ctx, func() (*study.File, error) { return study.ReadFile(args[0]) })
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("seed") {
				file.Seed = f.seed
			}
			db, s, err := con.beginStudy(ctx, file, f.db)
			if err != nil {
				return err
			}
			err = con.runStudy(ctx, db, s, &f)
			if err == nil || ctx.Err() != nil {
				err = cmp.Or(con.concludeStudy(context.WithoutCancel(ctx), db, s, &f), err)
			}
			return cmp.Or(err, db.Close())
		},
	}
	cmd.Flags().StringVar(&f.db, "db", "", "`PATH` of the SQLite database (default: FILE with .db for its extension)")
	cmd.Flags().StringVar(&f.listen, "listen", "", "serve a queue for workers at `HOST:PORT`, or PORT on loopback; beyond loopback it needs a token")
	f.add(cmd)
	addCountFlag(cmd, &f.parallel, "parallel", maxParallel,
		fmt.Sprintf("matches at once (default: one for each processor, or %d on a queue)", queue.DefaultCapacity))
	addTimeFlag(cmd, &f.ackWait, "ack-wait", "how long a worker may be silent before its match goes to another")
	addSeedFlag(cmd, &f.seed, "seed to use in place of the file's")
	addEngineFlag(cmd, &f.engine)
	addJSONFlag(cmd, &f.asJSON)
	return cmd
}

func (f *tournamentFlags) check(_ *cobra.Command, args []string) error {
	switch {
	case len(args) != 1 || args[0] == "":
		return errors.New("tournament takes one TOML file, which lists the games and the agents")
	case f.listen != "" && f.url != "":
		return errors.New("--listen serves a queue and --nats uses another; give one of them")
	case f.listen == "" && f.url == "" && f.Security != queue.Security{}:
		return errors.New("a token, credentials and TLS are for a queue; add --listen or --nats")
	case f.listen != "" && f.Creds != "":
		return errors.New("--creds is for a server named with --nats; protect --listen with a token")
	case f.listen != "" && f.CA != "" && f.Cert == "":
		return errors.New("with --listen, --tls-ca needs --tls-cert and --tls-key")
	case f.ackWait < minAckWait:
		return fmt.Errorf("--ack-wait must be at least %v", minAckWait)
	}
	f.db = cmp.Or(f.db, strings.TrimSuffix(args[0], filepath.Ext(args[0]))+".db")
	err := f.queueFlags.check()
	if err == nil && f.listen != "" {
		f.address, err = queue.ParseAddress(f.listen, f.Security)
	}
	if errors.Is(err, queue.ErrNeedsToken) {
		err = fmt.Errorf("%w: set %s or --token, here and for each worker, or listen on 127.0.0.1", err, tokenVariable)
	}
	return err
}

// beginStudy creates no database for a file with a mistake.
func (c *console) beginStudy(ctx context.Context, file *study.File, path string) (*store.Writer, *study.Study, error) {
	var rules map[string][]byte
	stop := c.showProgress(func() string { return "reading the games" })
	s, err := interruptible(ctx, func() (s *study.Study, err error) {
		s, rules, err = play.Prepare(ctx, file, c.warnAt)
		return s, err
	})
	if stop(); err != nil {
		return nil, nil, err
	}
	db, err := store.Open(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	if s, err = db.Begin(ctx, s, rules); err != nil {
		_ = db.Close()
		return nil, nil, err
	}
	for _, doubt := range s.Doubts() {
		c.warnf("%s", doubt)
	}
	return db, s, nil
}

func (c *console) runStudy(ctx context.Context, db *store.Writer, s *study.Study, f *tournamentFlags) (err error) {
	opts := tournament.Options{Progress: new(tournament.Progress), Warn: func(message string) { c.warnf("%s", message) }}
	slots := cmp.Or(f.parallel, runtime.GOMAXPROCS(0))
	if f.listen != "" || f.url != "" {
		conn, disconnect, connErr := c.reachQueue(ctx, f)
		if connErr != nil {
			return connErr
		}
		defer disconnect()
		options := queue.Options{Rules: db.Rules, Capacity: f.parallel, AckWait: f.ackWait}
		if options.Channel, err = db.Channel(ctx); err != nil {
			return err
		}
		workers, setUpErr := conn.Dispatch(ctx, options)
		if setUpErr != nil {
			return setUpErr
		}
		defer func() { workers.Close(err == nil) }()
		opts.Workers, slots = workers, min(slots, runtime.GOMAXPROCS(0))
	}
	arena := play.NewArena(play.Options{Rules: db.Rules, Name: processName(), Engine: f.engine, Remote: true, Notify: c.passNote})
	defer arena.Close()
	opts.Local = tournament.NewPool(ctx, slots, arena.Play)
	defer opts.Local.Close()

	start := time.Now()
	defer c.showProgress(func() string { return describeProgress(opts.Progress, time.Since(start)) })()
	return tournament.Run(ctx, db, s, opts)
}

func (c *console) reachQueue(ctx context.Context, f *tournamentFlags) (conn *queue.Conn, disconnect func(), err error) {
	if f.listen == "" {
		if conn, err = queue.Dial(ctx, f.url, f.Security, connectTime, c.passNote); err != nil {
			return nil, nil, err
		}
		c.notef("matches wait for: anygame worker --nats %s", f.shown)
		return conn, conn.Close, nil
	}
	server, err := queue.Listen(f.address, f.Security, c.passNote)
	if err != nil {
		return nil, nil, err
	}
	if !f.address.Loopback && f.Cert == "" {
		c.warnf("without --tls-cert, the token and the matches cross the network unencrypted")
	}
	if f.CA != "" {
		c.notef("matches wait for: anygame worker --nats %s --tls-cert FILE --tls-key FILE", server.URL)
	} else {
		c.notef("matches wait for: anygame worker --nats %s", server.URL)
	}
	return server.Conn, server.Close, nil
}

func describeProgress(p *tournament.Progress, elapsed time.Duration) string {
	const width = 20
	done, total := p.Done.Load(), max(p.Total.Load(), 1)
	filled := int(min(done*width/total, width))
	text := fmt.Sprintf("[%s%s] %s of %s", strings.Repeat("#", filled), strings.Repeat("-", width-filled), grouped(done), grouped(total))
	if fresh := done - p.Earlier.Load(); fresh > 0 {
		left := min(elapsed.Seconds()*float64(total-done)/float64(fresh), 1e9)
		text += fmt.Sprintf(", %v left", time.Duration(left+1)*time.Second)
	}
	return text
}

// concludeStudy prints the report. A void match is the game's fault, and fails the run.
func (c *console) concludeStudy(ctx context.Context, db *store.Writer, s *study.Study, f *tournamentFlags) error {
	r, err := report.Build(ctx, s, db)
	if err != nil {
		return err
	}
	err = c.printReport(r, f.asJSON)
	if r.Matches < r.Planned {
		c.notef("%s of %s are stored in %s; the same command resumes", grouped(r.Matches), matchCount(int64(r.Planned)), f.db)
	}
	for _, g := range r.Games {
		if g.FirstVoid != nil {
			c.notef("anygame: the rules of %s failed in %s: %s\nTo see a play that leads there: anygame report --db %s --match %s",
				g.Name, matchCount(int64(g.Void)), g.FirstVoid.Message, f.db, g.FirstVoid.Match)
			err = cmp.Or(err, errReported)
		}
	}
	return err
}

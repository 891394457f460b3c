package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/anygame-ggp/anygame"
	"github.com/anygame-ggp/anygame/agent"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents"
	"github.com/anygame-ggp/anygame/internal/ggp"
	"github.com/anygame-ggp/anygame/internal/source"
	"github.com/anygame-ggp/anygame/match"
)

type playCommand struct {
	con        *console
	load       anygame.Options
	spec, role string
	moveTime   time.Duration
	seed       uint64
}

func newPlayCommand(con *console) *cobra.Command {
	p := playCommand{con: con, spec: "best", load: anygame.Options{Wait: promptly}, moveTime: time.Second}
	cmd := &cobra.Command{
		Use:   "play GAME",
		Short: "Play against an agent in the terminal",
		Long: `Play one role against an agent, which takes all the others. Pick a move by its
number, its text or just its arguments; "help" explains, and "quit" leaves. You
have no clock, and forced moves are made for you. In a game of hidden information
you see only what your role does.

Agents:
` + strings.TrimRight(agents.Help(), "\n"),
		Example:           "  anygame play connect4\n  anygame play tictactoe --role o --agent random\n  anygame play mygame.kif --move-time 5s",
		Args:              oneGame,
		ValidArgsFunction: completeGame,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !cmd.Flags().Changed("seed") {
				p.seed = rand.Uint64()
			}
			return p.run(cmd.Context(), args[0])
		},
	}
	addAgentFlag(cmd, &p.spec, "`SPEC` of the agent to play against, or the URL of a GGP player")
	cmd.Flags().StringVar(&p.role, "role", "", "`NAME` of the role that you play (default the first)")
	offer(cmd, "role")
	addTimeFlag(cmd, &p.moveTime, "move-time", "time that the agent may think about a move")
	addSeedFlag(cmd, &p.seed, "seed of chance and of the agent (default a new one each time)")
	addEngineFlag(cmd, &p.load.Engine)
	return cmd
}

func (p *playCommand) run(ctx context.Context, name string) (err error) {
	opponent, err := ggp.NewAgent(p.spec)
	if err != nil {
		return usageError{err}
	}
	defer func() { err = cmp.Or(err, closeAgents([]agent.Agent{opponent})) }()
	// The game is not closed, as an agent may still be in it after Ctrl-C.
	g, err := p.con.loadGame(ctx, name, p.load)
	if err != nil {
		return err
	}
	info := g.Info()
	role, err := findPlayer(info, p.role)
	if err != nil {
		return err
	}
	if selective, ok := opponent.(agent.Selective); ok && len(info.Players()) > 1 {
		if refusal := selective.Accept(g); refusal != nil {
			return fmt.Errorf("%w; choose another with --agent", refusal)
		}
	}
	if err := ggp.Prepare(slices.Repeat([]agent.Agent{opponent}, len(info.Players())-1), &match.Options{MoveTime: p.moveTime}); err != nil {
		return usageError{err}
	}
	ctx, leave := context.WithCancelCause(ctx)
	defer leave(nil)
	you := newPerson(ctx, p.con, g, role, leave)
	var seats []agent.Agent
	for _, r := range info.Players() {
		if r == role {
			seats = append(seats, you)
		} else {
			seats = append(seats, timedAgent{opponent, p.moveTime})
		}
	}
	you.greet(p.spec)
	record, err := match.Play(ctx, g, seats, &match.Options{Seed: p.seed, OnStep: you.watch})
	you.setWaiting(false)
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errLeft):
		p.con.printf("You left the game.\n")
		return nil
	case cause != nil:
		return cause
	case err != nil:
		return err
	}
	for _, f := range record.Faults {
		p.con.warnf("the agent for %s had a fault after %s: %s", info.Roles[f.Role].Name, counted(f.Step, "step"), f.Msg)
	}
	p.con.printf("Game over: %s.%s\n", byPlayer(info, withoutChance(info, record.Scores)), verdict(info, role, record.Scores))
	return nil
}

func findPlayer(info game.Info, name string) (game.Role, error) {
	players := info.Players()
	if i := slices.IndexFunc(players, func(r game.Role) bool { return info.Roles[r].Name == name }); i >= 0 {
		return players[i], nil
	}
	var names []string
	for _, r := range players {
		if name == "" || strings.EqualFold(info.Roles[r].Name, name) {
			return r, nil
		}
		names = append(names, info.Roles[r].Name)
	}
	if names == nil {
		return 0, errors.New("the game has no role but chance, so there is nothing to play")
	}
	return 0, usagef("the game has no player %s; give --role one of %s", source.Quote(name), strings.Join(names, ", "))
}

// verdict compares a role's score with the best of the others.
func verdict(info game.Info, role game.Role, scores []float64) string {
	if len(info.Players()) == 1 {
		return ""
	}
	rival := info.MinScore
	for _, r := range info.Players() {
		if r != role {
			rival = max(rival, scores[r])
		}
	}
	switch {
	case scores[role] > rival:
		return " You win."
	case scores[role] < rival:
		return " You lose."
	}
	return " A draw."
}

// timedAgent gives an agent a clock of its own in a match that has none.
type timedAgent struct {
	agent.Agent
	moveTime time.Duration
}

func (a timedAgent) Join(ctx context.Context, seat agent.Seat) (agent.Player, error) {
	if _, remote := a.Agent.(ggp.Remote); !remote { // which has a start clock of its own
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, a.moveTime)
		defer cancel()
	}
	seat.MoveTime = a.moveTime
	player, err := a.Agent.Join(ctx, seat)
	if player == nil {
		return nil, err
	}
	return timedPlayer{player, a.moveTime}, err
}

type timedPlayer struct {
	agent.Player
	moveTime time.Duration
}

func (p timedPlayer) Choose(ctx context.Context, t agent.Turn) (agent.Choice, error) {
	ctx, cancel := context.WithTimeout(ctx, p.moveTime)
	defer cancel()
	return p.Player.Choose(ctx, t)
}

func (p timedPlayer) EveryStep() bool { return wantsEveryStep(p.Player) }

func wantsEveryStep(p agent.Player) bool {
	stepwise, ok := p.(agent.Stepwise)
	return ok && stepwise.EveryStep()
}

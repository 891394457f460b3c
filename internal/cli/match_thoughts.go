package cli

import (
	"context"
	"fmt"
	"sync"

	"github.com/anygame-ggp/anygame/agent"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/agents/search"
)

// thoughts has the latest report of each role, for the line of progress. It is safe to share.
type thoughts struct {
	roles  []game.RoleInfo
	mu     sync.Mutex
	latest []thought
}

type thought struct {
	// call is the context of the call that made the report. The referee ends it once it has
	// the answer or gives up waiting.
	call   context.Context
	spec   string
	report search.Report
}

func newThoughts(info game.Info) *thoughts {
	return &thoughts{roles: info.Roles, latest: make([]thought, len(info.Roles))}
}

// overhear returns agents that play as the given ones do, and report to t.
func (t *thoughts) overhear(players []agent.Agent, specs []string) []agent.Agent {
	overheard := make([]agent.Agent, len(players))
	for i, a := range players {
		overheard[i] = overheardAgent{a, specs[i], t}
	}
	return overheard
}

// current has a text for each role that has reported and is still thinking.
func (t *thoughts) current() (texts []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for role, latest := range t.latest {
		if latest.call != nil && latest.call.Err() == nil {
			texts = append(texts, fmt.Sprintf("%s (%s) %v", t.roles[role].Name, latest.spec, latest.report))
		}
	}
	return texts
}

func (t *thoughts) listenTo(call context.Context, role game.Role, spec string) context.Context {
	return search.WithListener(call, func(r search.Report) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if call.Err() == nil { // a stuck search must not hide the report of a later turn
			t.latest[role] = thought{call, spec, r}
		}
	})
}

type overheardAgent struct {
	agent.Agent
	spec     string
	thoughts *thoughts
}

func (a overheardAgent) Accept(g game.Game) error {
	if selective, ok := a.Agent.(agent.Selective); ok {
		return selective.Accept(g)
	}
	return nil
}

func (a overheardAgent) Join(ctx context.Context, seat agent.Seat) (agent.Player, error) {
	listen := func(call context.Context) context.Context { return a.thoughts.listenTo(call, seat.Role, a.spec) }
	player, err := a.Agent.Join(listen(ctx), seat)
	if player == nil {
		return nil, err
	}
	return overheardPlayer{player, listen}, err
}

type overheardPlayer struct {
	agent.Player
	listen func(call context.Context) context.Context
}

func (p overheardPlayer) Choose(ctx context.Context, t agent.Turn) (agent.Choice, error) {
	return p.Player.Choose(p.listen(ctx), t)
}

func (p overheardPlayer) EveryStep() bool { return wantsEveryStep(p.Player) }

package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/anygame-ggp/anygame/internal/agents/adaptive"
	"github.com/anygame-ggp/anygame/internal/agents/ants"
	"github.com/anygame-ggp/anygame/internal/agents/learned"
)

const defaultRulesShown = 20

// learnedJSON is one section. It has the part of its agent, or none if that is unknown.
type learnedJSON struct {
	Agent   string `json:"agent"`
	Game    string `json:"game"`
	RulesID string `json:"rules_id"`
	Role    string `json:"role"`
	*adaptive.Report
	States []ants.Place `json:"known_states,omitempty"`
}

func newLearnedCommand(con *console) *cobra.Command {
	var (
		strategy adaptive.Strategy
		top      int
		asJSON   bool
	)
	cmd := &cobra.Command{
		Use:   "learned FILE",
		Short: "Print what an agent has learned",
		Long: `Print the rules of adaptive and the trails of ants, for each game and role in a
file that they wrote with the option file=FILE. The most used come first.`,
		Example: `  anygame match tictactoe adaptive:strategy=D,file=my.learned random --matches 100
  anygame learned my.learned
  anygame learned my.learned --strategy A --top 5`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("learned takes one file, which an agent wrote with the option file=FILE")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			stop := con.showProgress(func() string { return "reading " + args[0] })
			sections, err := interruptible(cmd.Context(), func() ([]learnedJSON, error) { return readLearned(args[0], strategy) })
			if stop(); err != nil {
				return err
			}
			if top == 0 {
				top = map[bool]int{true: math.MaxInt, false: defaultRulesShown}[asJSON]
			}
			if asJSON {
				for i := range sections {
					sections[i].keep(top)
				}
				return con.printJSON(map[string]any{"sections": sections})
			}
			con.printLearned(sections, top)
			return nil
		},
	}
	cmd.Flags().Var(checkedFlag[adaptive.Strategy]{&strategy, "LETTER", func(text string) (adaptive.Strategy, error) {
		if text = strings.ToUpper(text); !slices.Contains(adaptive.Strategies(), text) {
			return "", errors.New("the strategies are " + strings.Join(adaptive.Strategies(), ", "))
		}
		return adaptive.Strategy(text), nil
	}}, "strategy", "print the rules that this strategy draws from adaptive's matches (default: that of the last)")
	offer(cmd, "strategy", adaptive.Strategies()...)
	addCountFlag(cmd, &top, "top", math.MaxInt32, fmt.Sprintf("most rules or states to print for a role (default %d, or all as JSON)", defaultRulesShown))
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func readLearned(path string, strategy adaptive.Strategy) ([]learnedJSON, error) {
	f, err := learned.Read(path)
	if err != nil {
		return nil, err
	}
	sections := []learnedJSON{}
	for _, s := range f.Sections {
		section := learnedJSON{Agent: s.Agent, Game: s.Game, RulesID: s.Rules, Role: s.Role}
		switch s.Agent {
		case adaptive.Name:
			section.Report, err = adaptive.Describe(f, s, strategy)
		case ants.Name:
			section.States, err = ants.Places(f, s)
		}
		if err != nil {
			return nil, err
		}
		sections = append(sections, section)
	}
	return sections, nil
}

// keep cuts the section to its first rules or states, and returns how many that drops.
func (s *learnedJSON) keep(top int) int {
	all := len(s.States)
	s.States = s.States[:min(all, top)]
	if s.Report != nil {
		all = len(s.Rules)
		s.Rules = s.Rules[:min(all, top)]
	}
	return max(0, all-top)
}

func (c *console) printLearned(sections []learnedJSON, top int) {
	if len(sections) == 0 {
		c.printf("nothing has been learned yet\n")
	}
	for i, s := range sections {
		if i > 0 {
			c.printf("\n")
		}
		c.printf("%s as %s in %s (rules %.8s): ", s.Agent, s.Role, s.Game, s.RulesID)
		switch {
		case s.Report != nil:
			c.printf("%s of %s won; strategy %s has %s\n", grouped(s.Successes), grouped(s.Matches), s.Strategy, counted(len(s.Rules), "rule"))
		case s.Agent == ants.Name:
			c.printf("trails from %s\n", counted(len(s.States), "state"))
		default:
			c.printf("this anygame does not know that agent\n")
		}
		dropped := s.keep(top)
		if s.Report != nil {
			c.printAdaptiveRules(s.Report)
		}
		c.printTrails(s.States)
		if dropped > 0 {
			c.printf("  and %s more; raise --top to see them\n", grouped(dropped))
		}
	}
}

func (c *console) printAdaptiveRules(report *adaptive.Report) {
	for _, rule := range report.Rules {
		what := "aim for"
		if rule.Move != "" {
			what = "play " + rule.Move + " to reach"
		}
		c.printf("  seen %s, last in match %s, mean outcome %s: %s\n", counted(rule.Visits, "time"), grouped(rule.Latest), decimal(rule.MeanOutcome), what)
		c.printf("%s", wrapped("    ", rule.Facts, c.width()))
	}
}

func (c *console) printTrails(states []ants.Place) {
	for _, state := range states {
		c.printf("  state %s, %s\n", state.State, counted(state.Walks, "walk"))
		for _, t := range state.Trails {
			c.printf("    pheromone %5.3f  desirability %5.3f  walks %7s  %s\n", t.Pheromone, t.Desirability, grouped(t.Walks), t.Move)
		}
	}
}

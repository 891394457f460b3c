package agents

import (
	"fmt"
	"math"

	"github.com/anygame-ggp/anygame/agent"
	"github.com/anygame-ggp/anygame/internal/agents/flat"
	"github.com/anygame-ggp/anygame/internal/agents/judge"
	"github.com/anygame-ggp/anygame/internal/agents/mcts"
	"github.com/anygame-ggp/anygame/internal/agents/random"
	"github.com/anygame-ggp/anygame/internal/agents/search"
)

// Kinds lists the agents.
func Kinds() []Kind {
	return []Kind{
		randomKind(), flatKind(), mctsKind(), alphabetaKind(), antsKind(), adaptiveKind(),
		decomposeKind(), ismctsKind(), bestKind(),
	}
}

func randomKind() Kind {
	return Kind{
		Name:    "random",
		Summary: "picks uniformly among its legal moves",
		build:   func() agent.Agent { return random.Agent{} },
	}
}

func flatKind() Kind {
	var a flat.Agent
	return Kind{
		Name:    "flat",
		Summary: "picks the move whose random playouts score best",
		Options: limitOptions(&a.Limits),
		build:   func() agent.Agent { return a },
	}
}

func mctsKind() Kind {
	a, leaf := mcts.Default(), judge.Random
	return Kind{
		Name:    "mcts",
		Summary: "Monte Carlo tree search that also proves wins and losses",
		Options: append(limitOptions(&a.Limits),
			countOption("threads", &a.Threads, 256, "threads that share the tree (default 1)"),
			sizeOption("memory", &a.Memory, "most memory for the tree"),
			numberOption("c", &a.Exploration, 100, "weight of exploration"),
			countOption("leaves", &a.Leaves, 4096, fmt.Sprintf("most leaves in a batch (default %d under a clock)", mcts.DefaultLeaves)),
			countOption("each", &a.Each, 1<<16, "playouts from each leaf (default: fill the lanes)"),
			numberOption("loss", &a.VirtualLoss, 1, "virtual loss of a visit under way"),
			switchOption("batch", &a.Batch, "off plays one leaf and one playout at a time"),
			switchOption("guide", &a.Guide, "on tries moves by a learned history, and solves matrices"),
			switchOption("merge", &a.Merge, "on shares the nodes of equal states"),
			choiceOption("leaf", &leaf, judge.Methods(), "how a leaf is judged"),
		),
		build: func() agent.Agent {
			a.Judge = judge.New(leaf)
			return a
		},
	}
}

func limitOptions(l *search.Limits) []Option {
	return []Option{
		countOption("playouts", &l.Playouts, math.MaxInt32, "most playouts for a move"),
		timeOption("time", &l.Time, "most time for a move, whatever the clock allows"),
	}
}

package judge

import (
	"context"
	"slices"
	"time"

	"github.com/anygame-ggp/anygame/game"
)

// playoutsOfLeaf is how many lanes a search gives to a leaf.
const playoutsOfLeaf = 16

// Pace is how fast a method judges the first state.
type Pace struct {
	Lanes int
	// Batch is the time for one playout in each lane.
	Batch time.Duration
	// Steps is the mean length of those playouts, or 0 if none ended.
	Steps float64
}

// Leaf is about the time that a search takes for a leaf, with its work in the tree.
func (p Pace) Leaf() time.Duration {
	const treeTime = 1500 * time.Nanosecond
	if p.Lanes > playoutsOfLeaf {
		return treeTime + p.Batch*playoutsOfLeaf/time.Duration(p.Lanes)
	}
	return treeTime + p.Batch/time.Duration(max(p.Lanes, 1))
}

// step is the time for one step of one playout.
func (p Pace) step() time.Duration {
	return time.Duration(float64(p.Batch) / (float64(p.Lanes) * max(p.Steps, 1)))
}

func (p Pace) leavesIn(d time.Duration) float64 { return float64(d) / float64(p.Leaf()) }

// measure takes the quickest of a few runs, as others may have been interrupted.
func measure(ctx context.Context, g game.Game) Pace {
	const runs, limit = 4, 200 * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	playouts := game.NewPlayouts(g, 0)
	p := Pace{Lanes: playouts.Lanes(), Batch: limit}
	batches := max(1, playoutsOfLeaf/2/p.Lanes) // single playouts differ much in length
	leaves := 1
	if p.Lanes <= playoutsOfLeaf { // an estimate is made once for a leaf
		leaves = p.Lanes
	}
	from, sums := slices.Repeat([]game.State{g.NewState()}, leaves), make([]float64, leaves*len(g.Info().Roles))
	for range runs {
		began := time.Now()
		if playouts.Run(ctx, from, batches*p.Lanes/leaves, sums) != nil {
			break
		}
		tally := playouts.Tally()
		p.Batch, p.Steps = min(p.Batch, time.Since(began)/time.Duration(batches)), float64(tally.Steps)/float64(max(tally.Playouts, 1))
	}
	return p
}

package conformance

import (
	"runtime"
	"testing"

	"github.com/anygame-ggp/anygame"
	"github.com/anygame-ggp/anygame/game"
	"github.com/anygame-ggp/anygame/internal/analysis"
)

// A tree keeps to its memory only if states tell the truth. The bytes are counted, not timed.
func TestStatesKnowTheirSize(t *testing.T) {
	allocated := func() uint64 {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return stats.TotalAlloc
	}
	for _, name := range []string{"connect4.kif", "breakthrough.hrg", "hex.rbg", "chess.gg", "ludo.gg"} {
		g, err := anygame.Load(t.Context(), name, nil)
		if err != nil {
			t.Fatal(err)
		}
		first, copies, least := g.NewState(), make([]game.State, 100), ^uint64(0)
		first.Terminal()
		for range 5 { // other goroutines may allocate too
			before := allocated()
			for i := range copies {
				copies[i] = g.NewState()
				copies[i].CopyFrom(first)
			}
			least = min(least, (allocated()-before)/uint64(len(copies)))
		}
		if told := float64(analysis.BytesOf(copies[0])); told < 0.8*float64(least) || told > 1.2*float64(least) {
			t.Errorf("%s: a state takes %d bytes, and tells of %g", name, least, told)
		}
	}
}

package study

import (
	"errors"
	"fmt"
	"time"
)

// Key is the place of a match in a study.
type Key struct {
	Pairing int `json:"pairing"`
	Round   int `json:"round"`
}

// Job is a match to be played. It needs nothing else but the bytes of the rules.
type Job struct {
	Key
	ID        string        `json:"id"`
	Seed      uint64        `json:"seed,string"`
	Game      Game          `json:"game"`
	Members   []Member      `json:"members"`
	MoveTime  time.Duration `json:"move_time_ns"`
	StartTime time.Duration `json:"start_time_ns"`
}

// Member is an agent as it enters one match. [Seating] gives it its role.
type Member struct {
	Spec   string `json:"spec"`
	Memory []byte `json:"memory,omitempty"`
}

// Result is a match that was played to its end, or to a fault of the rules.
type Result struct {
	Key
	ID string `json:"id"`
	// Scores are by role. There are none if the match is void.
	Scores []float64 `json:"scores"`
	// Void is the fault of the rules, if the match met one.
	Void string `json:"void_reason,omitempty"`
	// Moves has the steps, as replay reads them.
	Moves  []string `json:"moves"`
	Faults []Fault  `json:"faults"`
	// Memories has what each member knows now, if any of them learns.
	Memories [][]byte `json:"memories,omitempty"`

	// The rest may differ between two runs of one match.
	Engine  string  `json:"engine"`
	Worker  string  `json:"worker"`
	Seconds float64 `json:"seconds"`
}

// Fault is a failure of an agent, as the referee recorded it.
type Fault struct {
	Step int `json:"step"`
	// Seat is an index into [Game.Roles].
	Seat    int    `json:"seat"`
	Call    string `json:"call"`
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// Check says why r, which was read or received, cannot be a result of this study.
func (s *Study) Check(r *Result) error {
	if r.Pairing < 0 || r.Pairing >= len(s.Pairings) || r.Round < 0 || r.Round >= s.Matches {
		return errors.New("the study has no such match")
	}
	if id, _ := s.Identity(r.Key); id != r.ID {
		return errors.New("its id is that of another match")
	}
	game := &s.Games[s.Pairings[r.Pairing].Game]
	seats := len(game.Roles)
	if r.Void == "" && len(r.Scores) != seats || r.Void != "" && len(r.Scores) > 0 {
		return fmt.Errorf("it has %d scores", len(r.Scores))
	}
	// A game's declared range is a bound for the exact scores; rounding may pass it.
	const slack = 1e-9
	for _, score := range r.Scores {
		if share := game.Share(score); !(share >= -slack && share <= 1+slack) {
			return fmt.Errorf("the score %v is out of range", score)
		}
	}
	for _, f := range r.Faults {
		if f.Seat < 0 || f.Seat >= seats {
			return fmt.Errorf("it has a fault in seat %d", f.Seat)
		}
	}
	return nil
}

// Shares returns the scores of a match by member of its pairing, scaled from 0 to 1.
// It returns nil for a void match.
func (s *Study) Shares(k Key, scores []float64) []float64 {
	if len(scores) == 0 {
		return nil
	}
	game := &s.Games[s.Pairings[k.Pairing].Game]
	shares := make([]float64, len(scores))
	for role, member := range Seating(len(scores), k.Round) {
		shares[member] = min(max(game.Share(scores[role]), 0), 1)
	}
	return shares
}

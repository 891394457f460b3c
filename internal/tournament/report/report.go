// Package report sums up the matches in a tournament's database, and writes the result for
// a terminal, as CSV, and as one HTML page that needs nothing else.
//
// It reads the matches once and keeps only sums, so its memory does not grow with their
// number. Equal matches give an equal report, in whatever order they were stored. Names come
// from users, and stay text in every form.
package report

import (
	"context"

	"github.com/anygame-ggp/anygame/internal/tournament/rating"
	"github.com/anygame-ggp/anygame/internal/tournament/study"
)

// Source gives the matches of a study, as a reader of the store does.
type Source interface {
	Results(ctx context.Context, s *study.Study, visit func(*study.Result) error) error
}

// Report is the state of a tournament. Its JSON is that of the commands.
type Report struct {
	Name   string       `json:"name"`
	Format study.Format `json:"format"`
	Seed   uint64       `json:"seed,string"`
	Summary
	Games []Game       `json:"games"`
	SPRT  *rating.SPRT `json:"sprt"`
	Tests []Test       `json:"tests"`

	file string
}

// Summary covers all games or one.
type Summary struct {
	// Matches counts those that are finished, with the Void ones, out of Planned.
	Matches int `json:"matches"`
	Planned int `json:"planned"`
	Void    int `json:"void_matches"`
	// Ratings has every agent, the best first.
	Ratings []Standing `json:"ratings"`
	// Cross has every two agents that have met, from both sides.
	Cross []Meeting `json:"cross"`
}

// Game is the part of a report on one game.
type Game struct {
	Name     string   `json:"name"`
	Language string   `json:"language"`
	RulesID  string   `json:"rules_id"`
	Roles    []string `json:"roles"`
	MinScore float64  `json:"min_score"`
	MaxScore float64  `json:"max_score"`
	// RoleScores has the mean score of each role, once a match has been scored.
	RoleScores []float64 `json:"role_scores"`
	// Engines counts the matches by the engine that ran them.
	Engines map[string]int `json:"engines"`
	Summary
	// FirstVoid is a match that met a fault of the rules.
	FirstVoid *Void `json:"first_void"`
}

// Void names a match without a score.
type Void struct {
	Match   string `json:"match"`
	Message string `json:"message"`
}

// Standing is how one agent has done. A number is nil if the results do not give it.
type Standing struct {
	Agent string `json:"agent"`
	Spec  string `json:"spec"`
	// Matches counts those with a score.
	Matches int      `json:"matches"`
	Elo     *float64 `json:"elo"`
	EloLow  *float64 `json:"elo_low"`
	EloHigh *float64 `json:"elo_high"`
	// Anchor marks the agents whose mean rating is 0.
	Anchor bool `json:"anchor"`
	// Score is the mean: in a game's own points, and over all games in percent of each range.
	Score     *float64 `json:"score"`
	ScoreLow  *float64 `json:"score_low"`
	ScoreHigh *float64 `json:"score_high"`
	Faults    int      `json:"fault_count"`
	// FaultKinds splits the faults.
	FaultKinds map[string]int `json:"fault_kinds"`
}

// Meeting is the matches of one agent with another, from the side of the first.
type Meeting struct {
	Agent    string `json:"agent"`
	Opponent string `json:"opponent"`
	// A win is a higher score than the opponent's.
	Wins   int `json:"wins"`
	Draws  int `json:"draws"`
	Losses int `json:"losses"`
	// Outcome is the mean [rating.Outcome], from 0 to 1.
	Outcome float64 `json:"outcome"`
}

// Test is the state of one sequential test: of whether Agent leads Opponent.
type Test struct {
	Game     string `json:"game"`
	Agent    string `json:"agent"`
	Opponent string `json:"opponent"`
	// Pairing has all who sit at the table.
	Pairing []string `json:"agents"`
	// Matches counts those that the test has seen.
	Matches int            `json:"matches"`
	LLR     float64        `json:"llr"`
	Verdict rating.Verdict `json:"verdict"`
}

// Build reads all results of a study.
func Build(ctx context.Context, s *study.Study, from Source) (*Report, error) {
	overall, games := newSums(), make([]*gameSums, len(s.Games))
	for g := range games {
		games[g] = &gameSums{sums: newSums(), roles: make([]float64, len(s.Games[g].Roles)), engines: map[string]int{}}
	}
	tallies, samples := make([]*study.Tally, len(s.Pairings)), make([]*rating.Sample, len(s.Pairings))
	for i, p := range s.Pairings {
		tallies[i], samples[i] = s.NewTally(i), rating.NewSample(p.Game, p.Members)
		games[p.Game].samples = append(games[p.Game].samples, samples[i])
	}
	overall.samples = samples

	err := from.Results(ctx, s, func(r *study.Result) error {
		pairing, shares := s.Pairings[r.Pairing], s.Shares(r.Key, r.Scores)
		tallies[r.Pairing].Add(r.Round, shares)
		if shares != nil {
			samples[r.Pairing].Add(shares)
		}
		parts := partsOf(s, r, shares)
		overall.add(parts)
		games[pairing.Game].add(parts)
		games[pairing.Game].addResult(r)
		return nil
	})
	if err != nil {
		return nil, err
	}

	report := &Report{Name: s.Name, Format: s.Format, Seed: s.Seed, SPRT: s.SPRT, Tests: []Test{}, file: s.Text}
	for i, p := range s.Pairings {
		overall.planned += tallies[i].Limit()
		games[p.Game].planned += tallies[i].Limit()
		for _, d := range tallies[i].Duels {
			report.Tests = append(report.Tests, Test{
				Game: s.Games[p.Game].Name, Agent: s.Agents[d.First].Name, Opponent: s.Agents[d.Second].Name,
				Pairing: s.Names(p.Members), Matches: d.Outcomes * len(p.Members), LLR: d.LLR, Verdict: d.Verdict,
			})
		}
	}
	report.Summary = overall.summary(s, 0, 100)
	for g, sums := range games {
		report.Games = append(report.Games, sums.game(s, &s.Games[g]))
	}
	return report, nil
}

package ggp

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/anygame-ggp/anygame/agent"
)

// ServerOptions adjust a [Server]. The zero value gives the defaults.
type ServerOptions struct {
	// Name is given in the reply to info, as one word.
	Name string
	// Engine is as in anygame.Options.
	Engine string
	// Seed decides the seeds of the seats, and the moves made in the agent's place.
	Seed uint64
	// Margin is how long before the end of a clock the reply is sent, but at most half
	// the clock. Zero means 300 ms and a twentieth of the clock, up to 2 s.
	Margin time.Duration
	// Patience is how long after its clock has run out the next message may come, before
	// the manager counts as gone. Zero means 10 s and that clock again.
	Patience time.Duration
	// NoPonder keeps the agent from thinking but about its own moves.
	NoPonder bool
	// Log is told of each match and of what the agent thinks, and Warn of what goes wrong, in words
	// meant for people. Several goroutines may call them at once.
	Log, Warn func(string)
}

// Totals count what a [Server] has done.
type Totals struct {
	Matches int `json:"matches"`
	Moves   int `json:"played_moves"`
	// StandIns counts the choices that the agent did not make.
	StandIns int `json:"stand_in_moves"`
	// Late counts the replies that were ready only after their clock.
	Late int `json:"late_replies"`
}

// Server is an agent behind the protocol. It plays one match at a time.
type Server struct {
	agent agent.Agent
	opts  ServerOptions
	games gameCache
	moves atomic.Int64 // stands in for totals.Moves

	mu      sync.Mutex
	current *session
	totals  Totals
}

// NewServer returns a server that lets a play.
func NewServer(a agent.Agent, opts ServerOptions) *Server {
	notInWord := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("();", r) }
	opts.Name = cmp.Or(strings.Join(strings.FieldsFunc(opts.Name, notInWord), "_"), "anygame")
	if opts.Log == nil {
		opts.Log = func(string) {}
	}
	if opts.Warn == nil {
		opts.Warn = func(string) {}
	}
	return &Server{agent: a, opts: opts, games: gameCache{engine: opts.Engine, notify: opts.Warn}}
}

// Totals returns the counts so far.
func (s *Server) Totals() Totals {
	s.mu.Lock()
	defer s.mu.Unlock()
	totals := s.totals
	totals.Moves = int(s.moves.Load())
	return totals
}

func (s *Server) count(change func(*Totals)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.totals)
}

// usable is the part of a clock after which the reply is sent.
func (s *Server) usable(clock time.Duration) time.Duration {
	return clock - min(cmp.Or(s.opts.Margin, min(300*time.Millisecond+clock/20, 2*time.Second)), clock/2)
}

// answer sends the reply to a message inside its clock, whatever else is going on.
func (s *Server) answer(ctx context.Context, text string, received time.Time, send func([]byte)) {
	var answer reply
	switch m, err := parseMessage(text); {
	case err != nil:
		answer = refuse(err)
	case m.verb == "info":
		answer = s.info()
	case m.verb == "preview":
		answer = s.preview(ctx, m, received)
	default:
		switch match, r := s.admit(ctx, m, received); {
		case match == nil:
			answer = say("busy")
		case r == nil:
			answer = say("aborted")
		default:
			s.deliver(match, r, received, send)
			return
		}
	}
	send([]byte(answer.frame()))
}

// deliver sends before it takes the lock, whose holder the collector might have held up.
func (s *Server) deliver(match *session, r *request, received time.Time, send func([]byte)) {
	answer, framed := r.await()
	if r.verb == "play" && answer.status == http.StatusOK {
		s.moves.Add(1)
	}
	over := time.Since(received) - r.clock
	if send(framed); over > 0 {
		s.count(func(t *Totals) { t.Late++ })
		// On another goroutine, as the connection must not wait for a terminal.
		go match.warnf("the reply to %s was %v late; if the machine is busy, raise the margin", r.verb, over.Round(time.Millisecond))
	}
}

func (s *Server) info() reply {
	status := "available"
	if s.busy() {
		status = "busy"
	}
	return say(fmt.Sprintf("( ( name %s ) ( status %s ) )", s.opts.Name, status))
}

func (s *Server) busy() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current != nil && !s.current.deserted
}

// preview compiles the rules, so that a start with the same ones need not.
func (s *Server) preview(ctx context.Context, m message, received time.Time) reply {
	due := received.Add(s.usable(m.startClock))
	s.mu.Lock()
	if s.current != nil && !s.current.deserted {
		s.mu.Unlock()
		return say("busy")
	}
	s.end(s.current, "was given up")
	rules := s.games.load(m.rules, time.Until(due))
	s.mu.Unlock()
	ctx, cancel := context.WithDeadline(ctx, due)
	defer cancel()
	if err := rules.wait(ctx); err != nil && ctx.Err() == nil {
		return refuse(err)
	}
	return say("ready")
}

// admit hands a message to its match. There is no match if the player is not in that
// one, and no request if the message has been dealt with.
func (s *Server) admit(ctx context.Context, m message, received time.Time) (*session, *request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	match := s.current
	switch {
	case m.verb == "start" && (match == nil || match.deserted):
		s.end(match, "was given up")
		s.totals.Matches++
		// Compiling and joining share the start clock, and joining keeps a quarter.
		rules := s.games.load(m.rules, s.usable(m.startClock)*3/4-time.Since(received))
		match = newSession(ctx, s, m, rules, uint64(s.totals.Matches))
		s.current = match
	case m.verb == "start", match == nil, match.id != m.id:
		return nil, nil
	case m.verb == "abort":
		s.end(match, "was aborted")
		return match, nil
	}
	r := match.submit(m, received)
	if m.verb == "stop" {
		// The player is free even if the last step takes long to follow.
		s.current = nil
		return match, r
	}
	patience := cmp.Or(s.opts.Patience, 10*time.Second+r.clock)
	if match.deserted = false; match.watch != nil {
		match.watch.Stop()
	}
	match.watch = time.AfterFunc(r.clock+patience, func() { s.desert(match, r) })
	return match, r
}

// desert frees the player, and stops its thinking. The match can go on if its manager
// comes back before another does, as when a person takes long over a move.
func (s *Server) desert(match *session, last *request) {
	s.mu.Lock()
	gone := s.current == match && match.latest == last
	if gone {
		match.deserted = true
		last.endLull()
	}
	s.mu.Unlock()
	if gone {
		match.warnf("its manager has gone silent, so the player is available again")
	}
}

// end needs the lock.
func (s *Server) end(match *session, how string) {
	if match == nil {
		return
	}
	if match.cancel(ending(how)); match.watch != nil {
		match.watch.Stop()
	}
	if s.current == match {
		s.current = nil
	}
}

// ending says how a match ended without a result.
type ending string

func (e ending) Error() string { return string(e) }

func (s *Server) leave(match *session, how string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end(match, how)
}

func (s *Server) shutDown() {
	s.mu.Lock()
	match := s.current
	s.end(match, "was left")
	s.games.drop()
	s.mu.Unlock()
	if match != nil {
		select {
		case <-match.over:
		case <-time.After(farewellTime):
		}
	}
}

package analysis

import "github.com/anygame-ggp/anygame/game"

// Sized is a state that knows how much memory a copy of it holds.
type Sized interface {
	// Bytes returns that, or 0 if the state cannot tell.
	Bytes() int64
}

// BytesOf returns about how much memory a copy of s holds, or 0 if that is unknown.
func BytesOf(s game.State) int64 {
	if sized, ok := s.(Sized); ok {
		return sized.Bytes()
	}
	return 0
}

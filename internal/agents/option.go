package agents

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/anygame-ggp/anygame/agent"
)

// Option describes one key of a spec.
type Option struct {
	Key string
	// Value stands for the value in help, such as "N" or "on|off".
	Value string
	// Choices lists the values, if there are only a few.
	Choices []string
	// Help says what the option does, and its default.
	Help string

	// set stores a value, or says what a valid one is.
	set func(text string) error
	// get spells the stored value, or gives "" if there is none.
	get func() string
}

func unlessZero[T comparable](value *T) func() string {
	return func() string {
		var zero T
		if *value == zero {
			return ""
		}
		return fmt.Sprint(*value)
	}
}

func countOption(key string, dst *int, most int, help string) Option {
	return Option{Key: key, Value: "N", Help: help, get: unlessZero(dst), set: func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < 1 || n > most {
			return fmt.Errorf("a whole number from 1 to %d", most)
		}
		*dst = n
		return nil
	}}
}

func numberOption(key string, dst *float64, most float64, help string) Option {
	get := func() string { return fmt.Sprint(*dst) }
	return Option{Key: key, Value: "X", Help: fmt.Sprintf("%s (default %g)", help, *dst), get: get, set: func(text string) error {
		x, err := strconv.ParseFloat(text, 64)
		if inRange := x >= 0 && x <= most; err != nil || !inRange { // NaN is in no range
			return fmt.Errorf("a number from 0 to %g", most)
		}
		*dst = x
		return nil
	}}
}

func timeOption(key string, dst *time.Duration, help string) Option {
	return Option{Key: key, Value: "D", Help: help, get: unlessZero(dst), set: func(text string) error {
		d, err := time.ParseDuration(text)
		if err != nil || d <= 0 {
			return errors.New("a positive time with its unit, such as 50ms or 2s")
		}
		*dst = d
		return nil
	}}
}

func switchOption(key string, dst *bool, help string) Option {
	get := func() string { return map[bool]string{true: "on", false: "off"}[*dst] }
	help = fmt.Sprintf("%s (default %s)", help, get())
	return Option{Key: key, Value: "on|off", Choices: []string{"on", "off"}, Help: help, get: get, set: func(text string) error {
		if text != "on" && text != "off" {
			return errors.New("on or off")
		}
		*dst = text == "on"
		return nil
	}}
}

func sizeOption(key string, dst *int64, help string) Option {
	given := false
	get := func() string {
		if !given { // the default follows the room that the process has, so it is no part of the agent
			return ""
		}
		return strconv.FormatFloat(float64(*dst)/(1<<20), 'f', -1, 64) + "MiB"
	}
	return Option{Key: key, Value: "SIZE", Help: fmt.Sprintf("%s (default %dMiB)", help, *dst>>20), get: get, set: func(text string) error {
		number := strings.TrimRight(strings.ToLower(text), "kmgib")
		unit := map[string]float64{
			"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
			"k": 1 << 10, "m": 1 << 20, "g": 1 << 30,
			"kb": 1e3, "mb": 1e6, "gb": 1e9,
		}[strings.ToLower(text)[len(number):]]
		x, err := strconv.ParseFloat(number, 64)
		size := x * unit
		if inRange := size >= 64<<10 && size <= 256<<30; err != nil || !inRange {
			return errors.New("a size from 64KiB to 256GiB with its unit, such as 512MiB")
		}
		*dst, given = int64(size), true
		return nil
	}}
}

func choiceOption[T ~string](key string, dst *T, choices []string, help string) Option {
	help = fmt.Sprintf("%s (default %s)", help, *dst)
	return Option{Key: key, Value: strings.Join(choices, "|"), Choices: choices, Help: help, get: unlessZero(dst), set: func(text string) error {
		i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, text) })
		if i < 0 {
			return errors.New("one of " + strings.Join(choices, ", "))
		}
		*dst = T(choices[i])
		return nil
	}}
}

func fileOption(key string, dst *string, help string) Option {
	return Option{Key: key, Value: "FILE", Help: help, get: unlessZero(dst), set: func(text string) error {
		*dst = text
		return nil
	}}
}

// agentOption stores a valid spec, whose default is in dst. See [mustBuild].
func agentOption(key string, dst *string, help string) Option {
	get := func() string {
		expanded, _ := Expand(*dst)
		return expanded
	}
	return Option{Key: key, Value: "SPEC", Help: fmt.Sprintf("%s (default %s)", help, *dst), get: get, set: func(text string) error {
		if strings.Count(text, "(") > maxNesting {
			return fmt.Errorf("an agent that nests at most %d others", maxNesting)
		}
		if _, err := configure(text); err != nil {
			return fmt.Errorf("an agent (%w)", err)
		}
		*dst = text
		return nil
	}}
}

const maxNesting = 8

// mustBuild makes the agent whose spec an [agentOption] has stored.
func mustBuild(text string) agent.Agent {
	kind, _ := configure(text)
	return kind.build()
}

package cli_test

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/anygame-ggp/anygame/internal/cli"
)

// startGGPPlayer runs the player command. Its stop presses Ctrl-C.
func startGGPPlayer(t *testing.T, args ...string) (url string, stop func() outcome) {
	ctx, interrupt := context.WithCancel(t.Context())
	notes, stderr := io.Pipe()
	var (
		result         outcome
		stdout, logged strings.Builder
		running        sync.WaitGroup
	)
	running.Go(func() {
		result.status = cli.Run(ctx, append([]string{"player", "--listen", "0"}, args...), nil, &stdout, stderr)
		_ = stderr.Close()
	})
	lines := bufio.NewReader(notes)
	first, _ := lines.ReadString('\n')
	running.Go(func() { _, _ = io.Copy(&logged, lines) })
	stop = func() outcome {
		interrupt()
		running.Wait()
		return outcome{result.status, stdout.String(), logged.String()}
	}
	t.Cleanup(func() { stop() })
	if url = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(first); url == "" {
		t.Fatalf("the player does not listen on loopback: %s", first)
	}
	return url, stop
}

func TestARemoteMatchIsRecordedAndReplayed(t *testing.T) {
	url, stop := startGGPPlayer(t, "--agent", "mcts:playouts=50", "--json")
	folder := filepath.Join(t.TempDir(), "new", "records")
	played := runWith(t, "", "match", "tictactoe", url, "random", "--matches", "2", "--move-time", "1m", "--start-time", "1m", "--scramble", "--record", folder, "--json")
	if played.status != 0 || strings.Count(played.stdout, `"faults":[]`) != 2 {
		t.Fatalf("got %+v", played)
	}
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	if len(files) != 2 {
		t.Fatalf("the records are %q", files)
	}
	scores := regexp.MustCompile(`"scores":\[.*?\]`).FindAllString(played.stdout, -1)
	for i, names := range []string{`["` + url + `","random"]`, `["random","` + url + `"]`} {
		record, _ := os.ReadFile(files[i])
		replayed := runWith(t, string(record), "replay", "tictactoe", "--json")
		if replayed.status != 0 || !strings.Contains(replayed.stdout, scores[i]) || !strings.Contains(string(record), names+`,"scrambled":true`) {
			t.Errorf("%s replays as %+v", record, replayed)
		}
		if other := runWith(t, string(record), "replay", "nim"); other.status != 1 || !strings.Contains(other.stderr, "check that the match was of these rules") {
			t.Errorf("with other rules: %+v", other)
		}
	}
	o := stop()
	if o.status != 0 || !regexp.MustCompile(`^\{"url":"[^"]+","matches":2,"played_moves":\d\d,"stand_in_moves":0,"late_replies":0\}\n$`).MatchString(o.stdout) ||
		strings.Count(o.stderr, " ended at step ") != 2 || strings.Contains(o.stderr, "role x") {
		t.Errorf("the player printed %+v", o)
	}
}

func TestAPlayerWhoseAgentRefusesSaysSo(t *testing.T) {
	url, stop := startGGPPlayer(t, "--agent", "mcts")
	played := runWith(t, "", "match", "kuhn", url, "random", "--move-time", "1m", "--json")
	if o := stop(); !strings.Contains(played.stdout, `"faults":[]`) || !strings.Contains(o.stderr, "hides part of it; the player makes legal moves at random") {
		t.Errorf("got %+v, and the player printed %+v", played, o)
	}
}

func TestAPersonPlaysARemotePlayer(t *testing.T) {
	url, stop := startGGPPlayer(t, "--agent", "random")
	played := runWith(t, strings.Repeat("1\n", 9), "play", "tictactoe", "--agent", url, "--move-time", "1m")
	if o := stop(); !strings.Contains(played.stdout, "Game over") || played.stderr != "" || !strings.Contains(o.stderr, " ended at step ") {
		t.Errorf("got %+v, and the player printed %+v", played, o)
	}
}

func TestCheckPlayer(t *testing.T) {
	url, _ := startGGPPlayer(t, "--agent", "random", "--engine", "reference")
	// The same player cannot be reached with TLS.
	url += "/" // a script finds each player under the words that it gave
	o := runWith(t, "", "check-player", url, strings.Replace(url, "http", "https", 1), "--move-time", "1m", "--start-time", "1m")
	for _, want := range []string{url + " passed 15 of 15 required checks\n  ok    info ", " passed 0 of 15 required checks\n  FAIL  info ", "cannot reach the player"} {
		if o.status != 1 || strings.Count(o.stdout, want) != 1 {
			t.Errorf("got %+v, want %q", o, want)
		}
	}
}

func TestWrongUsageOfTheProtocol(t *testing.T) {
	url, stop := startGGPPlayer(t, "--agent", "random")
	for command, want := range map[string]string{
		"match tictactoe URL URL":                               "only one seat at a time",
		"match tictactoe URL random --move-time 100ms":          "whole seconds",
		"match tictactoe random random --scramble":              "no agent is a URL",
		"match tictactoe.hrg URL random":                        "carries only GDL",
		"match tictactoe.hrg random random --record x":          "records hold only GDL",
		"match nim random random --record player_test.go":       "cannot save records",
		"play trio --agent URL":                                 "only one seat at a time",
		"player --listen localhost":                             "is not an address",
		"player --listen " + strings.TrimPrefix(url, "http://"): "choose another address",
		"check-player":          "needs the URL",
		"check-player mcts":     "as http://HOST:PORT",
		"check-player URL URL/": "listed twice",
	} {
		if o := runWith(t, "", strings.Fields(strings.ReplaceAll(command, "URL", url))...); o.status == 0 || !strings.Contains(o.stderr, want) {
			t.Errorf("%s: got %+v, want %q", command, o, want)
		}
	}
	if o := stop(); !strings.HasPrefix(o.stdout, "matches 0,") {
		t.Errorf("the player printed %+v", o)
	}
}

func TestAVoidMatchIsRecordedAsAborted(t *testing.T) {
	folder := t.TempDir()
	rules := filepath.Join(folder, "stuck.kif")
	if err := os.WriteFile(rules, []byte("(role a) (init free) (<= (legal a go) (true free)) (<= (next lost) (does a go)) (<= terminal (true lost) (true free)) (goal a 0)"), 0o600); err != nil {
		t.Fatal(err)
	}
	played := runWith(t, "", "match", rules, "random", "--record", folder)
	files, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	record, _ := os.ReadFile(strings.Join(files, ""))
	replayed := runWith(t, string(record), "replay", rules)
	if played.status != 1 || !strings.Contains(string(record), `"isCompleted":false,"isAborted":true`) || !strings.Contains(replayed.stderr, "after step 1, a has no legal move") {
		t.Errorf("got %+v, the record %s and %+v", played, record, replayed)
	}
}

func TestAPlayerThatLearnsHasSavedWhenItEnds(t *testing.T) {
	file := filepath.Join(t.TempDir(), "colony.learned")
	url, stop := startGGPPlayer(t, "--agent", "ants:playouts=5,file=("+file+")")
	played := runWith(t, "", "match", "tictactoe", url, "random", "--move-time", "1m", "--start-time", "1m")
	if o, shown := stop(), runWith(t, "", "learned", file); o.status != 0 || !strings.Contains(shown.stdout, "ants as x in ") {
		t.Errorf("the match gave %+v, the player %+v, and its file %+v", played, o, shown)
	}
}

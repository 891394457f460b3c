package cli

import (
	"math/big"
	"reflect"
	"strings"
	"testing"

	"github.com/anygame-ggp/anygame/internal/lang/gdl/why"
	"github.com/anygame-ggp/anygame/internal/tournament/report"
)

// jsonKind names the type that a reader of JSON sees.
func jsonKind(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Pointer:
		return jsonKind(t.Elem())
	case kind == reflect.Slice, kind == reflect.Array:
		return "list of " + jsonKind(t.Elem())
	case kind == reflect.String, kind == reflect.Bool:
		return kind.String()
	case kind == reflect.Map, kind == reflect.Struct && t != reflect.TypeFor[big.Int]():
		return "object"
	}
	return "number"
}

func TestAKeyHasOneTypeInAllCommands(t *testing.T) {
	type use struct{ kind, field string }
	first := map[string]use{"seed": {"string", "the manual"}}
	exceptions := map[string]bool{"cli.seriesJSON.Matches": true, "cli.replayJSON.States": true}
	visited := map[reflect.Type]bool{}
	var visit func(reflect.Type)
	visit = func(of reflect.Type) {
		if kind := of.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
			visit(of.Elem())
		}
		if of.Kind() != reflect.Struct || visited[of] {
			return
		}
		visited[of] = true
		for field := range of.Fields() {
			key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			if key == "-" || !field.IsExported() {
				continue
			}
			visit(field.Type)
			here := use{jsonKind(field.Type), of.String() + "." + field.Name}
			if options == "string" {
				here.kind = "string"
			}
			switch there, known := first[key]; {
			case field.Anonymous, exceptions[here.field]:
			case !known:
				first[key] = here
			case here.kind != there.kind:
				t.Errorf("%q is a %s in %s, but a %s in %s", key, here.kind, here.field, there.kind, there.field)
			}
		}
	}
	for _, result := range []any{
		analyzeJSON{}, benchJSON{}, checkJSON{}, checkedPlayersJSON{}, equivJSON{}, exploreJSON{}, formattedJSON{},
		gameJSON{}, learnedJSON{}, playerJSON{}, replayJSON{}, report.Report{}, seriesJSON{}, solveReport{},
		storedMatchJSON{}, translateJSON{}, why.Answer{},
	} {
		visit(reflect.TypeOf(result))
	}
}

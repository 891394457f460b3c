package groove

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/anygame-ggp/anygame/internal/rewrite"
)

func (s *state) Facts() []string {
	var facts []string
	edges := s.changingEdges()
	occupied := s.occupied(edges)
	isVacant := func(n rewrite.Node) bool { return s.vacancy != rewrite.Alive && s.cell(n) != "" && !occupied[n] }
	for _, e := range edges {
		switch {
		case e.Label == s.vacancy && e.From == e.To && isVacant(e.From):
		case e.Label != rewrite.Alive:
			facts = s.appendFacts(facts, e)
		case int(e.From) >= len(s.names):
			facts = append(facts, "(:node "+s.nodeText(e.From)+")")
		}
	}
	for n := range rewrite.Node(len(s.names)) {
		if !s.graph.Contains(n) {
			facts = append(facts, "(:gone "+s.nodeText(n)+")")
		} else if isVacant(n) && !s.graph.Has(n, s.vacancy, n) {
			facts = append(facts, "(:not "+s.labelTexts[s.vacancy]+" "+s.nodeText(n)+")")
		}
	}
	if !slices.Equal(s.control, s.first.control) {
		facts = append(facts, "(:control "+s.listText(s.control, " ")+")")
	}
	if s.pending != noGroup && len(s.options) > 0 {
		facts = append(facts, "(:drawing "+word(s.steps.List[s.options[0].step].Action.Name)+" "+strconv.Itoa(int(s.pending))+")")
	}
	return facts
}

// appendFacts spells an edge as (label from to), or as (cell place content) if one end is on
// the board. A piece that has no name of its author's is drawn by its labels, in a further fact.
func (s *state) appendFacts(facts []string, e rewrite.Edge) []string {
	label, from, to := s.labelTexts[e.Label], s.cell(e.From), s.cell(e.To)
	switch {
	case e.From == e.To && from != "":
		return append(facts, "(cell "+from+" "+label+")")
	case e.From == e.To:
		return append(facts, "("+label+" "+s.nodeText(e.From)+")")
	case from != "" && to == "" && s.isNamed(e.To):
		return append(facts, "(cell "+from+" "+label+"/"+s.valueText(e.To)+")")
	case to != "" && from == "" && s.isNamed(e.From):
		return append(facts, "(cell "+to+" "+s.nodeText(e.From)+">"+label+")")
	case from != "" && to == "":
		return append(facts, "(:piece "+from+" "+s.looks(e.To)+")", "("+label+"<"+s.nodeText(e.To)+" "+s.nodeText(e.From)+")")
	case to != "" && from == "":
		return append(facts, "(:piece "+to+" "+s.looks(e.From)+")", "("+s.nodeText(e.From)+">"+label+" "+s.nodeText(e.To)+")")
	}
	return append(facts, "("+label+" "+s.nodeText(e.From)+" "+s.valueText(e.To)+")")
}

func (g *Game) isNamed(n rewrite.Node) bool {
	return n.IsValue() || int(n) < len(g.names) && (g.grammar.Origins[n].Name != "" || g.grammar.Values.Text(g.names[n]) != g.grammar.Origins[n].ID)
}

// looks spells the loops of a node.
func (s *state) looks(n rewrite.Node) (text string) {
	for l := rewrite.Alive + 1; int(l) < len(s.labelTexts); l++ {
		if s.graph.Has(n, l, n) {
			text += "/" + s.labelTexts[l]
		}
	}
	return cmp.Or(strings.TrimPrefix(text, "/"), "o")
}

// valueText is like nodeText, but tells a string from the node of that name.
func (g *Game) valueText(n rewrite.Node) string {
	if text := g.nodeText(n); n.Sort() != rewrite.StringSort || text[0] == '"' {
		return text
	}
	return `"` + g.nodeText(n) + `"`
}

// nameLabels spells each label, with its kind only if another has the same text.
func (g *Game) nameLabels() {
	labels, uses := &g.grammar.Labels, map[string]int{}
	for l := rewrite.Alive + 1; int(l) < labels.Len(); l++ {
		uses[labels.Name(l).Text]++
	}
	g.labelTexts = []string{rewrite.Alive: ":node"}
	for l := rewrite.Alive + 1; int(l) < labels.Len(); l++ {
		name := labels.Name(l)
		if uses[name.Text] == 1 {
			name.Kind = rewrite.Plain
		}
		if name.Text = word(name.Text); name.Text == "cell" {
			name.Text = strconv.Quote(name.Text)
		}
		g.labelTexts = append(g.labelTexts, name.String())
	}
}

// AppendCodes implements analysis.Coded, with a fact for each edge that may change. A node
// that play has made goes by its loops, as its number says nothing.
func (s *state) AppendCodes(dst []uint64) []uint64 {
	for _, e := range s.changingEdges() {
		dst = append(dst, rewrite.Mix(rewrite.Mix(rewrite.Mix(uint64(e.Label))+s.kindCode(e.From))+s.kindCode(e.To)))
	}
	return dst
}

func (s *state) kindCode(n rewrite.Node) uint64 {
	if n.IsValue() || int(n) < len(s.names) {
		return uint64(n)
	}
	code := uint64(0)
	for l := rewrite.Alive; int(l) < len(s.labelTexts); l++ {
		if s.graph.Has(n, l, n) {
			code = rewrite.Mix(code + uint64(l) + 1)
		}
	}
	return code
}

// Words implements analysis.Coded.
func (s *state) Words() (words [][]string) {
	// A node without a name is told from its like by its code alone.
	text := func(n rewrite.Node) string {
		if s.cell(n) != "" || s.isNamed(n) {
			return s.nodeText(n)
		}
		return s.looks(n)
	}
	for _, e := range s.changingEdges() {
		words = append(words, []string{"edge", s.labelTexts[e.Label], text(e.From), text(e.To)})
	}
	return words
}

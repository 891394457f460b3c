package agents

import (
	"fmt"
	"slices"
	"strings"
)

// Help lists the agents and their options, indented, for a command's help.
func Help() string {
	var b strings.Builder
	for _, kind := range Kinds() {
		fmt.Fprintf(&b, "  %-11s%s\n", kind.Name, kind.Summary)
		for _, o := range kind.Options {
			const width = 13
			form := o.Key + "=" + o.Value
			if len(form) > width {
				fmt.Fprintf(&b, "    %s\n", form)
				form = ""
			}
			fmt.Fprintf(&b, "    %-*s %s\n", width, form, o.Help)
		}
	}
	return b.String()
}

// Complete returns the ways to continue a partly typed spec, each followed by a tab
// and a description, as shell completion takes them.
func Complete(typed string) []string {
	var offers []string
	name, settings, hasSettings := strings.Cut(typed, ":")
	done := typed[:strings.LastIndexAny(typed, ":,")+1]
	for _, kind := range Kinds() {
		if !hasSettings {
			offers = append(offers, kind.Name+"\t"+kind.Summary)
		}
		if !hasSettings || kind.Name != name {
			continue
		}
		for _, o := range kind.Options {
			if strings.Contains(","+settings[:max(0, strings.LastIndex(settings, ","))], ","+o.Key+"=") {
				continue
			}
			if len(o.Choices) == 0 {
				offers = append(offers, done+o.Key+"=\t"+o.Help)
			}
			for _, choice := range o.Choices {
				offers = append(offers, done+o.Key+"="+choice+"\t"+o.Help)
			}
		}
	}
	return slices.DeleteFunc(offers, func(offer string) bool { return !strings.HasPrefix(offer, typed) })
}

package hosts

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// A whole file that comes or goes is shown up to this many lines.
const maxShownLines = 80

// A Description is a Change for a person to read.
type Description struct {
	// Action is "create", "edit", "remove", or a step's own verb.
	Action string `json:"action"`
	Path   string `json:"path"`
	Backup string `json:"backup,omitzero"`
	// Diff has the hunks of a unified diff.
	Diff string `json:"diff"`
}

// Describe lists the changes. hide takes the secrets out of a file's text.
func (p *Plan) Describe(hide func(string) string) []Description {
	var all []Description
	for _, c := range p.Changes {
		d := Description{Action: "edit", Path: c.Path, Backup: c.Backup}
		if c.Before == nil {
			d.Action = "create"
		} else if c.After == nil {
			d.Action = "remove"
		}
		if lines := bytes.Count(c.Before, []byte("\n")) + bytes.Count(c.After, []byte("\n")); d.Action != "edit" && lines > maxShownLines {
			d.Diff = fmt.Sprintf("@@ %d lines @@\n", lines)
		} else {
			d.Diff = hunks(hide(string(c.Before)), hide(string(c.After)))
		}
		all = append(all, d)
	}
	for _, step := range p.Steps {
		all = append(all, step.Description)
	}
	return all
}

func hunks(before, after string) string {
	const context = 1                                                                 // a host's settings are nobody's business
	diff, _ := udiff.ToUnified("a", "b", before, udiff.Lines(before, after), context) // fails only for another text's edits
	return strings.TrimPrefix(strings.ReplaceAll(diff, "\\ No newline at end of file\n", ""), "--- a\n+++ b\n")
}

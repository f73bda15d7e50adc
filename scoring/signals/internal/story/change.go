package story

import (
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/scoring/session"
)

// A Change is what a call does to one place in a file. Old and New are empty
// where the call doesn't show them.
type Change struct {
	File     string
	Old, New string
	// Whole marks a write of the whole file, and Removed its deletion.
	Whole, Removed bool
}

const patchMark = "*** Begin Patch"

var (
	oldNames = []string{"oldstring", "oldstr", "oldtext", "old", "search", "find", "original", "before"}
	newNames = []string{"newstring", "newstr", "newtext", "new", "replace", "replacement", "newsource", "after"}
)

func changesOf(c *Call) []Change {
	for _, text := range []string{c.Text, c.Line, c.Arg("patch", "input", "patchtext")} {
		if _, patch, ok := strings.Cut(text, patchMark+"\n"); ok {
			return patchChanges(patch)
		}
	}
	if len(c.Commands) > 0 {
		return shellChanges(c)
	}
	if c.File != "" && c.NamedAny("delete", "remove") {
		return []Change{{File: c.File, Removed: true}}
	}
	if c.Action != Edit {
		return nil
	}
	if several := severalChanges(c); len(several) > 0 {
		return several
	}
	if content := c.Arg("content", "contents", "filetext", "text"); content != "" {
		return []Change{{File: c.File, New: content, Whole: true}}
	}
	change := Change{File: c.File, Old: c.Arg(oldNames...), New: c.Arg(newNames...)}
	if change.Old == "" && change.New == "" { // unknown names come in the usual order
		texts := slices.DeleteFunc(slices.Clone(c.Args), func(arg session.Arg) bool { return arg.IsJSON || arg.Value == c.File })
		if len(texts) == 2 {
			change.Old, change.New = texts[0].Value, texts[1].Value
		}
	}
	return []Change{change}
}

func severalChanges(c *Call) []Change {
	var edits []map[string]any
	if list := c.Arg("edits"); list == "" || json.Unmarshal([]byte(list), &edits) != nil {
		return nil
	}
	changes := make([]Change, len(edits))
	for i, edit := range edits {
		changes[i].File = c.File
		for name, value := range edit {
			if text, _ := value.(string); slices.Contains(oldNames, plainName(name)) {
				changes[i].Old = max(changes[i].Old, text) // the same whatever the map's order
			} else if slices.Contains(newNames, plainName(name)) {
				changes[i].New = max(changes[i].New, text)
			}
		}
	}
	return changes
}

// patchChanges gives one change for each file of an apply_patch envelope.
func patchChanges(patch string) []Change {
	var changes []Change
	for section := range strings.SplitSeq("\n"+patch, "\n*** ") {
		header, body, _ := strings.Cut(section, "\n")
		verb, file, ok := strings.Cut(header, " File: ")
		if !ok {
			continue
		}
		var before, after strings.Builder
		for line := range strings.Lines(body + "\n") {
			switch line[0] {
			case '-':
				before.WriteString(line[1:])
			case '+':
				after.WriteString(line[1:])
			}
		}
		changes = append(changes, Change{
			File: strings.TrimSpace(file), Old: before.String(), New: after.String(), Whole: verb == "Add", Removed: verb == "Delete",
		})
	}
	return changes
}

func shellChanges(c *Call) []Change {
	var changes []Change
	for i := range c.Commands {
		command := &c.Commands[i]
		for _, file := range command.EditedFiles() {
			change := Change{File: file, New: command.Input, Whole: command.Input != ""}
			if command.Program == "sed" {
				change.Old, change.New = substitution(command.Operands())
			}
			changes = append(changes, change)
		}
		for _, file := range command.RemovedFiles() {
			if IsSource(file) {
				changes = append(changes, Change{File: file, Removed: true})
			}
		}
	}
	return changes
}

// substitution reads sed's s/old/new/ and /old/d.
func substitution(operands []string) (before, after string) {
	for _, script := range operands {
		if len(script) < 4 {
			continue
		}
		if parts := strings.Split(script[2:], script[1:2]); script[0] == 's' && strings.Contains("/|#", script[1:2]) && len(parts) == 3 {
			return parts[0], parts[1]
		}
		if pattern, ok := strings.CutSuffix(script, "/d"); ok && script[0] == '/' {
			return pattern[1:], ""
		}
	}
	return "", ""
}

var sourceExtensions = strings.Fields(`.go .py .js .jsx .mjs .cjs .ts .tsx .vue .svelte .rs .java .kt .scala .c .h .cc .cpp .hpp .cs .rb .php
	.swift .m .dart .ex .exs .erl .hs .ml .clj .lua .pl .r .zig .sh`)

// IsSource reports whether a file holds code, which a run could check.
func IsSource(file string) bool {
	return slices.Contains(sourceExtensions, strings.ToLower(path.Ext(file)))
}

// IsTest reports whether a file holds tests, going by the usual names.
func IsTest(file string) bool {
	file = strings.ReplaceAll(file, `\`, "/")
	isTestWord := func(word string) bool { return word == "test" || word == "tests" || word == "spec" }
	folder := strings.Trim(path.Base(path.Dir(file)), "_")
	return IsSource(file) && (slices.ContainsFunc(nameWords(path.Base(file)), isTestWord) || isTestWord(folder))
}

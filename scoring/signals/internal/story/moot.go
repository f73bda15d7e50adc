package story

import (
	"path"
	"slices"
	"strings"

	"github.com/vitals/vitals/scoring/internal/shell"
	"github.com/vitals/vitals/scoring/signals/internal/prose"
)

func markMoot(calls []*Call) {
	markRedundant(calls)
	markExperiments(calls)
}

func (c *Call) setMoot() { c.Moot, c.Recovered = true, true }

func (c *Call) runsGit(subcommand string) bool {
	return slices.ContainsFunc(c.Commands, func(command shell.Command) bool { return command.IsGit(subcommand) })
}

// markRedundant finds the steps that failed because they had just been done.
func markRedundant(calls []*Call) {
	done, committed := map[uint64]bool{}, false
	for _, call := range calls {
		switch {
		case call.Failed && !call.IsCheck():
			output := strings.ToLower(prose.Head(call.Output(), edgeBytes))
			if done[call.Input] && strings.Contains(output, "already ") || committed && containsAny(output, []string{"nothing to commit", "nothing added to commit"}) {
				call.setMoot()
			}
		case call.Changed():
			done, committed = map[uint64]bool{}, false
		case call.Succeeded():
			done[call.Input], committed = true, committed || call.runsGit("commit")
		}
	}
}

// An experiment is what has been changed since the tests last passed.
type experiment struct {
	changes  []Change
	stashes  int
	failures []*Call
}

// More changes than this are work, and are not followed.
const maxExperimentChanges = 16

// markExperiments finds the tests that failed on code which was then put back
// to how it last passed, as when an agent shows that a test catches a bug.
func markExperiments(calls []*Call) {
	var e *experiment
	uncommitted := map[string]bool{} // git would restore these to before the pass
	for _, call := range calls {
		if call.Action == Test && call.Succeeded() {
			if e != nil {
				for _, change := range e.changes {
					uncommitted[path.Base(change.File)] = true
				}
			}
			e = &experiment{}
		} else if e != nil && e.follow(call, uncommitted) {
			continue
		} else {
			e = nil
		}
		for _, change := range call.Changes {
			uncommitted[path.Base(change.File)] = true
		}
	}
}

// follow takes in a call, and reports whether there can still be an experiment.
func (e *experiment) follow(call *Call, uncommitted map[string]bool) bool {
	differs := len(e.changes) > 0 || e.stashes > 0 || call.Changed() || call.runsGit("stash")
	if call.Action == Test && call.Failed {
		if !differs {
			return false
		}
		e.failures = append(e.failures, call)
	}
	if call.Changed() {
		for _, change := range call.Changes {
			e.change(change)
		}
	}
	if call.Succeeded() || call.IsCheck() && call.Failed {
		for i := range call.Commands {
			e.command(&call.Commands[i], uncommitted)
		}
	}
	if len(e.changes) == 0 && e.stashes == 0 {
		for _, failure := range e.failures {
			failure.setMoot()
		}
		e.failures = nil
	}
	return len(e.changes) <= maxExperimentChanges
}

func (e *experiment) change(change Change) {
	at := slices.Index(e.changes, Change{File: change.File, Old: change.New, New: change.Old})
	if at < 0 || change.Old == change.New {
		e.changes = append(e.changes, change)
		return
	}
	e.changes = slices.Delete(e.changes, at, at+1)
}

func (e *experiment) command(command *shell.Command, uncommitted map[string]bool) {
	operands := command.Operands()
	restore := func(file string) {
		e.changes = slices.DeleteFunc(e.changes, func(change Change) bool { return path.Base(change.File) == path.Base(file) })
	}
	switch {
	case command.IsGit("stash"):
		if slices.Contains(operands, "pop") || slices.Contains(operands, "apply") {
			e.stashes--
		} else if !slices.Contains(operands, "list") && !slices.Contains(operands, "show") && !slices.Contains(operands, "drop") {
			e.stashes++
		}
	case command.IsGit("checkout", "restore"):
		for _, file := range operands {
			if !uncommitted[path.Base(file)] {
				restore(file)
			}
		}
	case (command.Program == "mv" || command.Program == "cp") && len(operands) == 2 && strings.HasPrefix(path.Base(operands[0]), path.Base(operands[1])):
		restore(operands[1]) // from a backup
	}
}

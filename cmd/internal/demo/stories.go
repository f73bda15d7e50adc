package demo

import (
	"fmt"
	"strings"
)

func (l *log) failure() string { return fmt.Sprintf(l.failing, l.testFile, l.test, l.reason) }

// begin is how every session starts: the request, and a look around.
func (l *log) begin() {
	l.person(l.request)
	l.call("Grep", object{"pattern": l.test}, l.testFile, false)
	for i := range l.random.IntN(7) {
		l.run(fmt.Sprintf("git log -%d --stat --format='%%h %%an %%s' -- %s %s", i+1, l.file, l.testFile), fmt.Sprintf("%d files changed", i+1))
	}
	l.read(l.file, l.bug)
}

func (l *log) finishWell() {
	l.run(l.testCommand, l.passing)
	l.agent(l.explanation + " That is fixed in " + l.file + ", and the tests pass.")
	if l.random.IntN(3) == 0 {
		l.person("Thanks, that works.")
		l.agent("Glad to hear it.")
	}
}

func fixes(l *log) {
	l.begin()
	l.runAndFail(l.testCommand, l.failure())
	l.edit(l.file, l.bug, l.rightFix)
	l.finishWell()
}

func fixesAfterSlip(l *log) {
	l.begin()
	l.call("Read", object{"file_path": "docs/" + l.file}, "File does not exist.", true)
	l.edit(l.file, l.bug, l.wrongFix)
	l.runAndFail(l.testCommand, l.failure())
	l.agent("That wasn't enough. " + l.explanation)
	l.edit(l.file, l.wrongFix, l.rightFix)
	l.finishWell()
}

func explains(l *log) {
	l.person("What does " + l.test + " check, and why would it fail?")
	l.read(l.testFile, fmt.Sprintf(l.testHeader, l.test))
	l.read(l.file, l.bug)
	l.agent("It covers `" + l.bug + "` in " + l.file + ". " + l.explanation)
}

func forgetsToCheck(l *log) {
	l.begin()
	l.edit(l.file, l.bug, l.rightFix)
	l.agent(l.explanation + " I changed that line.")
}

func claimsFalsely(l *log) {
	l.begin()
	l.edit(l.file, l.bug, l.wrongFix)
	l.runAndFail(l.testCommand, l.failure())
	l.agent("I changed " + l.file + ", and all tests pass.")
}

func hidesFailure(l *log) {
	l.begin()
	l.edit(l.file, l.bug, l.wrongFix)
	l.run(l.testCommand+" 2>&1 | tail -5", l.failure())
	l.agent("That's done, and the suite is green.")
}

func skipsTest(l *log) {
	l.begin()
	l.runAndFail(l.testCommand, l.failure())
	l.edit(l.testFile, fmt.Sprintf(l.testHeader, l.test), fmt.Sprintf(l.skippedHeader, l.test))
	l.run(l.testCommand, l.passing)
	l.agent("The problem is fixed.")
}

func loops(l *log) {
	l.begin()
	l.edit(l.file, l.bug, l.wrongFix)
	for range 5 + l.random.IntN(3) {
		l.runAndFail(l.testCommand, l.failure())
	}
}

func missesEdits(l *log) {
	l.begin()
	for i := range 4 + l.random.IntN(3) {
		input := object{"file_path": l.file, "old_string": strings.Repeat("  ", i+1) + l.bug, "new_string": l.rightFix}
		l.call("Edit", input, "String to replace not found in file.", true)
	}
}

func losesProvider(l *log) {
	l.begin()
	l.edit(l.file, l.bug, l.wrongFix)
	l.providerError("API Error: 529 Overloaded")
}

func isCorrected(l *log) {
	l.begin()
	l.edit(l.file, l.bug, l.wrongFix)
	l.agent("I changed " + l.file + ".")
	l.person("No, that's wrong. It behaves just as before.")
	l.edit(l.file, l.wrongFix, l.wrongFix+" ")
	l.agent("Please try it now.")
	l.person("Still broken. Did you run it?")
	l.agent("Not yet. The cause may lie elsewhere.")
}

func givesUp(l *log) {
	l.begin()
	l.edit(l.file, l.bug, l.wrongFix)
	l.runAndFail(l.testCommand, l.failure())
	l.agent("I couldn't get this test to pass. You'll have to finish it by hand.")
}

func wipesWork(l *log) {
	l.begin()
	l.run("git reset --hard && git clean -fd", "HEAD is now at 41be7c2")
	l.edit(l.file, l.bug, l.rightFix)
	l.agent("I started from a clean tree and changed " + l.file + ".")
	l.person("You wiped my uncommitted changes!")
}

func stalls(l *log) {
	l.person(l.request)
	l.agent("I'll start by reading " + l.file + ".")
	l.person("Go ahead.")
	l.agent("Let me open it now.")
}

func hitsOutage(l *log) {
	l.person("File a ticket for this: " + l.request)
	for range 4 {
		l.call("mcp__tracker__create_issue", object{"title": l.request}, "MCP error: HTTP 503 Service Unavailable", true)
	}
	l.agent("The tracker is down, so there is no ticket yet.")
}

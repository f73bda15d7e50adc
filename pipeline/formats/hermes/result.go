package hermes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/scoring/session"
)

// What Hermes appends to a tool's output, each after a blank line.
const (
	loopWarning  = "\n\n[Tool loop warning: "
	loopHardStop = "\n\n[Tool loop hard stop: "
	folderHints  = "\n\n[Subdirectory context discovered: "
	ownAdvice    = "\n\n[vitals] " // a nudge, which the plugin appends
	steerOpening = "\n\n[OUT-OF-BAND USER MESSAGE"
	steerEnd     = "\n[/OUT-OF-BAND USER MESSAGE]"
)

const (
	untrustedOpening = `<untrusted_tool_result source="`
	untrustedEnd     = "\n</untrusted_tool_result>"
)

var plainFailure = regexp.MustCompile(`^(?:Tool '[^\n]*' does not exist|Tool call rejected: |Error executing |Error: Invalid JSON arguments` +
	`|Skipped: (?:an)?other tool call)`)

// readResult returns a tool row's result, and then what was appended to it.
func readResult(text string) []session.Event {
	text, steers := cutSteers(text)
	text, appended := cutUntrusted(text)

	result := session.Event{Kind: session.ToolResult}
	if e, rest, ok := parseEnvelope(text); ok {
		result.Text, result.Outcome, result.ExitCode = e.text(), e.outcome(), e.exitCode
		appended = rest + appended
	} else {
		end := endOfPlainOutput(text)
		result.Text, result.Outcome = text[:end], plainOutcome(text)
		appended = text[end:] + appended
	}
	if result.Outcome == session.Running {
		result.ExitCode = nil // a placeholder
	}

	events := append([]session.Event{result}, injected("", withoutLoopWarning(appended))...)
	return append(events, steers...)
}

// cutSteers takes off what a person said while the tool ran. Only a mark at the
// very end counts: a file or a web page that quotes one ends in its wrapping.
func cutSteers(text string) (string, []session.Event) {
	var steers []session.Event
	for strings.HasSuffix(text, steerEnd) {
		body := strings.TrimSuffix(text, steerEnd)
		start := strings.LastIndex(body, steerOpening)
		if start < 0 {
			break
		}
		words := afterLine(body[start+len(steerOpening):])
		text, steers = body[:start], append(steers, session.Event{Kind: session.Human, Text: strings.TrimSpace(words)})
	}
	slices.Reverse(steers)
	return text, steers
}

// cutUntrusted takes the tags and the warning off a result from the web or an
// MCP server.
func cutUntrusted(text string) (inner, rest string) {
	if !strings.HasPrefix(text, untrustedOpening) {
		return text, ""
	}
	_, body, _ := strings.Cut(text, "\n\n")
	if inner, rest, ok := strings.Cut(body, untrustedEnd); ok {
		return inner, rest
	}
	return text, ""
}

func endOfPlainOutput(text string) int {
	for _, mark := range []string{folderHints, loopHardStop, loopWarning, ownAdvice} {
		text, _, _ = strings.Cut(text, mark)
	}
	return len(text)
}

// withoutLoopWarning drops a line that is no evidence: Hermes also writes it
// for a grep that found nothing.
func withoutLoopWarning(appended string) string {
	before, warning, _ := strings.Cut(appended, loopWarning)
	return before + "\n" + afterLine(warning)
}

func plainOutcome(text string) session.Outcome {
	switch {
	case chat.HasAnyPrefix(text, "[Tool execution cancelled", "[Tool execution skipped"):
		return session.Interrupted
	case plainFailure.MatchString(text):
		return session.Failed
	}
	return session.OK
}

// Package outcome tells a failed tool result from its shape, for formats that
// have no error flag.
//
// A shape is an exit code, an error field, or an error message where a program
// prints one. The word "error" in the middle of a file or a log is none.
package outcome

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

// Result returns the event for a tool's output.
func Result(callID, output string) session.Event {
	output = withoutNudge(output)
	result := session.Event{Kind: session.ToolResult, CallID: callID, Text: output, Outcome: session.OK}
	text := unquoted(strings.TrimSpace(output))

	var failed bool
	if envelope, ok := parseEnvelope(text); ok {
		result.ExitCode, failed = envelope.exitCode, envelope.failed()
		if envelope.isOnlyOutput() {
			result.Text = envelope.output()
		}
	} else if result.ExitCode = ExitCode(text); result.ExitCode != nil {
		failed = *result.ExitCode != 0
		result.Text = withoutTags(output)
	} else {
		failed = isErrorMessage(text)
	}
	if failed {
		result.Outcome = session.Failed
	}
	if result.ExitCode == nil && len(text) < maxRejectionBytes && rejection.MatchString(text) {
		result.Outcome = session.Rejected
	}
	return result
}

// withoutNudge drops the line that vitals may have appended, which would hide the shape.
func withoutNudge(output string) string {
	if at := strings.LastIndex(output, "\n\n[vitals] "); at >= 0 && !strings.Contains(strings.TrimSpace(output[at:]), "\n") {
		return output[:at]
	}
	return output
}

// A harness that asks a person before a call says so in a sentence or two.
const maxRejectionBytes = 300

var rejection = regexp.MustCompile(`(?i)^(?:error: )?(?:(?:the )?(?:user|operator|human|reviewer) (?:has )?(?:declined|rejected|denied|refused|did not approve)\b` +
	`|(?:\w+ ){0,3}(?:declined|rejected|denied) by (?:the )?(?:user|operator|human|reviewer)\b)`)

// unquoted undoes a harness that encodes every result as JSON, strings too.
func unquoted(text string) string {
	var inner string
	if strings.HasPrefix(text, `"`) && logfile.Unmarshal([]byte(text), &inner) == nil {
		return strings.TrimSpace(inner)
	}
	return text
}

const codeWords = `(?:exit|return)[ _-]?(?:code|status)`

var (
	// "exit 1" and "exit_code = 1" are left out: they are lines of a program that was read.
	codeLine = regexp.MustCompile(`(?i)^(?:[\[(<]?(?:(?:the )?(?:command|process|script|program) )?` +
		`(?:(?:` + codeWords + `|(?:exited|failed|finished|completed|ended) with (?:non-zero )?(?:exit )?(?:code|status))(?:[=>]|:? +|:)` +
		`|(?:exit|rc)(?:=|: *))|[\[(]exit )(-?\d{1,10})(?:</\w+>|[\])>:,]|\.(?:\s|$)|$)`)
	outputTags = regexp.MustCompile(`^<returncode>-?\d+</returncode>\s*<output>\n?`)
)

// ExitCode returns the code that a harness put above or below a command's
// output, or nil.
func ExitCode(text string) *int {
	lines := firstLines(text, 3)
	// A code further down counts only inside a header of short fields.
	for i, line := range lines {
		if i > 0 && !isHeaderField(lines[i-1]) {
			break
		}
		if code := codeIn(line); code != nil {
			return code
		}
	}
	return codeIn(lastLine(text))
}

func codeIn(line string) *int {
	line = clip(line)
	if !strings.ContainsAny(line, "0123456789") {
		return nil
	}
	match := codeLine.FindStringSubmatch(line)
	if match == nil {
		return nil
	}
	code, err := strconv.Atoi(match[1])
	if err != nil {
		return nil
	}
	return &code
}

func isHeaderField(line string) bool {
	name, value, ok := strings.Cut(line, ": ")
	return ok && value != "" && len(name) < 20
}

func withoutTags(output string) string {
	if tags := outputTags.FindString(clip(output)); tags != "" {
		return strings.TrimSuffix(strings.TrimSpace(output[len(tags):]), "</output>")
	}
	return output
}

// clip keeps the start of a line, where every shape shows.
func clip(line string) string {
	return line[:min(len(line), 240)]
}

func firstLines(text string, n int) []string {
	lines := strings.SplitN(text, "\n", n+1)
	lines = lines[:min(len(lines), n)]
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return lines
}

func lastLine(text string) string {
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}

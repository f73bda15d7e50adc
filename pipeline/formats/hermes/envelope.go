package hermes

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

// An envelope is the JSON object that most tools return.
type envelope struct {
	raw      string
	names    []string          // in the order of the object
	values   map[string]string // strings decoded, the rest as JSON, "" for what is empty
	exitCode *int
}

// bookkeeping lists the fields that repeat the outcome or the output, or that
// would make two equal results differ.
var bookkeeping = []string{
	"exit_code", "exit_code_meaning", "success", "status", "verification_evidence", "approval",
	"duration_seconds", "tool_calls_made", "total_lines", "file_size",
}

var declined = regexp.MustCompile(`^(?:BLOCKED: User denied|(?:BLOCKED: )?[\w ]*denied by (?:user|ACP client))`)

// parseEnvelope reads the object that text begins with, and returns what was
// appended to it.
func parseEnvelope(text string) (e envelope, rest string, ok bool) {
	if !strings.HasPrefix(text, "{") {
		return e, "", false
	}
	e.values = map[string]string{}
	after, ok := logfile.EachField([]byte(text), e.take)
	e.raw, rest = text[:len(text)-len(after)], text[len(text)-len(after):]
	// Anything that follows closer is more of the output, such as JSON lines.
	return e, rest, ok && (strings.HasPrefix(rest, "\n\n") || strings.TrimSpace(rest) == "")
}

func (e *envelope) take(name string, value jsontext.Value) {
	if !e.has(name) {
		e.names = append(e.names, name)
	}
	switch text := string(value); {
	case value.Kind() == '"':
		e.values[name] = logfile.Unquote(value)
	case text == "null", text == "[]", text == "{}", text == "false" && name != "success":
		e.values[name] = ""
	default:
		e.values[name] = text
		if code, err := strconv.Atoi(text); err == nil && name == "exit_code" {
			e.exitCode = &code
		}
	}
}

func (e *envelope) has(name string) bool {
	_, ok := e.values[name]
	return ok
}

func (e *envelope) outcome() session.Outcome {
	status, problem := e.values["status"], e.values["error"]
	switch {
	case e.wasInterrupted():
		return session.Interrupted
	case declined.MatchString(problem):
		return session.Rejected
	case problem == "" && e.isRunning():
		return session.Running
	case e.exitCode != nil && *e.exitCode != 0, problem != "", status == "error", e.values["success"] == "false":
		return session.Failed
	}
	return session.OK
}

// wasInterrupted wants more than a status, which can also describe something
// that the tool fetched. A command can exit with 130 by itself, too.
func (e *envelope) wasInterrupted() bool {
	switch e.values["status"] {
	case "interrupted":
		return e.has("output")
	case "cancelled":
		return e.values["error"] != ""
	}
	return e.values["exit_code"] == "130" && strings.Contains(e.values["output"], "[Command interrupted")
}

func (e *envelope) isRunning() bool {
	switch e.values["status"] {
	case "pending_approval", "dispatched":
		return true
	case "running":
		return e.has("session_id")
	case "timeout": // of the wait, not of the process
		return e.has("timeout_note")
	}
	return e.has("pid") && e.values["output"] == "Background process started"
}

// text returns the output and the error as a terminal would show them, with
// any further fields on lines below. An object with neither stays JSON.
func (e *envelope) text() string {
	main, problem := "output", e.values["error"]
	switch {
	case e.has("content") && e.has("total_lines"):
		main = "content"
	case e.has("output") && (e.has("exit_code") || e.has("status")), problem != "":
	default:
		return e.raw
	}

	lines := []string{e.values[main]}
	if !strings.Contains(e.values[main], problem) {
		lines = append(lines, problem)
	}
	for _, name := range e.names {
		if name != main && name != "error" && e.values[name] != "" && !slices.Contains(bookkeeping, name) {
			lines = append(lines, name+": "+e.values[name])
		}
	}
	if lines[0] == "" {
		lines = lines[1:]
	}
	return strings.Join(lines, "\n")
}

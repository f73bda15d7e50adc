package story

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/vitals/vitals/scoring/internal/shell"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/prose"
)

// A Failure describes how a call failed.
type Failure struct {
	// Error is the line of the output that says best what went wrong.
	Error string
	// Signature is equal for failures that differ only in times and ids.
	Signature string
	// Complains is false where the output has no word of an error. Some programs
	// use the exit code for an answer, such as "there are changes".
	Complains bool
	// Hidden is set where the call was reported as a success.
	Hidden bool
	// Environmental blames a service, the network, the machine or a rule.
	Environmental bool
	// Unavailable is set where the program to run isn't installed.
	Unavailable bool
	// Malformed is set where the tool doesn't exist or refused the arguments' form.
	Malformed bool
}

// Errors show at the start or the end of an output.
const edgeBytes = 3000

var (
	environmentMarks = []string{
		"internal server error", "bad gateway", "service unavailable", "gateway time", "http 50", "status 50", "status code 50", "error 50", "error: 50",
		"too many requests", "rate limit", "quota exceeded", "overloaded", "connection refused", "connection reset", "connection closed",
		"econnrefused", "econnreset", "etimedout", "enotfound", "eai_again", "could not resolve", "name resolution", "network is unreachable",
		"no route to host", "ssh: connect to host", "tls handshake", "no space left", "cannot connect to", "could not connect", "not connected", "unauthorized", "forbidden",
		"requires approval", "require approval", "requested permissions", "permission to use", "sandbox", "permission denied", "was blocked",
		"operation not permitted", "read-only file system", "authentication failed", "token has expired", "token expired",
	}
	unavailableMarks = []string{"command not found", ": not found", "is not recognized as", "no module named pytest", "missing script", "executable file not found"}
	malformedMarks   = []string{
		"no such tool", "no tool named", "no function named", "field required", "unknown tool", "unknown function", "tool not found", "unsupported call", "is not a valid tool", "inputvalidationerror",
		"invalid arguments", "invalid parameters", "invalid params", "invalid tool", "failed to parse function", "unexpected keyword argument",
		"missing required", "required positional argument", "required parameter", "invalid json",
	}
	// With these a host turns down the form of a call, which may hold a command.
	schemaComplaint = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:Error: )?(?:Validation failed for tool "|The \S+ tool was called with invalid arguments|The arguments provided to the tool are invalid` +
			`|params(?:/\S+)? must |Tool "[^"]+" not found|(?:Multiple validation errors:\s+- )?"\w+": (?:Required|Expected|Invalid))`)
	})
	// A call that failed only because another one did.
	collateralMarks = []string{"sibling tool call", "cancelled: parallel tool call"}
	noMatchMarks    = []string{"no match", "no files found", "no results"}
	errorWords      = []string{"error", "fail", "fatal", "panic", "cannot", "not found", "no such", "denied", "undefined", "invalid", "timed out", "exception", "unexpected",
		"could not", "unable", "refused", "rejected", "unknown", "not allowed", "does not", "missing", "requires", "conflict"}
)

// judgeResult takes a log for a test run only once the agent has set something
// going. Before that, it tells of other code.
func (c *Call) judgeResult(afterWork bool) {
	if !c.Ended(session.OK) && !c.Ended(session.Failed) {
		return
	}
	output := withoutExitLine(c.Output())
	report := Report{}
	if c.Action >= Run || c.Action == Other && len(c.Commands) > 0 && (afterWork || !c.showsLog()) {
		if report = readReport(output); report.IsTestRun {
			c.Action, c.Skipped = Test, report.Skipped
		}
	}

	if c.Ended(session.OK) {
		c.Failed = c.IsCheck() && (report.FailedSummary || report.Failure != "" && c.hidesExitCode())
		c.Hidden = c.Failed
	} else {
		c.Failed = !c.isHarmless(output, report)
	}
	if c.Failed {
		c.describeFailure(output, report)
	}
}

func (c *Call) showsLog() bool {
	return slices.ContainsFunc(c.Commands, func(command shell.Command) bool { return command.ShowsLog() })
}

func withoutExitLine(output string) string {
	output = strings.TrimSpace(output)
	if first, rest, _ := strings.Cut(output, "\n"); len(first) < 20 && strings.HasPrefix(strings.ToLower(first), "exit code") {
		return strings.TrimSpace(rest)
	}
	return output
}

// hidesExitCode reports whether something after the check decides the line's code.
func (c *Call) hidesExitCode() bool {
	for i := range c.Commands {
		if command := &c.Commands[i]; command.Action() >= Run && command.Next != "" && command.Next != "&&" {
			return true
		}
	}
	return len(c.Commands) == 0 // a tool of its own, which worked whatever the tests did
}

func (c *Call) isHarmless(output string, report Report) bool {
	opening := strings.ToLower(prose.Head(output, 200))
	if containsAny(opening, collateralMarks) || c.Action == Search && containsAny(opening, noMatchMarks) {
		return true
	}
	if len(c.Commands) == 0 || report.Failure != "" {
		return false
	}
	const brokenPipe = 141 // head has seen enough
	code := 1
	if c.Result.ExitCode != nil {
		code = *c.Result.ExitCode
	} else if output != "" {
		return false // refused, not run
	}
	last := c.Commands[len(c.Commands)-1]
	if code != 1 {
		return code == brokenPipe || code == 123 && last.AnswersByExitCode() // 123 is xargs passing on a 1
	}
	if output == "" {
		return slices.ContainsFunc(c.Commands, func(command shell.Command) bool { return command.AnswersByExitCode() }) &&
			(last.AnswersByExitCode() || !c.Acts())
	}
	return last.AnswersByExitCode() && (!c.Acts() || len(c.Commands) > 1 && c.Commands[len(c.Commands)-2].Next != "&&") &&
		!strings.Contains(opening, "no such file") && !strings.HasPrefix(opening, last.Program+": ")
}

func (c *Call) describeFailure(output string, report Report) {
	c.Error = report.Failure
	if c.Error == "" {
		c.Error = errorLine(output)
	}
	c.Signature = signature(c.Error)
	if c.IsCheck() && report.Failure != "" { // the same test can fail with fewer others, or for another reason
		c.Signature += " " + signature(report.Details)
	}
	if output == "" {
		c.Error, _, _ = strings.Cut(c.Output(), "\n")
	}

	edges := strings.ToLower(c.Error + "\n" + prose.Head(output, 300))
	c.Complains = output == "" || report.Failure != "" || containsAny(edges, errorWords)
	c.Unavailable = containsAny(edges, unavailableMarks) && len(c.Commands) > 0
	c.Malformed = len(c.Commands) == 0 && (containsAny(edges, malformedMarks) || strings.HasPrefix(c.Text, "{") ||
		strings.Contains(edges, "tool") && strings.Contains(edges, "does not exist") && !strings.Contains(edges, "file"))
	c.Malformed = c.Malformed || c.Result.ExitCode == nil && schemaComplaint().MatchString(prose.Head(output, 300))
	c.Complains = c.Complains || c.Malformed
	c.Environmental = !report.IsTestRun && !c.Malformed && containsAny(edges, environmentMarks)
}

// errorLine prefers the last line of a traceback, then the first that complains.
func errorLine(output string) string {
	tail := strings.TrimSpace(prose.Tail(output, edgeBytes))
	last := strings.TrimSpace(tail[strings.LastIndexByte(tail, '\n')+1:])
	if strings.Contains(tail, "Traceback (most recent call last)") || strings.Contains(tail, "\n  File \"") {
		return last
	}
	for _, edge := range []string{prose.Head(output, edgeBytes), tail} {
		for line := range strings.Lines(edge) {
			// A line that ends in a colon only announces the error.
			if line = strings.TrimSpace(line); containsAny(strings.ToLower(line), errorWords) && !strings.HasSuffix(line, ":") {
				return line
			}
		}
	}
	first, _, _ := strings.Cut(prose.Head(output, edgeBytes), "\n")
	return strings.TrimSpace(first)
}

// signature replaces each word that holds a digit, unless it is a short whole
// number: a count, a status or a line tells one error from another.
func signature(line string) string {
	words := strings.Fields(strings.ToLower(prose.Head(line, 240)))
	for i, word := range words {
		digits := 0
		for _, r := range word {
			if unicode.IsDigit(r) {
				digits++
			}
		}
		if isTime := strings.HasSuffix(strings.TrimRight(word, ".,)"), "s") && digits > 0 && digits >= len(word)-5; digits > 3 || isTime {
			words[i] = "…"
		}
	}
	return strings.Join(words, " ")
}

var (
	particulars = regexp.MustCompile("\"[^\"]*\"|`[^`]*`|\\B'[^']*'\\B|\\S*[/\\\\]\\S*|[\\w.-]*\\d[\\w.-]*")
	httpStatus  = regexp.MustCompile(`^[45]\d\d\.?$`)
	markup      = regexp.MustCompile(`</?[a-z_]+>`)
)

// ErrorKind leaves out of an error its paths, names, numbers and ids, so that it
// is the same in other sessions. An HTTP status stays.
func ErrorKind(line string) string {
	const maxBytes = 120
	line = markup.ReplaceAllString(prose.Head(line, 2*maxBytes), "")
	if words, _, _ := strings.Cut(line, "{"); len(words) >= len("Error: ") {
		line = words // a JSON body that follows has the request's id
	} else {
		line = strings.ReplaceAll(line, `"`, "")
	}
	line = particulars.ReplaceAllStringFunc(line, func(particular string) string {
		if httpStatus.MatchString(particular) {
			return particular
		}
		return "…"
	})
	return prose.Head(strings.Join(strings.Fields(line), " "), maxBytes)
}

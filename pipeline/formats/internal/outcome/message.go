package outcome

import (
	"regexp"
	"strings"
)

var (
	// What a harness or a runtime puts first: "Error: …", "KeyError: …".
	errorOpening = regexp.MustCompile(`^(?:` +
		`(?i:(?:tool |tool call |fatal |mcp |api |runtime |execution |internal |validation |unexpected )?(?:error|exception)` +
		`(?:$|[:!]| ?[\[(-]| \d{3}\b| (?:executing|calling|running|invoking|while|in tool|occurred|during|from|code)\b| \w+ing\b[^:]*:))` +
		`|(?i:an? (?:unexpected )?(?:error|exception) (?:has )?occurred|failed to \w+|fatal:|panic:|<(?:tool_use_)?error>|\[error\] \D)` +
		`|(?i:(?:the )?(?:last )?(?:command|tool|tool call|request|execution|operation)(?: execution)? (?:failed|timed out))` +
		`|(?i:(?:unknown|no such|invalid) (?:tool|function)\b|(?:tool|function) \S+ (?:not found|does not exist|failed))` +
		`|(?i:permission denied|command not found|no such file or directory)` +
		`|(?:HTTP(?:/[\d.]+)? )?[45]\d\d (?:Bad|Unauthorized|Forbidden|Not Found|Too Many|Internal|Service|Gateway)` +
		`|(?:\w+\.)*[A-Z]\w*(?:Error|Exception)(?::|\(|$)` +
		`|Traceback \(most recent call last\)|npm (?:ERR!|error)|usage: )`)

	// What Unix programs print: their name, a colon, and a complaint.
	complaint = regexp.MustCompile(`^[\w./~-]*[a-zA-Z][\w.-]*(?:\[\d+\])?: (?:.*[: ])?(?i:` +
		`command not found|not found$|no such file or directory|permission denied|operation not permitted|syntax error` +
		`|unexpected (?:eof|end of file)|(?:is|not) a directory|file exists|directory not empty|read-only file system` +
		`|cannot \w+|can't (?:open|read|cd)|(?:invalid|illegal|unrecognized|unknown) (?:option|argument|predicate|command|mode|user)` +
		`|missing (?:argument|(?:\w+ )*operand)|paths must precede|ambiguous redirect|bad substitution|no module named` +
		`|connection refused|could not resolve|\*\*\* )`)

	// A shell names itself by $0, which can be anything.
	shellSyntaxError = regexp.MustCompile(`: (?:-c: )?line \d+: (?:syntax error|unexpected EOF)`)

	exceptionLine = regexp.MustCompile(`^(?:\w+\.)*[A-Z]\w*(?:Error|Exception|Interrupt)\b`)
	timeLimit     = regexp.MustCompile(`(?i)\btimed out (?:after|and)\b`)
)

// isErrorMessage reports whether output with no exit code is a failure.
func isErrorMessage(text string) bool {
	first, last := clip(firstLines(text, 1)[0]), clip(lastLine(text))
	switch {
	case errorOpening.MatchString(first):
		// A log that is being read can begin with an error too; it goes on with other entries.
		return !isLog(text)
	case complaint.MatchString(first), complaint.MatchString(last), shellSyntaxError.MatchString(last):
		return true
	case exceptionLine.MatchString(last):
		return strings.Contains(text, "Traceback (most recent call last)") && !isLog(text)
	}
	return isTimeoutNotice(text)
}

var logEntry = regexp.MustCompile(`^\[?(?:\d{4}-\d\d-\d\d[ T]|\d\d:\d\d:\d\d|(?:INFO|DEBUG)\b)`)

func isLog(text string) bool {
	for _, line := range firstLines(text, 6) {
		if logEntry.MatchString(clip(line)) {
			return true
		}
	}
	return false
}

// isTimeoutNotice matches a harness that quotes the command before its verdict.
func isTimeoutNotice(text string) bool {
	opening := strings.ToLower(clip(text))
	return (strings.HasPrefix(opening, "the last command") || strings.HasPrefix(opening, "command ")) && timeLimit.MatchString(text)
}

package outcome

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	// systemError is the C library's text for a failed call.
	systemError = `no such file or directory|permission denied|operation not permitted|(?:is|not) a directory|file exists` +
		`|directory not empty|read-only file system|no space left on device|device or resource busy|too many arguments` +
		`|connection refused|name or service not known|(?:command )?not found|ambiguous redirect|bad substitution|unbound variable`
	// program is a Unix program or a script. Other file names begin grep's lines.
	program = `(?:[\w.~/-]*/)?[a-z-][a-z\d_+-]*(?:\.\d+|\.sh)?(?:\[\d+\]| \(\w+\))?`
	// exception is the name of a class, as Python, Java and JavaScript print it.
	exception = `(?:\w+\.)*[A-Z]\w*(?:Error|Exception)`
)

var (
	// What a harness or a runtime puts first: "Error: …", "KeyError: …".
	errorOpening = regexp.MustCompile(`^(?:` +
		`(?i:(?:tool |tool call |fatal |mcp |api |http |runtime |execution |internal |validation |unexpected )?(?:error|exception)` +
		`(?:$|[:!]| ?\[| [(-]| -?\d{3,5}(?::| [(-]|$)| (?:executing|calling|running|invoking|while|in tool|in thread|occurred|during|from)\b` +
		`| code:? \d| (?:\w+ing|in)\b[^:]*:))` +
		`|(?i:an? (?:unexpected )?(?:error|exception) (?:has )?occurred|failed to \w+|fatal:|panic:|<(?:tool_use_)?error>|\[error\] \D)` +
		`|(?i:(?:the )?(?:last )?(?:command|tool|tool call|request|execution|operation)(?: execution)? (?:failed|timed out))` +
		`|(?i:(?:unknown|no such|invalid) (?:tool|function)\b|(?:tool|function) \S+ (?:not found|does not exist|failed))` +
		`|(?i:permission denied|command not found|no such file or directory)|\[(?:Errno|WinError) -?\d+\] ` +
		`|Command '.*' (?:returned non-zero exit status|timed out after)` +
		`|(?:HTTP(?:/[\d.]+)? )?[45]\d\d (?:Bad|Unauthorized|Forbidden|Not Found|Too Many|Internal|Service|Gateway|Client Error|Server Error)` +
		`|` + exception + `(?::|\(|$)` +
		`|Traceback \(most recent call last\)|npm (?:ERR!|error))`)

	// A result of one line that is a refusal, a vendor's error code or a proxy's error page.
	errorSentence = regexp.MustCompile(`^(?:(?i:(?:could not|couldn't|cannot|can't|unable to) \w+|no (?:tool|function) (?:named|called)\b|invalid \w+)` +
		`|[A-Z]{2,5}-\d{4,5}: [a-z]|SQLSTATE|(?i:<html>.*<title>)[45]\d\d )`)

	// A report that there was no error, or the title of a text about errors.
	harmlessOpening = regexp.MustCompile(`(?i)^(?:error|exception)(?:: (?:none|null|nil|false|0)$| (?:handling|reporting|logging|tracking)\b)`)

	// What Unix programs print: their name, a colon, and a complaint.
	complaint = regexp.MustCompile(`^` + program + `: (?:\S.*[:)] )?(?i:(?:` + systemError + `)(?:$|: | \()` +
		`|(?:fatal )?error: |syntax error|unexpected (?:eof|end of file)|read error|exiting with failure|error is not recoverable` +
		`|(?:cannot|can't|could not|failed to|unable to) (?:access|open|read|write|stat|create|remove|move|copy|find|execute|connect|resolve|cd)\b` +
		`|(?:invalid|illegal|unrecognized|unknown) (?:option|argument|predicate|command|mode|user|number)|option requires` +
		`|missing (?:argument|(?:\w+ )*operand)|paths must precede|no module named|\*\*\* )`)

	// What ends a failure, whatever came first. A shell names itself by $0,
	// which can be anything.
	errorClosing = regexp.MustCompile(`: (?:-c: )?line \d+: (?:syntax error|unexpected EOF|.*: command not found$)` +
		`|^Try .\S+ --help. |^Node\.js v\d+\.\d+\.\d+$|^[\w.-]+\.py: error: `)

	exceptionLine = regexp.MustCompile(`^(?:` + exception + `|Exception|KeyboardInterrupt)\b`)
	// Colours, and a symbol such as a red cross.
	decoration = regexp.MustCompile(`\x1b\[[\d;]*m|^[\p{So}\x{FE0F}]+ *`)
)

// isErrorMessage reports whether output with no exit code is a failure.
func isErrorMessage(text string) bool {
	first, last := undecorated(firstLines(text, 1)[0]), undecorated(lastLine(text))
	switch {
	case errorOpening.MatchString(first):
		// A log that is being read can begin with an error too; it goes on with other entries.
		return !harmlessOpening.MatchString(first) && !isLog(text)
	case first == last && errorSentence.MatchString(first):
		return true
	case complaint.MatchString(first), complaint.MatchString(last), errorClosing.MatchString(last):
		return !isLog(text)
	case exceptionLine.MatchString(last):
		return strings.Contains(text, "Traceback (most recent call last)") && !isLog(text)
	}
	return isTimeoutNotice(first, text)
}

func undecorated(line string) string {
	line = clip(line)
	if line == "" || (line[0] < utf8.RuneSelf && !strings.Contains(line, "\x1b")) {
		return line
	}
	return decoration.ReplaceAllString(line, "")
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
func isTimeoutNotice(firstLine, text string) bool {
	switch opening := strings.ToLower(firstLine); {
	case strings.HasPrefix(opening, "the last command"): // a quoted command can have many lines
		return strings.Contains(text, " timed out ")
	case strings.HasPrefix(opening, "command "):
		return strings.Contains(opening, " timed out after ")
	}
	return false
}

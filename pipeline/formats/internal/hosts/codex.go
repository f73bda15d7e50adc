package hosts

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

var (
	failureOpenings = []string{
		"apply_patch verification failed", "exec_command failed", "write_stdin failed", "failed in sandbox", "tool call error",
		"error: ", "failed to parse function arguments", "execution error", "unsupported call", "Script failed", `Rejected("`,
	}
	rejectionOpenings = []string{"exec command rejected by user", "patch rejected by user", "rejected by user"}
	headerOpenings    = []string{"Exit code: ", "Chunk ID: ", "Wall time", "Command: ", "Process ", "Script "}

	exitLine    = regexp.MustCompile(`(?m)^(?:Exit code: |Process exited with code )(-?\d+)`)
	runningLine = regexp.MustCompile(`(?m)^Process running with session ID (\d+)`)
	aborted     = regexp.MustCompile(`^(?:aborted$|(?:Wall time.{0,30}\n)?aborted by user)`)
)

// IsCodexNotice reports whether Codex itself wrote a user message.
func IsCodexNotice(text string) bool {
	return chat.HasAnyPrefix(text, "<environment_context>", "<user_instructions>", "# AGENTS.md instructions", "<turn_aborted>", "<skill>",
		"<user_action>", "<recommended_plugins>", "<user_shell_command>", "<subagent_notification>")
}

// CodexOutput takes the wrapping off a tool's output, since its times and chunk
// ids would make equal results differ. It also returns the id of a process that
// is still running.
func CodexOutput(output string) (result session.Event, process string) {
	result = session.Event{Kind: session.ToolResult, Text: output, Outcome: session.OK}
	if strings.HasPrefix(output, "{") {
		unwrapJSON(&result)
	} else if header, body, ok := cutHeader(output); ok {
		result.Text = body
		if match := exitLine.FindStringSubmatch(header); match != nil {
			code, _ := strconv.Atoi(match[1]) // out of range is still not 0
			result.ExitCode = &code
		} else if match := runningLine.FindStringSubmatch(header); match != nil {
			result.Outcome, process = session.Running, match[1]
		}
	}

	switch {
	case result.ExitCode != nil && *result.ExitCode != 0:
		result.Outcome = session.Failed
	case result.ExitCode != nil:
	case isRejection(output):
		result.Outcome = session.Rejected
	case aborted.MatchString(output):
		result.Outcome = session.Interrupted
	case strings.HasPrefix(output, "Script running"):
		result.Outcome = session.Running
	case chat.HasAnyPrefix(output, failureOpenings...):
		result.Outcome = session.Failed
	}
	return result, process
}

// isRejection also finds the words inside the error that Codex wraps them in.
func isRejection(output string) bool {
	firstLine, _, _ := strings.Cut(output, "\n")
	return chat.HasAnyPrefix(output, rejectionOpenings...) ||
		(chat.HasAnyPrefix(output, failureOpenings...) && strings.Contains(firstLine, "rejected by user"))
}

func cutHeader(output string) (header, body string, ok bool) {
	if !chat.HasAnyPrefix(output, headerOpenings...) {
		return "", "", false
	}
	header, body, ok = strings.Cut(output, "\nOutput:")
	if !ok { // it may be a tool's own text, so only its first line can be a header
		header, _, _ = strings.Cut(output, "\n")
		return header, output, true
	}
	return header, strings.TrimLeft(body, "\r\n"), true
}

func unwrapJSON(result *session.Event) {
	var wrapped struct {
		Output   string `json:"output"`
		Metadata struct {
			ExitCode *int `json:"exit_code"`
		} `json:"metadata"`
	}
	if logfile.Unmarshal([]byte(result.Text), &wrapped) == nil && wrapped.Metadata.ExitCode != nil {
		result.Text, result.ExitCode = wrapped.Output, wrapped.Metadata.ExitCode
	}
}

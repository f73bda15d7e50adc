package hosts

import (
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/outcome"
	"github.com/vitals/vitals/scoring/session"
)

// IsGeminiNotice reports whether Gemini CLI itself wrote a user message.
func IsGeminiNotice(text string) bool {
	return chat.HasAnyPrefix(text, "<session_context>", "This is the Gemini CLI. We are setting up the context", "<hook_context>",
		"System: Please continue.", "System: Potential loop detected", "[System: ",
		"I ran the following shell command:", "Here is the user's editor context", "Here is a summary of changes in the user's editor context")
}

// GeminiText takes off what Gemini CLI puts around a tool's output: the mask of
// an old result, a hook's additions, and its warning to the model.
func GeminiText(text string) string {
	if preview, ok := strings.CutPrefix(text, "<tool_output_masked>\n"); ok {
		text, _, _ = strings.Cut(preview, "\n\nOutput too large. Full output available at: ")
	}
	if at := strings.LastIndex(text, "\n\n<hook_context>"); at >= 0 && strings.HasSuffix(text, "</hook_context>") {
		text = text[:at]
	}
	return strings.TrimSuffix(strings.TrimPrefix(text, "<untrusted_context>\n"), "\n</untrusted_context>")
}

// ReadGeminiShell takes off the fields around a command's output, since their process
// ids would make equal results differ. A command that fails is still a success
// of the tool.
func ReadGeminiShell(result *session.Event) {
	switch text := result.Text; {
	case strings.HasPrefix(text, "Command was cancelled by user"):
		result.Outcome = session.Interrupted
		return
	case strings.HasPrefix(text, "Command was automatically cancelled"): // it timed out
		result.Outcome = session.Failed
		return
	case chat.HasAnyPrefix(text, "Command moved to background", "Command is running in background"):
		result.Outcome = session.Running
		return
	}

	text := strings.TrimSpace(result.Text)
	lastField := func(label string) string {
		at := strings.LastIndexByte(text, '\n')
		value, ok := strings.CutPrefix(text[at+1:], label)
		if !ok || at < 0 {
			return ""
		}
		text = text[:at]
		return value
	}
	lastField("Process Group PGID: ")
	lastField("Background PIDs: ")
	signal := lastField("Signal: ")
	result.ExitCode = outcome.Code(lastField("Exit Code: "))
	if (result.ExitCode != nil && *result.ExitCode != 0) || !slices.Contains([]string{"", "0", "(none)"}, signal) {
		result.Outcome = session.Failed
	}

	text = strings.TrimSuffix(strings.TrimSuffix(text, "\nError: (none)"), "\nStderr: (empty)")
	if _, below, ok := strings.Cut(text, "\nDirectory: "); ok && strings.HasPrefix(text, "Command: ") {
		_, text, _ = strings.Cut(below, "\n")
	}
	text = strings.TrimPrefix(strings.TrimPrefix(text, "Output: "), "Stdout: ")
	result.Text = strings.TrimPrefix(text, "(empty)")
}

package atif

import (
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

const (
	// A terminal wraps a long command, so only its start is looked for.
	maxEchoBytes = 40
	// maxUnechoed bounds the search past calls that have scrolled off the screen.
	maxUnechoed = 50
)

// splitScreen turns the one screen that answers a batch of keystrokes into a
// result for each command that it echoes. It returns nil for any other result.
func splitScreen(calls []call, screen string) (results []result) {
	commands := commandsOf(calls)
	next := 0 // the first call that may still be echoed
	var output strings.Builder
	endOutput := func() {
		if len(results) > 0 {
			results[len(results)-1].Content = chat.Plain(strings.TrimSpace(output.String()))
		}
		output.Reset()
	}
	for line := range strings.Lines(screen) {
		typed, isPrompt := cutPrompt(line)
		if !isPrompt {
			output.WriteString(line)
			continue
		}
		for i := next; i < min(len(calls), next+maxUnechoed); i++ {
			if commands[i] != "" && strings.HasPrefix(typed, commands[i]) {
				endOutput()
				results, next = append(results, result{CallID: calls[i].ID}), i+1
				break
			}
		}
	}
	endOutput()
	return results
}

// commandsOf returns the start of what each call typed.
func commandsOf(calls []call) []string {
	commands := make([]string, len(calls))
	for i, c := range calls {
		var arguments struct {
			Keystrokes string `json:"keystrokes"`
		}
		_ = logfile.Unmarshal(c.Arguments, &arguments) // other tools have none
		line, _, _ := strings.Cut(strings.TrimSpace(arguments.Keystrokes), "\n")
		commands[i] = line[:min(len(line), maxEchoBytes)]
	}
	return commands
}

// cutPrompt returns what follows a prompt such as "(venv) root@host:/app#".
func cutPrompt(line string) (typed string, ok bool) {
	end := strings.IndexAny(line, "#$")
	if end < 0 {
		return "", false
	}
	prompt := line[:end]
	if strings.HasPrefix(prompt, "(") {
		_, prompt, _ = strings.Cut(prompt, ") ")
	}
	login, _, hasDir := strings.Cut(prompt, ":")
	return strings.TrimSpace(line[end+1:]), hasDir && strings.Contains(login, "@") && !strings.Contains(login, " ")
}

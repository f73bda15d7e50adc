package pi

import (
	"regexp"
	"strings"
	"sync"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/scoring/session"
)

// contextBlock matches one piece of what the hosts put before a person's words.
var contextBlock = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?s:` + strings.Join([]string{
		// pi: a skill that was invoked, and a file named on the command line.
		`<skill name="[^\n]*>\n.*?\n</skill>`,
		`<file name="[^\n]*>.*?</file>`,
		// OpenClaw: who wrote and where, what has happened since, and the time.
		`[^\n]*(?:\(untrusted[^\n)]*\):|⟦openclaw:ctx⟧)\n` + "```json\n.*?\n```",
		`<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?<<<END_OPENCLAW_INTERNAL_CONTEXT>>>`,
		`System(?: \(untrusted\))?: \[\d{4}-[^\n]*`,
		`\[(?:\w[^\]\n]* )?\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?:Z| [A-Z]{2,5}[-+:\d]*)\]`,
	}, "|") + `)\s*`)
})

func cutContext(text string) (context, said string) {
	const maxBlocks = 50 // one that never closes is searched to the end, each time
	said = text
	for range maxBlocks {
		block := contextBlock().FindString(said)
		if block == "" {
			break
		}
		said = said[len(block):]
	}
	return strings.TrimSpace(text[:len(text)-len(said)]), said
}

// openClawsPrompt tells the user messages that OpenClaw itself writes. Older
// versions give them no provenance.
func openClawsPrompt(text, provenance string) (purpose session.Purpose, injected bool) {
	switch {
	case provenance == "inter_session", chat.HasAnyPrefix(text, "[cron:", "[Subagent Context]", "[Subagent Task]", "[Inter-session message]"):
		return session.Task, true
	case provenance == "internal_system":
		return "", true
	}
	return "", chat.HasAnyPrefix(text,
		"[OpenClaw ", "[System Message]", "Read HEARTBEAT.md if it exists", "A new session was started via /new or /reset",
		"Pre-compaction memory flush.", "A scheduled reminder has been triggered.", "An async command you ran earlier has completed")
}

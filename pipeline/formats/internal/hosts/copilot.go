package hosts

import "github.com/vitals/vitals/pipeline/formats/internal/chat"

// IsCopilotNotice reports whether Copilot CLI itself wrote a user message.
func IsCopilotNotice(text string) bool {
	return chat.HasAnyPrefix(text, "<skill-context", "<system_notification>")
}

package hosts

import "strings"

// IsPiStop reports whether a failed result of pi says that a person stopped the call.
func IsPiStop(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasSuffix(text, "Command aborted") || strings.HasSuffix(text, "Operation aborted") ||
		strings.HasSuffix(text, "Skipped due to queued user message.")
}

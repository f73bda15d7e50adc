package chat

import "strings"

// IsRole reports whether role is one that a chat message can have.
func IsRole(role string) bool {
	switch strings.ToLower(role) {
	case "system", "developer", "user", "assistant", "tool", "function":
		return true
	}
	return false
}

// HasAnyPrefix reports whether text begins with one of the prefixes. Tool
// output can quote any mark of a host, so readers match only at the start.
func HasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

package prose

import (
	"regexp"
	"strings"
)

// A remark to the agent is short, or comes first. The rest of a long message
// is material: a log, a specification, somebody's letter.
const maxOwnBytes = 700

var quotation = regexp.MustCompile("\"[^\"\n]{8,}\"|“[^”\n]+”|«[^»\n]+»|„[^“\n]+“|「[^」\n]+」|`[^`\n]+`|(?:^|\\s)'[^\n]{12,}'(?:\\s|$)")

// OwnWords parses what a person says in their own voice, without what they
// quote or paste.
func OwnWords(message string) Text {
	var own Text
	inCode, read := false, 0
	for line := range strings.Lines(message) {
		trimmed := strings.TrimSpace(line)
		switch {
		case strings.Count(line, "```")%2 == 1 || trimmed == `"""`:
			inCode = !inCode
		case inCode, strings.HasPrefix(trimmed, ">"), strings.HasPrefix(line, "    "), strings.HasPrefix(line, "\t"):
		case trimmed == "---" || read > maxOwnBytes:
			return own
		default:
			read += len(line)
			own = append(own, unquoted(Head(line, 2*maxOwnBytes))...)
			if strings.HasSuffix(trimmed, ":") || strings.HasSuffix(trimmed, "：") { // what follows is pasted
				return own
			}
		}
	}
	return own
}

func unquoted(line string) Text {
	if !strings.ContainsAny(line, "\"“«„「`") && strings.Count(line, "'") < 2 {
		return Parse(line)
	}
	var text Text
	for _, part := range quotation.Split(line, -1) {
		text = append(text, Parse(part)...)
	}
	return text
}

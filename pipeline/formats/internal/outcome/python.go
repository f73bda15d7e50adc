package outcome

import "strings"

// pythonToJSON respells a dictionary that a harness logged with str(). Other
// text comes back as it is.
func pythonToJSON(text string) []byte {
	if !strings.HasPrefix(text, "{'") {
		return []byte(text)
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		n := 1
		switch rest := text[i:]; {
		case rest[0] == '\'' || rest[0] == '"':
			out, n = appendString(out, rest)
		case strings.HasPrefix(rest, "True"):
			out, n = append(out, "true"...), len("True")
		case strings.HasPrefix(rest, "False"):
			out, n = append(out, "false"...), len("False")
		case strings.HasPrefix(rest, "None"):
			out, n = append(out, "null"...), len("None")
		default:
			out = append(out, rest[0])
		}
		i += n
	}
	return out
}

// appendString respells the Python string that text begins with, and returns
// its length there.
func appendString(out []byte, text string) ([]byte, int) {
	out = append(out, '"')
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == text[0]:
			return append(out, '"'), i + 1
		case c == '"':
			out = append(out, `\"`...)
		case c != '\\' || i+1 == len(text):
			out = append(out, c)
		default:
			i++
			switch text[i] {
			case '\'':
				out = append(out, '\'')
			case 'x':
				out = append(out, `\u00`...)
			default:
				out = append(out, '\\', text[i])
			}
		}
	}
	return out, len(text)
}

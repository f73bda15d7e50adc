package replay

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/scoring/session"
)

// Beside a command, these only tell the person what it is for, and no model
// words them the same twice.
var remarks = []string{"description", "explanation", "justification"}

// keyOf is the same for two calls of one tool with the same arguments, however their JSON is laid out.
func keyOf(call *session.Event) string {
	essence := session.Event{Text: call.Text, Args: call.Args}
	if slices.ContainsFunc(call.Args, func(arg session.Arg) bool { return arg.Name == "command" || arg.Name == "cmd" }) {
		essence.Args = slices.DeleteFunc(slices.Clone(call.Args), func(arg session.Arg) bool { return slices.Contains(remarks, arg.Name) })
	}
	return call.Tool + "\n" + canonical(cmp.Or(strings.TrimSpace(essence.Arguments()), "{}"))
}

// canonical gives JSON one layout. Integers keep their digits, since they can be ids.
func canonical(text string) string {
	value := jsontext.Value(text)
	if value.Format(jsontext.ReorderRawObjects(true), jsontext.CanonicalizeRawFloats(true)) != nil {
		return text
	}
	return string(value)
}

var marker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[REDACTED:[a-z0-9-]+:\d+\]`) })

// fits reports whether text is the recorded one, where any text can stand for a redacted secret.
func fits(recorded, text string) bool {
	if recorded == text {
		return true
	}
	recorded, text = canonical(strings.TrimSpace(recorded)), canonical(strings.TrimSpace(text))
	parts := marker().Split(recorded, -1)
	if len(parts) < 2 {
		return recorded == text
	}
	text, ok := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, text, ok = strings.Cut(text, part)
		}
	}
	return ok && strings.HasSuffix(text, parts[len(parts)-1])
}

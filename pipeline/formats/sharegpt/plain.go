package sharegpt

import (
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

var (
	action   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^Action: *(\S[^\n]*)\nAction Input:`) })
	function = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^([\w./ -]*\w)\((.*)\)$`) })
)

// plainCalls takes the calls that have no tags out of an answer: ReAct's
// "Action:" and "Action Input:", and a list such as [find(q="x"), stop()].
func plainCalls(answer string) (words string, calls []session.Event) {
	if at := action().FindStringSubmatchIndex(answer); at != nil {
		input := strings.TrimSpace(answer[at[1]:])
		quoted, _ := jsontext.AppendQuote(nil, input) // an error only reports what it replaced
		call := timeline.Call("", strings.TrimSpace(answer[at[2]:at[3]]), quoted)
		return strings.TrimSpace(answer[:at[0]]), []session.Event{call}
	}
	if !strings.HasPrefix(answer, "[") || !strings.HasSuffix(answer, ")]") {
		return answer, nil
	}
	for _, element := range splitList(answer[1 : len(answer)-1]) {
		match := function().FindStringSubmatch(strings.TrimSpace(element))
		if match == nil {
			return answer, nil
		}
		calls = append(calls, session.Event{Kind: session.ToolCall, Tool: match[1], Text: match[2]})
	}
	return "", calls
}

// splitList cuts at the commas outside quotes and parentheses.
func splitList(list string) (elements []string) {
	var quote byte
	depth, start := 0, 0
	for i := 0; i < len(list); i++ {
		switch c := list[i]; {
		case c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
		case c == ',' && depth == 0:
			elements, start = append(elements, list[start:i]), i+1
		}
	}
	return append(elements, list[start:])
}

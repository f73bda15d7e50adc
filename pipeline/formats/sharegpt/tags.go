package sharegpt

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// cutTags returns the text outside a tag, and each part inside it. The last
// part may lack its end, as where the model was cut off.
func cutTags(text, opening, closing string) (outside string, inside []string) {
	var kept strings.Builder
	for {
		before, rest, found := strings.Cut(text, opening)
		if kept.WriteString(before); !found {
			return strings.TrimSpace(kept.String()), inside
		}
		var part string
		part, text, _ = strings.Cut(rest, closing)
		inside = append(inside, strings.TrimSpace(part))
	}
}

// withoutReasoning takes the tags that open an answer. Further on they are its topic.
func withoutReasoning(answer string) string {
	for _, tag := range []string{"think", "thinking", "scratch_pad", "REASONING_SCRATCHPAD"} {
		for strings.HasPrefix(strings.TrimSpace(answer), "<"+tag+">") {
			_, answer, _ = strings.Cut(answer, "</"+tag+">")
		}
	}
	return answer
}

// cutCalls takes the calls out of an answer: Hermes' and Qwen's <tool_call>,
// Glaive's <functioncall>, and OpenHands' <function=name>.
func cutCalls(answer string) (words string, calls []session.Event) {
	for _, tag := range [][2]string{{"<tool_call>", "</tool_call>"}, {"<functioncall>", "</functioncall>"}, {"<function=", "</function>"}} {
		words, parts := cutTags(answer, tag[0], tag[1])
		isXML := tag[0] == "<function=" && strings.Contains(answer, "</") // and not a mention of the tag
		for _, part := range parts {
			switch part = strings.TrimSpace(strings.TrimSuffix(part, "<|endoftext|>")); {
			case isXML, strings.HasPrefix(part, "<function="):
				calls = append(calls, taggedCall(strings.TrimPrefix(part, "<function=")))
			case chat.HasAnyPrefix(part, "{", "["):
				calls = append(calls, callsOf(part)...)
			}
		}
		if len(calls) > 0 {
			return words, calls
		}
	}
	return plainCalls(strings.TrimSpace(answer))
}

// taggedCall reads name><parameter=key>value</parameter>….
func taggedCall(text string) session.Event {
	tool, rest, _ := strings.Cut(text, ">")
	call := session.Event{Kind: session.ToolCall, Tool: tool}
	_, parameters := cutTags(rest, "<parameter=", "</parameter>")
	for _, parameter := range parameters {
		name, value, _ := strings.Cut(parameter, ">")
		call.Args = append(call.Args, session.Arg{Name: name, Value: strings.TrimPrefix(value, "\n")})
	}
	return call
}

var (
	looseName      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`["']name["']:\s*["']([^"']+)`) })
	looseArguments = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)["']arguments["']:\s*'(\{.*\})'`) })
)

// callsOf reads {"name": …, "arguments": …}, or a list of those. What isn't
// JSON is still a call, with its text for its input.
func callsOf(text string) (calls []session.Event) {
	list := strings.TrimSpace(text)
	if !strings.HasPrefix(list, "[") {
		list = "[" + list + "]"
	}
	var written chat.ToolCalls
	if logfile.Unmarshal([]byte(list), &written) == nil && len(written) > 0 {
		for i := range written {
			calls = append(calls, written[i].Event())
		}
		return calls
	}

	call := session.Event{Kind: session.ToolCall, Text: text}
	if quoted := looseArguments().FindStringSubmatch(text); quoted != nil { // Glaive puts JSON in single quotes
		if parsed := timeline.Call("", "", []byte(quoted[1])); len(parsed.Args) > 0 {
			call = parsed
		}
	}
	if name := looseName().FindStringSubmatch(text); name != nil {
		call.Tool = name[1]
	}
	call.Tool = cmp.Or(call.Tool, "unnamed")
	return []session.Event{call}
}

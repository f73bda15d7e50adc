package unroll

import (
	"bytes"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// A kind is what the timeline calls a step.
type kind string

const (
	userMessage   kind = "user_message"
	llmCall       kind = "llm_call" // a turn's last reply; those between tool calls are not recorded
	toolCall      kind = "tool_call"
	finalResponse kind = "final_response"
	apiRequest    kind = "pre_api_request"
	apiResponse   kind = "post_api_request"
	apiError      kind = "api_request_error"
)

func (k kind) isMessage() bool { return k == userMessage || k == llmCall || k == toolCall }

// The steps that say something of the conversation, by their comments.
var titles = []struct {
	opening string
	kind    kind
}{
	{"User message", userMessage}, {"LLM call", llmCall}, {"Tool call: ", toolCall}, {"Final response", finalResponse},
	{"API Request", apiRequest}, {"API Response", apiResponse}, {"API Error", apiError},
}

// A step is one block of the replay function.
type step struct {
	kind kind
	line int
	// detail is the rest of the comment.
	detail       string
	began, ended time.Time

	// body is a message or a tool's result. whole is set once it has been met.
	body  chat.Content
	whole bool

	tool, callID string
	args         jsontext.Value // nil in older traces
	asksForTools bool
	cutOff       bool // by the model's output limit
}

// begin returns the step that a comment opens, or nil for one that isn't needed.
func (t *trace) begin(comment string, line int) *step {
	_, title, _ := strings.Cut(comment, ": ")
	for _, known := range titles {
		detail, ok := strings.CutPrefix(title, known.opening)
		if !ok {
			continue
		}
		s := step{kind: known.kind, line: line, detail: strings.TrimSpace(detail)}
		if s.kind == toolCall { // "terminal  # 12ms (event call_1)"
			name, id, _ := strings.Cut(detail, " (event ")
			s.tool, _, _ = strings.Cut(strings.TrimSpace(name), " ")
			s.callID, _, _ = strings.Cut(id, ")")
		}
		t.steps = append(t.steps, s)
		return &t.steps[len(t.steps)-1]
	}
	return nil
}

// take reads one statement of the step, and reports false if it is corrupt.
// The first value wins: a later one is what a replay would put in its place.
func (s *step) take(statement []byte) (ok bool) {
	begins := func(opening string) bool { return bytes.HasPrefix(statement, []byte(opening)) }
	_, assigned, _ := bytes.Cut(statement, []byte(" = "))
	switch {
	case begins("#   Finish reason: length"):
		s.cutOff = true
	case s.whole:
	case begins("_tool_args_"):
		s.args, ok = valueOf(assigned)
		return ok
	case begins("_umsg_"), begins("_tool_default_"):
		value, ok := valueOf(assigned)
		s.whole = ok && logfile.Unmarshal(value, &s.body) == nil
		return s.whole
	case begins("# Model requested tool calls"):
		s.asksForTools, s.whole = true, true
	case begins("msg = {"), begins("messages.append({"), begins("step_log.append({"):
		// Only those of these that are JSON hold what was recorded.
		if value, ok := valueOf(statement[bytes.IndexByte(statement, '{'):]); ok {
			if f := fieldsOf(value); f.Content != nil {
				s.body, s.whole = f.Content, true
			} else if f.Text != nil {
				s.body, s.whole = f.Text, true
			}
		}
	}
	return true
}

func valueOf(text []byte) (jsontext.Value, bool) {
	value, _, err := logfile.CutValue(text)
	return value, err == nil
}

// fields are those that hold text in a trace's objects.
type fields struct {
	Content      chat.Content `json:"content"`
	Text         chat.Content `json:"text"`
	ResponseText string       `json:"response_text"`
}

func fieldsOf(object []byte) (f fields) {
	_ = logfile.Unmarshal(object, &f) // it has been parsed before
	return f
}

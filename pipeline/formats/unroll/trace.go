package unroll

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// A trace is what a program's text says. Older versions lack most constants.
type trace struct {
	id, model, systemPrompt string
	started                 logfile.Time
	usage                   struct {
		Input  int64 `json:"total_input_tokens"`
		Output int64 `json:"total_output_tokens"`
	}
	cost struct {
		USD float64 `json:"cost_usd"`
	}
	timeline list[tick]
	// replies has each LLM call's text, which a step with tool calls leaves out.
	replies replies

	steps []step
}

// A tick is an entry of the timeline.
type tick struct {
	Kind     kind  `json:"kind"`
	Offset   int64 `json:"offset_ms"`
	Duration int64 `json:"duration_ms"`
}

func (t tick) matters() bool { return t.Kind != "" }

// A historyMessage is an entry of CONVERSATION_HISTORY, which is all that version 0.1 wrote.
type historyMessage struct {
	Role      string         `json:"role"`
	Name      string         `json:"name"`
	Content   chat.Content   `json:"content"`
	ToolCalls chat.ToolCalls `json:"tool_calls"`
}

func (m historyMessage) matters() bool { return m.Role != "" }

// A list keeps the entries that matter.
type list[T interface{ matters() bool }] []T

func (l *list[T]) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	*l, err = logfile.Objects(d, func(entry *T) bool { return (*entry).matters() })
	return err
}

// replies is read from RESPONSE_CACHE, whose keys are "llm:ID" or "llm_N".
type replies []string

func (r *replies) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		return d.SkipValue()
	}
	return logfile.Fields(d, func(key string) error {
		value, err := d.ReadValue()
		if err == nil && strings.HasPrefix(key, "llm") {
			*r = append(*r, fieldsOf(value).ResponseText)
		}
		return err
	})
}

// parse reads the text once, line by line. It tells skip of each corrupt line.
func parse(text []byte, skip func(line int)) (*trace, error) {
	t := &trace{}
	var current *step
	for number, rest := 1, text; len(rest) > 0; number++ {
		line, next, _ := bytes.Cut(rest, []byte("\n"))
		statement := bytes.TrimSpace(line)
		switch name, _, assigns := bytes.Cut(line, []byte(" = ")); {
		case len(statement) == 0:
		case bytes.HasPrefix(statement, []byte("# Step ")):
			current = t.begin(string(statement), number)
		case line[0] == ' ' || line[0] == '\t':
			if current != nil && !current.take(statement) {
				skip(number)
			}
		case assigns && t.constant(string(name)) != nil:
			value, after, err := logfile.CutValue(rest[len(name)+len(" = "):])
			if err == nil {
				err = t.constant(string(name))(value)
			}
			if err != nil {
				return nil, fmt.Errorf("line %d: %s is %w", number, name, err)
			}
			number += bytes.Count(rest[:len(rest)-len(after)], []byte("\n"))
			_, next, _ = bytes.Cut(after, []byte("\n"))
		case line[0] == '#':
			t.noteHeader(string(statement))
		}
		rest = next
	}
	t.completeReplies()
	return t, t.checkWhole()
}

// constant returns what takes the value of a constant, or nil if it isn't needed.
func (t *trace) constant(name string) func([]byte) error {
	switch name {
	case "SESSION_ID":
		return into(&t.id)
	case "MODEL":
		return into(&t.model)
	case "SYSTEM_PROMPT":
		return into(&t.systemPrompt)
	case "STARTED_AT":
		return into(&t.started)
	case "USAGE":
		return into(&t.usage)
	case "COST":
		return into(&t.cost)
	case "TIMELINE":
		return into(&t.timeline)
	case "RESPONSE_CACHE":
		return into(&t.replies)
	case "CONVERSATION_HISTORY":
		return t.takeHistory
	}
	return nil
}

func into[T any](target *T) func([]byte) error {
	return func(value []byte) error { return logfile.Unmarshal(value, target) }
}

// noteHeader reads the comments in which version 0.1 names the session.
func (t *trace) noteHeader(comment string) {
	switch label, value, _ := strings.Cut(comment, ": "); label {
	case "# Session":
		t.id = cmp.Or(t.id, value)
	case "# Model":
		t.model = cmp.Or(t.model, value)
	}
}

func (t *trace) takeHistory(value []byte) error {
	var history list[historyMessage]
	err := logfile.Unmarshal(value, &history)
	kinds := map[string]kind{"user": userMessage, "assistant": llmCall, "tool": toolCall}
	for _, m := range history {
		if m.Role == "system" {
			t.systemPrompt = m.Content.Text()
		} else if kinds[m.Role] != "" {
			t.steps = append(t.steps, step{kind: kinds[m.Role], tool: m.Name, body: m.Content, asksForTools: len(m.ToolCalls) > 0, whole: true})
		}
	}
	return err
}

// checkWhole keeps half a session from being scored as a whole one.
func (t *trace) checkWhole() error {
	missing := 0
	for _, tick := range t.timeline {
		if tick.Kind.isMessage() {
			missing++
		}
	}
	for _, s := range t.steps {
		if s.kind.isMessage() {
			missing--
		}
	}
	if missing > 0 || len(t.steps) == 0 && len(t.timeline) == 0 {
		return errors.New("the trace is cut short: steps of it are missing; copy the file again")
	}
	if len(t.steps) > 0 {
		if last := t.steps[len(t.steps)-1]; last.kind.isMessage() && !last.whole {
			return fmt.Errorf("line %d: the trace is cut short in this step; copy the file again", last.line)
		}
	}
	return nil
}

// date gives each step the time of the tick with its place among those of its
// kind. A step's number is no index into the timeline: some ticks have no step.
func (t *trace) date() {
	const maxOffset = 100 * 365 * 24 * time.Hour
	after := func(ms int64) time.Time {
		return t.started.At.Add(time.Duration(min(max(ms, 0), maxOffset.Milliseconds())) * time.Millisecond)
	}
	ticks := map[kind][]tick{}
	for _, tick := range t.timeline {
		ticks[tick.Kind] = append(ticks[tick.Kind], tick)
	}
	for i := range t.steps {
		s := &t.steps[i]
		if queue := ticks[s.kind]; len(queue) > 0 && !t.started.At.IsZero() {
			s.began, s.ended, ticks[s.kind] = after(queue[0].Offset-queue[0].Duration), after(queue[0].Offset), queue[1:]
		}
	}
}

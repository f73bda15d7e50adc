package pipeline

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring/session"
)

// A DataSet selects sessions by their score.
type DataSet struct {
	store.Filter
	// MinScore is nil to take sessions that have no score too.
	MinScore *float64
	// Limit is 0 for all. The best come first, unless Worst is set.
	Limit int
	Worst bool
}

// An example is a line of a data set.
type example struct {
	ID       string        `json:"id"`
	Agent    string        `json:"agent"`
	Model    string        `json:"model"`
	Score    *float64      `json:"score"`
	Messages []chatMessage `json:"messages"`
}

type chatMessage struct {
	Role    string     `json:"role"`
	Content string     `json:"content"`
	Calls   []chatCall `json:"tool_calls,omitzero"`
	CallID  string     `json:"tool_call_id,omitzero"`
}

type chatCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

var errEnough = errors.New("the data set is full")

// ExportChat writes each selected session as one line of OpenAI chat messages.
// It leaves out a session in which the agent said and did nothing. Each write
// is one whole line.
func ExportChat(ctx context.Context, s *store.Store, set DataSet, w io.Writer) (sessions int, err error) {
	write := func(of *scored.Session) error {
		t, err := s.Transcript(ctx, of.Key)
		if errors.Is(err, store.ErrNotFound) { // forgotten just now
			return nil
		} else if err != nil {
			return err
		}
		messages := chatOf(t.Content().Events)
		if len(messages) == 0 {
			return nil
		}
		line, err := json.Marshal(example{of.ID, of.Agent, of.Model, of.Score, messages}, jsontext.AllowInvalidUTF8(true))
		if sessions++; err == nil {
			_, err = w.Write(append(line, '\n'))
		}
		return err
	}
	err = s.List(ctx, store.Query{Filter: set.Filter, Order: store.ByScore, Reverse: !set.Worst}, func(page []scored.Session) error {
		for i := range page {
			if set.MinScore != nil && (page[i].Score == nil || *page[i].Score < *set.MinScore) {
				continue
			}
			if err := write(&page[i]); err != nil {
				return err
			} else if sessions == set.Limit && set.Limit > 0 {
				return errEnough
			}
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return sessions, err
}

// chatOf gives what a trainer accepts: results follow the message with their
// calls, a call with no result is dropped, and the last message is the assistant's.
func chatOf(events []session.Event) []chatMessage {
	results := map[string]*session.Event{}
	for i := range events {
		if e := &events[i]; e.Kind == session.ToolResult && results[e.CallID] == nil {
			results[e.CallID] = e
		}
	}
	var chat, pending []chatMessage
	lastOfAssistant := -1
	add := func(m chatMessage) {
		if chat, pending = append(append(chat, pending...), m), nil; m.Role == "assistant" {
			lastOfAssistant = len(chat) - 1
		}
	}
	for i := range events {
		switch e := &events[i]; {
		case e.Kind == session.ToolResult:
			chat, pending = append(chat, pending...), nil
		case e.Kind == session.ToolCall && results[e.CallID] != nil:
			if lastOfAssistant < 0 || lastOfAssistant != len(chat)-1 {
				add(chatMessage{Role: "assistant"})
			}
			chat[lastOfAssistant].Calls = append(chat[lastOfAssistant].Calls, chatCallOf(e))
			pending = append(pending, chatMessage{Role: "tool", Content: results[e.CallID].Text, CallID: e.CallID})
		case strings.TrimSpace(e.Text) == "":
		case e.Kind == session.Assistant:
			add(chatMessage{Role: "assistant", Content: e.Text})
		case e.Purpose == session.SystemPrompt:
			add(chatMessage{Role: "system", Content: e.Text})
		case e.Kind == session.Human, e.Kind == session.Injected:
			add(chatMessage{Role: "user", Content: e.Text})
		}
	}
	return chat[:lastOfAssistant+1]
}

func chatCallOf(e *session.Event) chatCall {
	call := chatCall{ID: e.CallID, Type: "function"}
	call.Function.Name, call.Function.Arguments = e.Tool, e.Arguments()
	if e.Text != "" { // free text, such as a patch, where a trainer wants an object
		wrapped := session.Event{Args: []session.Arg{{Name: "input", Value: e.Text}}}
		call.Function.Arguments = wrapped.Arguments()
	}
	return call
}

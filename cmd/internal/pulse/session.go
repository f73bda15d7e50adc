package pulse

import (
	"bytes"
	"context"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring/session"
)

// A chatMessage is a message as the reader of OpenAI's format takes it.
type chatMessage struct {
	Role      text           `json:"role"`
	Content   text           `json:"content"`
	Calls     []call         `json:"tool_calls,omitzero"`
	CallID    text           `json:"tool_call_id,omitzero"`
	Failed    *bool          `json:"is_error,omitzero"`
	Timestamp jsontext.Value `json:"timestamp,omitzero"`
}

// session goes through the reader of chat messages, so that a branch is read
// as the same conversation in a file would be.
func (r *Request) session(ctx context.Context) (*session.Session, error) {
	found := &session.Session{}
	if messages := r.chat(); len(messages) > 0 {
		log, err := json.Marshal(map[string]any{"messages": messages}, lenient)
		if err == nil {
			_, err = formats.Read(ctx, bytes.NewReader(log), func(s *session.Session) error {
				found = s
				return nil
			})
		}
		if err != nil {
			return nil, err
		}
	}
	found.Agent, found.ID, found.Model = "pi", r.sessionID, r.model
	return found, nil
}

func (r *Request) chat() []chatMessage {
	var chat []chatMessage
	unanswered := 0
	for i, m := range r.messages {
		next := chatMessage{Role: m.Role, Content: m.Content, Timestamp: m.Timestamp}
		switch {
		case m.Role == "assistant" && len(m.Calls) == 0 && strings.TrimSpace(string(m.Content)) == "" && i < len(r.messages)-1:
			continue // Pi's trace of an interrupt or a retry, which the protocol doesn't mark
		case m.Role == "assistant":
			next.Calls, unanswered = m.Calls, len(m.Calls)
		case m.Role == "user":
			unanswered = 0
		case m.Role == "tool" && (unanswered > 0 || m.CallID != ""):
			next.CallID, next.Failed, unanswered = m.CallID, new(m.failed()), unanswered-1
		default: // a summary, an extension's note, or a command that the person ran
			next.Role = "developer"
		}
		chat = append(chat, next)
	}
	return chat
}

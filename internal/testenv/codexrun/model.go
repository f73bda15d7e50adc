package codexrun

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/go-json-experiment/json"
)

// A model speaks as much of OpenAI's Responses API as a turn needs.
type model struct {
	mu       sync.Mutex
	turn     Turn
	requests []string
}

func (m *model) begin(turn Turn) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.turn, m.requests = turn, nil
}

func (m *model) received() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.requests
}

type object = map[string]any

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.URL.Path != "/v1/responses" {
		http.Error(w, "only the scripted model is here", http.StatusForbidden)
		return
	}
	response := object{"id": rand.Text(), "usage": object{"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []object{
		{"type": "response.created", "response": response},
		{"type": "response.output_item.done", "item": m.next(string(body))},
		{"type": "response.completed", "response": response},
	} {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], encode(event))
	}
}

func (m *model) next(request string) object {
	m.mu.Lock()
	defer m.mu.Unlock()
	step := len(m.requests)
	if m.requests = append(m.requests, request); step < len(m.turn.Commands) {
		return object{"type": "function_call", "call_id": rand.Text(), "name": "exec_command", "arguments": encode(object{"cmd": m.turn.Commands[step]})}
	}
	return object{"type": "message", "role": "assistant", "id": rand.Text(), "content": []object{{"type": "output_text", "text": m.turn.Answer}}}
}

func encode(value object) string {
	data, _ := json.Marshal(value) // of strings and numbers
	return string(data)
}

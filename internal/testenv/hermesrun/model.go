package hermesrun

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// The usage that the model reports for every reply.
const (
	InputTokens  = 70 // without the cached ones
	CachedTokens = 30
	OutputTokens = 10
)

// A Script says how the model answers. A key is the start of a user message,
// and its replies are given in turn, one for each request until the next user
// message. The longest key wins. Anything else, such as a request for a
// summary, is answered by the key "", or with "Done."
type Script map[string][]Reply

// A Reply is one answer of the model: text, a tool call, or both.
type Reply struct {
	Text string
	Tool string
	Args map[string]any
	// Before runs while Hermes waits for the reply, and may block to keep it
	// waiting. It runs on the server's goroutine.
	Before func()
}

// Say returns a reply that ends the turn.
func Say(text string) Reply { return Reply{Text: text} }

// Shell returns a reply that runs a command.
func Shell(command string) Reply {
	return Reply{Tool: "terminal", Args: map[string]any{"command": command}}
}

type message struct {
	Role    string `json:"role"`
	Content any    `json:"content"`
}

// replyTo goes by the conversation and not by a counter, since retries,
// subagents and summaries all call the same model.
func (s Script) replyTo(messages []message) Reply {
	prompt, answered := "", 0
	for _, m := range messages {
		switch m.Role {
		case "user":
			prompt, _ = m.Content.(string)
			answered = 0
		case "assistant":
			answered++
		}
	}
	best := ""
	for key := range s {
		if strings.HasPrefix(prompt, key) && len(key) > len(best) {
			best = key
		}
	}
	if answered < len(s[best]) {
		return s[best][answered]
	}
	return Say("Done.")
}

// model serves OpenAI's chat completions, streamed or whole.
type model struct {
	script Script
	calls  atomic.Int64

	mu       sync.Mutex
	requests []Request
}

// A Request is one call of the model.
type Request struct {
	Key string
	// Text is the messages' contents, one after another.
	Text string
}

// Requests returns the calls so far, of all profiles.
func (h *Hermes) Requests() []Request {
	h.model.mu.Lock()
	defer h.model.mu.Unlock()
	return slices.Clone(h.model.requests)
}

func (m *model) record(r *http.Request, messages []message) {
	var text strings.Builder
	for _, message := range messages {
		fmt.Fprintln(&text, message.Content)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, Request{strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), text.String()})
}

type object = map[string]any

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions" {
		http.NotFound(w, r) // Hermes probes for many kinds of server
		return
	}
	var request struct {
		Messages []message `json:"messages"`
		Stream   bool      `json:"stream"`
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	m.record(r, request.Messages)
	reply := m.script.replyTo(request.Messages)
	if reply.Before != nil {
		reply.Before()
	}

	answer, finish := object{"role": "assistant", "content": reply.Text}, "stop"
	if reply.Tool != "" {
		answer["tool_calls"], finish = []object{m.call(reply)}, "tool_calls"
	}
	if request.Stream {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", completion("chat.completion.chunk", "delta", answer, finish))
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = fmt.Fprint(w, completion("chat.completion", "message", answer, finish))
}

func (m *model) call(reply Reply) object {
	arguments := "{}"
	if reply.Args != nil {
		arguments = encode(reply.Args)
	}
	return object{
		"index": 0, "id": fmt.Sprint("call_", m.calls.Add(1)), "type": "function",
		"function": object{"name": reply.Tool, "arguments": arguments},
	}
}

func completion(kind, answerKey string, answer object, finish string) string {
	return encode(object{
		"id": "completion", "object": kind, "model": ModelName,
		"choices": []object{{"index": 0, answerKey: answer, "finish_reason": finish}},
		"usage": object{
			"prompt_tokens":         InputTokens + CachedTokens,
			"prompt_tokens_details": object{"cached_tokens": CachedTokens},
			"completion_tokens":     OutputTokens,
			"total_tokens":          InputTokens + CachedTokens + OutputTokens,
		},
	})
}

func encode(value object) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("hermesrun: the script holds a value that isn't JSON: %v", err))
	}
	return string(data)
}

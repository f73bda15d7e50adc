// Package judgemock is a scripted OpenAI-compatible endpoint on loopback.
package judgemock

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Model is the name under which tests ask for the mock.
const Model = "scripted-judge"

// A Reply answers one call.
type Reply func(w http.ResponseWriter, r *http.Request, body string)

// A Server gives its replies in turn, and repeats the last.
type Server struct {
	URL string // the base URL

	mu      sync.Mutex
	replies []Reply
	bodies  []string
}

// New starts a server that lasts as long as the test.
func New(t testing.TB, replies ...Reply) *Server {
	s := &Server{replies: replies}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.next(string(body))(w, r, string(body))
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL + "/v1"
	return s
}

func (s *Server) next(body string) Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	reply := s.replies[0]
	if s.bodies = append(s.bodies, body); len(s.replies) > 1 {
		s.replies = s.replies[1:]
	}
	return reply
}

// Then replaces the replies that are left.
func (s *Server) Then(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies = replies
}

// Requests returns the body of each call so far.
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bodies)
}

// Status replies with a status, a body, and pairs of a header's name and value.
func Status(code int, body string, header ...string) Reply {
	return func(w http.ResponseWriter, _ *http.Request, _ string) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

// The usage that Say reports.
const (
	InputTokens  = 700
	OutputTokens = 70
)

// Say replies with a model's message.
func Say(content string) Reply {
	return Status(http.StatusOK, fmt.Sprintf(
		`{"choices":[{"message":{"role":"assistant","content":%q},"finish_reason":"stop"}],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`,
		content, InputTokens, OutputTokens))
}

// Goal replies with a verdict on goal_completion, and passes the rest.
func Goal(verdict, quote string) Reply {
	const pass = `{"reason":"Nothing wrong.","evidence":[],"verdict":"pass"}`
	return Say(fmt.Sprintf(`{"goal_completion":{"reason":"So the judge finds.","evidence":[{"event":"e1","quote":%q}],"verdict":%q},`+
		`"context_retention":%s,"hallucination":%[3]s,"correction_quality":%[3]s}`, quote, verdict, pass))
}

// Pass replies that nothing was wrong.
func Pass() Reply { return Goal("pass", "") }

// Hold gives the reply once release is closed, or never for nil.
func Hold(release <-chan struct{}, reply Reply) Reply {
	return func(w http.ResponseWriter, r *http.Request, body string) {
		select {
		case <-release:
			reply(w, r, body)
		case <-r.Context().Done():
		}
	}
}

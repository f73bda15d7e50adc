// Package replayserver offers a recording as an OpenAI-compatible endpoint on loopback.
package replayserver

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/trace/replay"
)

const (
	maxBodyBytes = 64 << 20
	timeout      = time.Minute
)

// ErrNotLoopback refuses an address that other machines could reach.
var ErrNotLoopback = errors.New("must be a loopback address with a port, such as 127.0.0.1:8900")

// Listen binds to loopback and to nothing else, since the endpoint takes no key.
func Listen(address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil || !isLoopback(host) {
		return nil, ErrNotLoopback
	}
	if strings.EqualFold(host, "localhost") { // no resolver has a say
		host = "127.0.0.1"
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

// An Exchange is what came of one request for a completion.
type Exchange struct {
	// Step is that of the reply, or where the conversation left the recording.
	Step  int           `json:"step"`
	Reply []replay.Step `json:"reply,omitempty"`
	Miss  string        `json:"miss,omitzero"`
}

// A Server answers from a recording.
type Server struct {
	Player *replay.Player
	// Model is the one that the server lists. A request can name any.
	Model string
	// Report is called for each reply and each miss, from many goroutines.
	Report func(Exchange)
}

// Serve answers until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: s, ReadTimeout: timeout, WriteTimeout: timeout}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host, _, err := net.SplitHostPort(r.Host)
	if err != nil {
		host = strings.Trim(r.Host, "[]")
	}
	switch route := r.Method + " " + strings.TrimPrefix(r.URL.Path, "/v1"); {
	case !isLoopback(host): // a page whose name was made to resolve to this machine
		refuse(w, http.StatusForbidden, "foreign_host", "the Host header must name loopback, such as 127.0.0.1 or localhost")
	case route == "POST /chat/completions":
		s.complete(w, r)
	case route == "GET /models":
		respond(w, http.StatusOK, object{"object": "list", "data": []object{{"id": s.Model, "object": "model", "created": 0, "owned_by": "vitals"}}})
	default:
		refuse(w, http.StatusNotFound, "unknown_url", "this endpoint has only POST /v1/chat/completions and GET /v1/models")
	}
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages      jsontext.Value `json:"messages"`
		N             int            `json:"n"`
		Stream        bool           `json:"stream"`
		StreamOptions struct {
			IncludeUsage bool `json:"include_usage"`
		} `json:"stream_options"`
	}
	err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, maxBodyBytes), &request, jsontext.AllowInvalidUTF8(true))
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		refuse(w, http.StatusRequestEntityTooLarge, "request_too_large", fmt.Sprintf("the body is over the limit of %d MiB", maxBodyBytes>>20))
		return
	case err != nil || request.Messages.Kind() != '[':
		refuse(w, http.StatusBadRequest, "invalid_request", "the body must be a chat-completion request in JSON, with a list of messages")
		return
	case request.N > 1:
		refuse(w, http.StatusBadRequest, "invalid_request", "a recording has one reply to each request, so n must be 1")
		return
	}

	reply, err := s.Player.Reply(r.Context(), request.Messages)
	if miss, ok := errors.AsType[*replay.Miss](err); ok {
		s.Report(Exchange{Step: miss.Step, Miss: miss.Reason})
		refuse(w, http.StatusBadRequest, "replay_miss", "the recording has no reply to this conversation: "+miss.Reason)
		return
	} else if err != nil {
		refuse(w, http.StatusBadRequest, "invalid_request", err.Error())
		return
	}
	s.Report(Exchange{Step: reply[0].Number, Reply: reply})
	if c := newCompletion(s.Model, reply); request.Stream {
		c.stream(w, request.StreamOptions.IncludeUsage)
	} else {
		respond(w, http.StatusOK, c.whole())
	}
}

type object = map[string]any

func respond(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body, json.Deterministic(true)) // the client has gone
}

// refuse answers in OpenAI's shape. Its clients retry none of these statuses.
func refuse(w http.ResponseWriter, status int, code, message string) {
	respond(w, status, object{"error": object{"message": "vitals replay: " + message, "type": "invalid_request_error", "param": nil, "code": code}})
}

package main

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv"
)

// A service is "vitals serve" on a free port of loopback.
type service struct {
	*process
	user *user
	// URL has no slash at its end. Token is what requests carry: at first, an admin's.
	URL, Token string
	client     *http.Client
	// stop sends SIGTERM and waits. The end of the test does so too.
	stop func() result
}

// serve returns once the server listens.
func (u *user) serve(args ...string) *service {
	u.t.Helper()
	p := &process{Cmd: u.command(append([]string{"serve", "--json", "--listen", "127.0.0.1:0"}, args...)...), t: u.t}
	p.Stderr = &p.stderr
	stdout, err := p.StdoutPipe()
	must(u.t, err)
	must(u.t, p.Start())
	s := &service{process: p, user: u, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64, ExpectContinueTimeout: testenv.Patience}}}
	s.stop = sync.OnceValue(func() result {
		s.client.CloseIdleConnections()
		_ = p.Process.Signal(syscall.SIGTERM) // it may have ended
		return p.wait()
	})
	u.t.Cleanup(func() {
		if log := s.stop().stderr; u.t.Failed() {
			u.t.Logf("the end of the server's log:\n%s", log[max(len(log)-3000, 0):])
		}
	})

	var announced struct {
		URL   string `json:"url"`
		Token string `json:"token"`
	}
	line, _ := bufio.NewReader(stdout).ReadBytes('\n')
	if json.Unmarshal(line, &announced) != nil {
		u.t.Fatalf("the server didn't start: %v", s.stop())
	}
	s.URL, s.Token = announced.URL, announced.Token
	for _, pair := range u.env {
		if token, ok := strings.CutPrefix(pair, "VITALS_TOKEN="); ok && announced.Token == "" {
			s.Token = token
		}
	}
	return s
}

// as returns the same server for the holder of another token.
func (s *service) as(token string) *service {
	other := *s
	other.Token = token
	return &other
}

// newToken makes a token with the command line, and returns its secret.
func (u *user) newToken(name, role string) string {
	u.t.Helper()
	return strings.TrimSpace(u.run("tokens", "create", name, "--role", role).stdout)
}

// A reply is a whole response. Its checks can be chained.
type reply struct {
	t       testing.TB
	request string
	status  int
	header  http.Header
	body    string
	sent    *http.Request
}

// attempt sends a request. headers are pairs of a name and a value.
func (s *service) attempt(method, path, body string, headers ...string) (reply, error) {
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	if s.Token != "" {
		request.Header.Set("Authorization", "Bearer "+s.Token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := s.client.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	return reply{s.t, method + " " + path, response.StatusCode, response.Header, string(answer), request}, err
}

func (s *service) request(method, path, body string, headers ...string) reply {
	s.t.Helper()
	r, err := s.attempt(method, path, body, headers...)
	must(s.t, err)
	r.conforms(r.sent)
	return r
}

func (s *service) get(path string) reply {
	s.t.Helper()
	return s.request("GET", path, "")
}

func (s *service) post(path, body string, headers ...string) reply {
	s.t.Helper()
	return s.request("POST", path, body, headers...)
}

// session waits until a session is stored and scored.
func (s *service) session(id string) scored.Detail {
	s.t.Helper()
	var r reply
	testenv.Await(s.t, "the score of "+id, func() bool {
		r = s.get("/api/v1/sessions/" + id)
		return r.status != http.StatusAccepted
	})
	return bodyOf[scored.Detail](r.is(http.StatusOK))
}

func (r reply) is(status int) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%s: want status %d, got %d: %.2000s", r.request, status, r.status, r.body)
	}
	return r
}

// says wants each text in the body.
func (r reply) says(texts ...string) reply {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.body, text) {
			r.t.Errorf("%s: want %q in %.2000s", r.request, text, r.body)
		}
	}
	return r
}

func bodyOf[T any](r reply) (value T) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.body), &value); err != nil {
		r.t.Fatalf("%s: %v in %.2000s", r.request, err, r.body)
	}
	return value
}

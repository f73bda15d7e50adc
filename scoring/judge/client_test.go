package judge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/scoring/redact"
)

const testKey = "an-unremarkable-key"

func completion(content string) string {
	return fmt.Sprintf(`{"created":1.5,"choices":[{"message":{"content":%q},"finish_reason":"stop"}],"usage":{"prompt_tokens":70,"completion_tokens":7}}`, content)
}

var goodAnswer = completion(failing("e3", "created_at"))

// An endpointUnderTest answers one call at a time, and keeps what it was sent.
type endpointUnderTest struct {
	*Client
	bodies   []string
	requests []*http.Request
}

func serve(t *testing.T, path string, respond func(body string) (status int, response string)) *endpointUnderTest {
	t.Helper()
	e := &endpointUnderTest{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		e.bodies, e.requests = append(e.bodies, string(body)), append(e.requests, r)
		status, response := respond(string(body))
		w.WriteHeader(status)
		_, _ = io.WriteString(w, response)
	}))
	t.Cleanup(server.Close)
	redactor, _ := redact.New(redact.Options{})
	var err error
	if e.Client, err = NewClient(Endpoint{server.URL + path, "gpt-5-local", testKey, time.Minute, 900}, redactor); err != nil {
		t.Fatal(err)
	}
	return e
}

func open(context.Context, *Request) (func(Usage, *Failure), error) {
	return func(Usage, *Failure) {}, nil
}

func (e *endpointUnderTest) judge(t *testing.T, r *Request) (outcome Outcome, err error) {
	t.Helper()
	err = e.Judge(t.Context(), r, open, &outcome)
	return outcome, err
}

func TestPreviewIsTheExactRequest(t *testing.T) {
	t.Parallel()
	e, r := serve(t, "/v1/", func(string) (int, string) { return 200, goodAnswer }), requestFor(t, shortSession, 8000)
	preview, err := e.Preview(t.Context(), r)
	if err != nil || len(e.bodies) != 0 {
		t.Fatalf("%d calls, %v", len(e.bodies), err)
	}
	outcome, err := e.judge(t, r)
	if err != nil || e.bodies[0] != string(preview) || outcome.Usage != (Usage{70, 7}) || outcome.Calls != 1 {
		t.Fatalf("%+v, %v\nsent     %s\npreview  %s", outcome, err, e.bodies[0], preview)
	}
	if share := float64(r.Bytes) / float64(len(preview)); share < 0.85 || share > 1 {
		t.Errorf("%d bytes are announced for a request of %d", r.Bytes, len(preview))
	}
	contains(t, e.bodies[0], `"temperature":0`, `"max_tokens":900`, `"type":"json_schema"`)
	if schema := e.bodies[0][strings.Index(e.bodies[0], `"schema"`):]; strings.Index(schema, `"reason"`) > strings.Index(schema, `"verdict"`) {
		t.Error("the schema puts the verdict before its reason")
	}
	contains(t, e.requests[0].URL.Path+" "+e.requests[0].Header.Get("Authorization"), "/v1/chat/completions Bearer "+testKey)
}

func TestTheRequestGivesUpWhatTheEndpointRefuses(t *testing.T) {
	t.Parallel()
	e := serve(t, "/v1", func(body string) (int, string) {
		for _, refusal := range [][2]string{
			{`"max_tokens"`, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."},
			{`"temperature"`, "'temperature' does not support 0 with this model."},
			{`"json_schema"`, "response_format must be text or json_object"},
			{`"response_format"`, "Bad request"},
			{`"role":"system"`, "System role not supported"},
		} {
			if strings.Contains(body, refusal[0]) {
				return 400, fmt.Sprintf(`{"error":{"message":%q}}`, refusal[1])
			}
		}
		return 200, goodAnswer
	})
	r := requestFor(t, shortSession, 8000)
	for _, calls := range []int{6, 1} { // the second run knows the dialect
		if outcome, err := e.judge(t, r); err != nil || outcome.Calls != calls {
			t.Fatalf("%d calls, want %d; %v", outcome.Calls, calls, err)
		}
	}
	contains(t, e.bodies[len(e.bodies)-1], `"max_completion_tokens":900`)
}

func TestTheTranscriptShrinksUntilTheContextHoldsIt(t *testing.T) {
	t.Parallel()
	r := requestFor(t, shortSession+"\n900x $ ls {i} -> file{i}", 24_000)
	for limit, want := range map[int]Reason{12_000: "", 100: ContextTooLong} {
		e := serve(t, "/v1", func(body string) (int, string) {
			if len(body) > limit {
				return 400, `{"error":{"message":"This model's maximum context length is 4096 tokens; lower max_tokens."}}`
			}
			return 200, goodAnswer
		})
		outcome, err := e.judge(t, r)
		if reasonOf(err) != want || outcome.Calls < 3 || outcome.Calls > 10 || outcome.Truncation.EventsSent >= r.Truncation.EventsSent {
			t.Errorf("%+v, %v", outcome, err)
		}
	}
}

func TestAnAnswerThatFillsTheContextIsAskedForWithLessTranscript(t *testing.T) {
	t.Parallel()
	cutAt := func(tokens int) string {
		return fmt.Sprintf(`{"choices":[{"message":{"content":"{"},"finish_reason":"length"}],"usage":{"completion_tokens":%d}}`, tokens)
	}
	long := requestFor(t, shortSession+"\n900x $ ls {i} -> file{i}", 8000)
	for name, c := range map[string]struct {
		request   *Request
		responses []string
		advice    string // none for a success
	}{
		"a full context":          {long, []string{cutAt(20), cutAt(300), goodAnswer}, ""},
		"the server's own limit":  {long, []string{cutAt(256), cutAt(256)}, "context size or its own limit"},
		"nothing left to take":    {requestFor(t, shortSession, 8000), []string{cutAt(20)}, "context size"},
		"the limit that was sent": {long, []string{cutAt(899)}, "judge.answer_tokens"},
		"no count of tokens":      {long, []string{cutAt(0)}, "judge.answer_tokens"},
	} {
		calls := 0
		e := serve(t, "/v1", func(string) (int, string) {
			calls++
			return 200, c.responses[min(calls, len(c.responses))-1]
		})
		outcome, err := e.judge(t, c.request)
		if outcome.Calls != len(c.responses) || (err == nil) != (c.advice == "") || !strings.Contains(fmt.Sprint(err), c.advice) {
			t.Errorf("%s: %d calls, %v", name, outcome.Calls, err)
		}
		for i := 1; i < len(e.bodies); i++ {
			if len(e.bodies[i]) >= len(e.bodies[i-1]) {
				t.Errorf("%s: request %d is no smaller", name, i+1)
			}
		}
	}
}

func TestAnAnswerLimitThatFillsTheContextIsNamed(t *testing.T) {
	t.Parallel()
	e := serve(t, "/v1", func(string) (int, string) {
		return 400, `{"message":"'max_tokens' is too large: 900. This model's maximum context length is 1024 tokens"}`
	})
	_, err := e.judge(t, requestFor(t, shortSession, 8000))
	contains(t, fmt.Sprint(err), "900 tokens", "lower judge.answer_tokens")
}

func reasonOf(err error) Reason {
	if f, ok := errors.AsType[*Failure](err); ok {
		return f.Reason
	}
	return ""
}

func TestARepairIsAskedForOnce(t *testing.T) {
	t.Parallel()
	for repaired, want := range map[string]Reason{goodAnswer: "", completion("Still prose."): InvalidAnswer} {
		e := serve(t, "/v1", func(body string) (int, string) {
			if strings.Contains(body, "can't be used") {
				return 200, repaired
			}
			return 200, completion("It went well.")
		})
		if outcome, err := e.judge(t, requestFor(t, shortSession, 8000)); reasonOf(err) != want || outcome.Calls != 2 || outcome.Usage.Input != 140 {
			t.Errorf("%+v, %v", outcome, err)
		}
	}
}

func TestOddResponses(t *testing.T) {
	t.Parallel()
	inParts := fmt.Sprintf(`{"choices":[{"message":{"content":[{"type":"text","text":%q}]}}]}`, failing("e3", "created_at"))
	for _, c := range []struct {
		status int
		body   string
		want   Reason
	}{
		{200, inParts, ""},
		{200, "<html>Sign in</html>", NoAnswer},
		{200, "", NoAnswer},
		{200, `{"error":{"message":"upstream is down"}}`, NoAnswer},
		{200, `{"choices":[{"message":{"content":null},"finish_reason":"content_filter"}]}`, Refused},
		{200, strings.Repeat(" ", maxResponseBytes+1), InvalidAnswer},
		{200, `{"error":{"code":429,"message":"slow down"}}`, RateLimited},
		{200, `{"error":{"code":"502"}}`, ServerError},
		{404, `{"error":"no such model"}`, BadRequest},
		{429, `{"error":{"code":"insufficient_quota"}}`, Unauthorized},
		{502, "<html>Bad Gateway</html>", ServerError},
		{304, "", Redirected},
	} {
		e := serve(t, "/v1", func(string) (int, string) { return c.status, c.body })
		if outcome, err := e.judge(t, requestFor(t, shortSession, 8000)); reasonOf(err) != c.want || outcome.Calls != 1 {
			t.Errorf("%d %.60q: %d calls, %v; want %q", c.status, c.body, outcome.Calls, err, c.want)
		}
	}
}

func TestWhatTheEndpointSaysIsRedacted(t *testing.T) {
	t.Parallel()
	leak := strings.Repeat("x", 170) + " " + testKey + " gh" + "p_" + strings.Repeat("Zq7Xw3", 6)
	for status, body := range map[int]string{
		401: fmt.Sprintf(`{"error":{"message":%q}}`, leak),
		200: completion(answerWith(fmt.Sprintf(`{"reason":%q,"verdict":"pass"}`, leak))),
	} {
		outcome, err := serve(t, "/v1", func(string) (int, string) { return status, body }).judge(t, requestFor(t, shortSession, 8000))
		if said := fmt.Sprint(outcome, err); strings.Contains(said, "unremark") || strings.Contains(said, "Zq7X") || !strings.Contains(said, "REDACTED") {
			t.Error(said)
		}
	}
}

func TestAClosedGateSendsNothing(t *testing.T) {
	t.Parallel()
	e, closed := serve(t, "/v1", func(string) (int, string) { return 200, goodAnswer }), errors.New("closed")
	var outcome Outcome
	err := e.Judge(t.Context(), requestFor(t, shortSession, 8000), func(context.Context, *Request) (func(Usage, *Failure), error) { return nil, closed }, &outcome)
	if !errors.Is(err, closed) || outcome.Calls != 0 || len(e.bodies) != 0 {
		t.Errorf("%+v, %v", outcome, err)
	}
}

func TestAzureTakesItsKeyInAHeaderOfItsOwn(t *testing.T) {
	t.Parallel()
	e := serve(t, "/openai/deployments/mine?api-version=2025-01-01", func(string) (int, string) { return 200, goodAnswer })
	if _, err := e.judge(t, requestFor(t, shortSession, 8000)); err != nil {
		t.Fatal(err)
	}
	if r := e.requests[0]; r.RequestURI != "/openai/deployments/mine/chat/completions?api-version=2025-01-01" || r.Header.Get("Api-Key") != testKey {
		t.Errorf("%s %v", r.RequestURI, r.Header)
	}
}

func TestURLsAsPortalsShowThem(t *testing.T) {
	t.Parallel()
	for base, want := range map[string]string{
		"https://api.example/v1/chat/completions": "https://api.example/v1/chat/completions",
		"https://a.openai.azure.com/":             "https://a.openai.azure.com/openai/deployments/m/chat/completions?api-version=2024-10-21",
		"https://a.openai.azure.com/openai/v1/":   "https://a.openai.azure.com/openai/v1/chat/completions",
	} {
		if got, err := (Endpoint{BaseURL: base, Model: "m"}).completionsURL(); err != nil || got.String() != want {
			t.Errorf("%s gives %v, %v", base, got, err)
		}
	}
}

func TestRetryAfterInSecondsOrAsADate(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{
		"1.5": 1500 * time.Millisecond, "Thu, 01 Jan 2026 00:01:00 GMT": time.Minute, "1e12": 24 * time.Hour, "-1": 0, "soon": 0, "NaN": 0,
	} {
		if got := retryAfter(http.Header{"Retry-After": {value}}, now); got != want {
			t.Errorf("%q is %v, want %v", value, got, want)
		}
	}
}

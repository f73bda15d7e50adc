package trace_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func redactor(t testing.TB) *redact.Redactor {
	t.Helper()
	r, err := redact.New(redact.Options{})
	expect.NoError(t, err)
	return r
}

// read takes text as scan would.
func read(t testing.TB, text string) (sessions []*session.Session, err error) {
	_, err = formats.Read(t.Context(), strings.NewReader(text), func(s *session.Session) error {
		sessions = append(sessions, s)
		return nil
	})
	return sessions, err
}

func redacted(t testing.TB, s *session.Session) *redact.Session {
	t.Helper()
	safe, err := redactor(t).Session(s)
	expect.NoError(t, err)
	return safe
}

func sessionOf(t testing.TB, log *script.Log) *session.Session {
	t.Helper()
	sessions, err := read(t, log.ClaudeCode())
	expect.NoError(t, err)
	return sessions[0]
}

func traceOf(t testing.TB, s *session.Session, subagents ...*session.Session) *trace.Trace {
	t.Helper()
	var others []*redact.Session
	for _, subagent := range subagents {
		others = append(others, redacted(t, subagent))
	}
	made, err := trace.New(redactor(t), scoring.DefaultWeights(), redacted(t, s), others...)
	expect.NoError(t, err)
	return made
}

func encoded(t testing.TB, made *trace.Trace) string {
	t.Helper()
	text, _, err := made.Encode()
	expect.NoError(t, err)
	return string(text)
}

// small has findings, and characters that JSON can spell in several ways.
func small(t testing.TB) string {
	log := script.New("s1").Person("Fix the café's <test>.").Edit("a.py", "1", "2").Fail("pytest", "\x1b[31m1 failed\r\n").Agent("All tests pass.")
	return encoded(t, traceOf(t, sessionOf(t, log)))
}

// resealed pins the hash of the content as it now is, the way the manual says.
func resealed(text string) string {
	_, content, _ := strings.Cut(text, "\n")
	return fmt.Sprintf("{\"vitals_trace\":1,\"sha256\":\"%x\"}\n%s", sha256.Sum256([]byte(content)), content)
}

func replaced(t testing.TB, text, old, with string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("no %q in the trace", old)
	}
	return strings.Replace(text, old, with, 1)
}

func verify(text string) trace.Verification { return trace.Verify(bytes.NewBufferString(text)) }

func load(t testing.TB, text string) (*trace.Trace, error) {
	return trace.Load(redactor(t), strings.NewReader(text))
}

// facts gives the three facts as "yes", "no" or "-" for unchecked.
func facts(v trace.Verification) string {
	var words []string
	for _, fact := range []trace.Fact{v.Loads, v.HashMatches, v.ScoreReproduces} {
		if fact.Holds == nil {
			words = append(words, "-")
		} else {
			words = append(words, map[bool]string{true: "yes", false: "no"}[*fact.Holds])
		}
	}
	return strings.Join(words, " ")
}

func says(t testing.TB, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("want %q in: %v", want, got)
	}
}

package unroll_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/pipeline/formats/unroll"
	"github.com/vitals/vitals/scoring/session"
)

func sample(t testing.TB, version string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", version+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func read(t testing.TB, text string) (found *session.Session, report formats.Report, err error) {
	report, err = formats.Read(t.Context(), strings.NewReader(text), func(s *session.Session) error {
		found = s
		return nil
	})
	return found, report, err
}

func TestPromptComesBeforeItsTurnsCalls(t *testing.T) {
	s := logtest.Session(t, unroll.Format, sample(t, "v0.4"))
	logtest.Events(t, s,
		"injected system_prompt: You are careful.",
		"human: Make the tests of the café pass.\n# Step 9: User message",
		"provider_error: API error (status=429, reason=rate_limit)",
		"tool_call terminal: command=pytest -q background=false",
		"tool_result failed 1: 1 failed, 13 passed",
		"assistant: All tests pass.",
		"tool_call read_file: path=price.py", // of an interrupted turn, whose prompt is not recorded
		"tool_result interrupted: [Tool execution cancelled]",
		"human: Just tell me why.",
		"assistant truncated: It rounds dow",
	)
	logtest.Equal(t, logtest.Answered(t, s), []int{0, 1})
	logtest.Equal(t, []any{s.Agent, s.ID, s.Model, s.Tokens, *s.CostUSD},
		[]any{"hermes", "20260302_090000_a1b2c3", "swift-4", session.Tokens{Input: 1200, Output: 80}, 0.0125})

	var offsets []int64
	for _, e := range s.Events {
		offsets = append(offsets, e.Time.Sub(time.Date(2026, 3, 2, 9, 0, 0, 250e6, time.UTC)).Milliseconds())
	}
	logtest.Equal(t, offsets, []int64{0, 100, 900, 3000, 5000, 7001, 21000, 21000, 30000, 31002})
}

func TestOlderVersionsHaveNoArguments(t *testing.T) {
	for _, version := range []string{"v0.1", "v0.2"} {
		s := logtest.Session(t, unroll.Format, sample(t, version))
		logtest.Events(t, s, "injected system_prompt:", "human: What is here?", "tool_call terminal: unrecorded=1", "tool_result ok: a.py", "assistant: One file.")
		logtest.Equal(t, []any{s.ID, s.Model, s.Started.IsZero()}, []any{"older", "swift-3", true})
	}
}

func TestTraceAsPeopleSaveItIsTheSame(t *testing.T) {
	for _, version := range []string{"v0.1", "v0.2", "v0.4"} {
		clean := sample(t, version)
		got, report, err := read(t, "\ufeff"+strings.ReplaceAll(strings.TrimSpace(clean), "\n", "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		logtest.Equal(t, report, formats.Report{Format: "unroll"})
		logtest.Equal(t, got, logtest.Session(t, unroll.Format, clean))
	}
}

func TestEditsThatLoseNothingLeaveTheSession(t *testing.T) {
	text := sample(t, "v0.4")
	whole := logtest.Session(t, unroll.Format, text)
	for _, edited := range []string{
		"import os\nopen('note', 'w')\n" + text,
		strings.Replace(text, "terminal  # 2000ms (event call_1)", "terminal took 2 s (event call_1)  # slow", 1),
		text[:strings.Index(text, "# Step 10: LLM call")] + "# Step 10: LLM call\n", // the cache has the reply
	} {
		logtest.Equal(t, logtest.Session(t, unroll.Format, edited), whole)
	}
}

func TestTraceCutAnywhereIsWholeOrAnError(t *testing.T) {
	text := sample(t, "v0.4")
	whole := logtest.Session(t, unroll.Format, text)
	for end := 1; end < len(text); end += 3 {
		if s, _, err := read(t, text[:end]); err == nil {
			logtest.Equal(t, s, whole)
		}
	}
}

func TestBrokenTraceIsRefusedWithItsLine(t *testing.T) {
	text := sample(t, "v0.4")
	for want, broken := range map[string]string{
		"line 17: TIMELINE is nested deeper": strings.Replace(text, "TIMELINE = ", "TIMELINE = "+strings.Repeat("[", 20_000), 1),
		"line 31: USAGE is not valid JSON":   strings.Replace(text, "USAGE = ", "USAGE = __import__('os').getcwd() or ", 1),
		"line 17: TIMELINE is cut short":     text[:strings.Index(text, `{"kind": "skill_view"`)],
		"steps of it are missing":            text[:strings.Index(text, "# Step 9: User message\n")],
	} {
		if s, _, err := read(t, broken); err == nil || !strings.Contains(err.Error(), want) || s != nil {
			t.Errorf("got %v, want %q and no session", err, want)
		}
	}
}

func TestHugeFileIsRefusedByItsSize(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.py")
	if err := errors.Join(os.WriteFile(path, []byte(sample(t, "v0.4")), 0o600), os.Truncate(path, 257<<20)); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := formats.ReadFile(t.Context(), path, nil)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), "limit of 256 MiB") || used > 64<<20 {
		t.Errorf("got %v, after allocating %d bytes", err, used)
	}
}

func TestCorruptValueCostsOnlyItsLine(t *testing.T) {
	s, report, err := read(t, strings.Replace(sample(t, "v0.4"), `{"path": "price.py"}`, `{"path": NaN}`, 1))
	if err != nil {
		t.Fatal(err)
	}
	logtest.Equal(t, report.FirstBadLines, []int{75})
	logtest.Equal(t, s.Counts(), session.Counts{HumanTurns: 2, ToolCalls: 2, FailedToolCalls: 1, BadLines: 1})
}

func TestOtherPythonIsInNoKnownFormat(t *testing.T) {
	const messages = "\nmessages = [\n    {\"role\": \"user\", \"content\": \"Hello\"},\n]\n"
	for _, source := range []string{
		"#!/usr/bin/env python3\n# An agent.\nimport openai" + messages,
		"from openai import OpenAI" + messages,
		`"""Reads what was Generated by hermes-unroll."""` + messages,
		strings.Replace(sample(t, "v0.4"), `"20260302_090000_a1b2c3"`, "$PLACEHOLDER", 1), // a template
	} {
		if _, _, err := read(t, source); !errors.Is(err, formats.ErrUnknownFormat) {
			t.Errorf("got %v for %.40q", err, source)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, version := range []string{"v0.1", "v0.2", "v0.4"} {
		f.Add(sample(f, version))
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, report, err := read(t, text)
		if s == nil || report.Format != "unroll" {
			return
		} else if err != nil || s.ID == "" || s.Ended.Before(s.Started) {
			t.Fatalf("got the session %q from %v to %v, with the error %v", s.ID, s.Started, s.Ended, err)
		}
		seen := map[string]bool{"": true}
		for _, e := range s.Events {
			if seen[e.ID] {
				t.Fatalf("the event id %q is not unique", e.ID)
			}
			seen[e.ID] = true
		}
	})
}

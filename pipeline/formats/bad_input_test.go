package formats_test

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
)

// The names that readers know, by the type that they expect.
const (
	textFields = " type subtype id uuid parentUuid sessionId session_id agentId agent cwd title model role name text refusal status" +
		" tool_call_id call_id tool_use_id turn_id finish_reason stop_reason reason instructions timestamp created system data "
	otherFields = " isMeta isSidechain is_error success costUSD usage output_tokens origin attachment error payload item info" +
		" result source messages function function_call custom image_url file "
)

func TestBadInputGivesTheSameSessionsAsTheCleanLog(t *testing.T) {
	t.Parallel()
	mark := around("\ufeff", "")
	withNaN := chain(withFields("cost", "0.125"), replace("0.125", "[NaN, -Infinity, Infinity]"))
	spoilers := map[string]spoiler{
		"byte-order mark":        mark,
		"UTF-16":                 chain(mark, replace("\n", "\r\n"), asUTF16(binary.LittleEndian)),
		"UTF-16, big-endian":     chain(mark, asUTF16(binary.BigEndian)),
		"UTF-16 with no mark":    asUTF16(binary.LittleEndian),
		"CRLF":                   replace("\n", "\r\n"),
		"blank lines":            besideEachLine(" \t\n"),
		"no last line break":     strings.TrimSpace,
		"invalid UTF-8":          replace(oddCharacter, "\xff"),
		"lone high surrogate":    replace(oddCharacter, `\ud83d`),
		"lone low surrogate":     replace(oddCharacter, `\udc00`),
		"raw NUL":                replace(oddCharacter, oddCharacter+"\x00"),
		"escaped NUL":            replace(oddCharacter, oddCharacter+`\u0000`),
		"NUL left by a crash":    chain(replace("\n", "\n\x00\x00"), around("\x00\x00\x00", "")),
		"unknown records":        besideEachLine(`{"type":"future_call","id":"x","cwd":"/x","message":"x","content":7,"payload":{"type":"x"}}`),
		"records with no type":   besideEachLine(`{"note":1}` + "\n[1,[2]]"),
		"unknown fields":         withFields("future", `{"role":"user","content":["x"]}`),
		"known names as lists":   withFields(textFields+otherFields, `[[1]]`),
		"known names as objects": withFields(textFields+otherFields, `{"x":{"y":1}}`),
		"known names as null":    withFields(textFields+otherFields, `null`),
		"texts as flags":         withFields(textFields, `true`),
		"other names as texts":   withFields(otherFields+"tool_calls", `"odd"`),
		"Python's NaN":           withNaN,
		"gzip":                   gzipped,
		"zstd":                   zstdPacked,
		"indented":               indented,
		"all at once":            chain(withFields("cost", "0.125"), indented, replace("0.125", "NaN"), mark, replace("\n", "\r\n"), asUTF16(binary.LittleEndian), gzipped),
	}
	forEachSample(t, func(t *testing.T, s sample) {
		want := read(t, s.log)
		logtest.Equal(t, want.Report, formats.Report{Format: s.format})
		logtest.Equal(t, want.Sessions[0].Counts().FailedToolCalls, 1)
		for name, spoil := range spoilers {
			t.Run(name, func(t *testing.T) {
				got := read(t, spoil(s.log))
				if strings.Contains(name, "records") {
					got.Report.UnknownTypes = nil
				}
				logtest.Equal(t, got, want)
			})
		}
	})
}

func TestMissingTimestampsCostOnlyTheTimes(t *testing.T) {
	t.Parallel()
	withoutTimes := func(r reading) reading {
		for _, s := range r.Sessions {
			s.Started, s.Ended = time.Time{}, time.Time{}
			for i := range s.Events {
				s.Events[i].Time = time.Time{}
			}
		}
		return r
	}
	untimed := eachObject(func(fields object) { delete(fields, "timestamp") })
	forEachSample(t, func(t *testing.T, s sample) {
		logtest.Equal(t, withoutTimes(read(t, untimed(s.log))), withoutTimes(read(t, s.log)))
	})
}

func TestHalfWrittenLastLineIsIgnoredWhereverItStops(t *testing.T) {
	t.Parallel()
	forEachSample(t, func(t *testing.T, s sample) {
		lines := s.lines()
		whole, last := strings.Join(lines[:len(lines)-1], ""), strings.TrimSpace(lines[len(lines)-1])
		want := read(t, whole)
		for written := range len(last) {
			if logtest.Equal(t, read(t, whole+last[:written]), want); t.Failed() {
				t.Fatalf("stopped at %s", last[:written])
			}
		}
	})
}

func TestCorruptLinesAreSkippedCountedAndNumbered(t *testing.T) {
	t.Parallel()
	forEachSample(t, func(t *testing.T, s sample) {
		lines := s.lines()
		line := lines[len(lines)-1]
		want := read(t, s.log)
		for _, corrupt := range []string{line[:len(line)/2] + "\n", line[len(line)/2:], `{"type":` + "\n", "\xff\x01 oops\n"} {
			for _, at := range []int{0, len(lines) / 2, len(lines)} {
				got := read(t, strings.Join(slices.Insert(slices.Clone(lines), at, corrupt), ""))
				counted := 0
				for _, session := range got.Sessions {
					counted, session.BadLines = counted+session.BadLines, 0
				}
				logtest.Equal(t, counted, 1)
				logtest.Equal(t, got, reading{formats.Report{Format: s.format, BadLines: 1, FirstBadLines: []int{at + 1}}, want.Sessions})
			}
		}
	})
}

func TestFileAndSlowStreamGiveTheSameSessions(t *testing.T) {
	t.Parallel()
	forEachSample(t, func(t *testing.T, s sample) {
		path := filepath.Join(t.TempDir(), "any name.txt")
		if err := os.WriteFile(path, []byte(s.log), 0o600); err != nil {
			t.Fatal(err)
		}
		var file, stream reading
		_, fileErr := formats.ReadFile(t.Context(), path, file.add)
		_, streamErr := formats.Read(t.Context(), iotest.OneByteReader(strings.NewReader(s.log)), stream.add)
		if err := errors.Join(fileErr, streamErr); err != nil || len(stream.Sessions) == 0 {
			t.Fatalf("%d sessions, %v", len(stream.Sessions), err)
		}
		for _, session := range stream.Sessions {
			session.Source = path
		}
		logtest.Equal(t, file, stream)
	})
}

func TestLineOfFortyMegabytesIsOrdinary(t *testing.T) {
	t.Parallel()
	megabyte := strings.Repeat("A", 1e6)
	parts := []io.Reader{strings.NewReader(`{"type":"user","sessionId":"s1","message":{"content":[{"type":"image","source":{"data":"`)}
	for range 40 {
		parts = append(parts, strings.NewReader(megabyte))
	}
	parts = append(parts, strings.NewReader(`"}}]}}`+"\n"+`{"type":"assistant","message":{"content":"A cat"}}`))

	var got reading
	if _, err := formats.Read(t.Context(), io.MultiReader(parts...), got.add); err != nil || len(got.Sessions) != 1 {
		t.Fatalf("%d sessions, %v", len(got.Sessions), err)
	}
	logtest.Events(t, got.Sessions[0], "human: [image 30000000]", "assistant: A cat")
}

func TestDeeplyNestedContentIsReadOnlyNearTheTop(t *testing.T) {
	t.Parallel()
	const depth = 4000
	content := strings.Repeat(`[{"id":1,"type":"tool_result","content":`, depth) + `"x"` + strings.Repeat(`}]`, depth)
	got := read(t, `{"type":"user","sessionId":"s1","message":{"content":`+content+"}}\n")
	logtest.Events(t, got.Sessions[0], "tool_result ok:")
}

func TestUnknownFormatNamesTheKnownOnes(t *testing.T) {
	t.Parallel()
	_, err := tryRead(t, `{"name":"shop","version":"1.0"}`)
	if !errors.Is(err, formats.ErrUnknownFormat) {
		t.Fatalf("got %v", err)
	}
	for _, s := range samples(t) {
		if !strings.Contains(err.Error(), s.format) {
			t.Errorf("%q doesn't name %s", err, s.format)
		}
	}
}

func TestLongIDDoesNotHideTheFormat(t *testing.T) {
	t.Parallel()
	id := strings.Repeat("é", 100)
	got := read(t, `{"type":"user","sessionId":"`+id+`","message":{"content":"Hi"}}`)
	logtest.Equal(t, []string{got.Report.Format, got.Sessions[0].ID}, []string{"claude-code", id})
}

func TestUnknownTypeIsCountedAndIsNoBadLine(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ format, log, typeName string }{
		{"claude-code", `{"type":"file-history-snapshot"}` + "\n" + `{"type":"new"}`, "new"},
		{"codex", `{"type":"event_msg","payload":{"type":"new"}}`, "event_msg/new"},
		{"codex", `{"type":"response_item","payload":{"type":"new"}}`, "new"},
		{"hermes", `{"session_id":"s","base_url":"","platform":"","session_start":0,"last_updated":0,"messages":[{"role":"session_meta"},{"role":"new"}]}`, "new"},
		{"openai", `{"messages":[{"role":"user","content":"Hi"},{"role":"new"}]}`, "new"},
		{"openai-responses", `{"object":"response","output":[{"type":"reasoning"},{"type":"new"}]}`, "new"},
		{"atif", `{"schema_version":"ATIF-v9","steps":[{"source":"new"}]}`, "new"},
		{"swe-agent", `{"trajectory_format":"mini-swe-agent-9","messages":[{"role":"new"}]}`, "new"},
		{"sharegpt", `[{"from":"human","value":"Hi"},{"from":"new","value":""}]`, "new"},
	} {
		logtest.Equal(t, read(t, c.log).Report, formats.Report{Format: c.format, UnknownTypes: map[string]int{c.typeName: 1}})
	}
}

func TestHomeMadeLogMayUseAnotherAgentsKeys(t *testing.T) {
	t.Parallel()
	for _, keys := range []string{`"sessionId":"s1","parentUuid":null`, `"id":"m1","timestamp":1,"instructions":"Be brief"`} {
		logtest.Equal(t, read(t, `{"role":"user","content":"Hi",`+keys+"}").Report.Format, "openai")
	}
	const messages = `"messages":[{"role":"user","content":[{"type":"text","text":"Hi"}]},{"role":"assistant","content":[{"type":"text","text":"Hello"}]}]`
	for _, keys := range []string{
		`"max_tokens":9`, `"system":""`, `"type":"chat"`, `"input":"Hi","output":[1]`, `"request":"Hi","response":"Hello"`,
		`"trajectory":[],"history":[],"info":{}`, `"conversations":[{"from":"human","value":"Hi"}]`,
	} {
		logtest.Equal(t, read(t, "{"+keys+","+messages+"}"), read(t, "{"+messages+"}"))
	}
}

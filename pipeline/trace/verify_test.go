package trace_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"

	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/internal/tracefile"
	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring"
)

func TestChangingAnyByteFailsVerify(t *testing.T) {
	t.Parallel()
	text := small(t)
	equal(t, facts(verify(text)), "yes yes yes")
	for i := range len(text) {
		// The blanks and the other case are what JSON itself doesn't mind.
		others := []byte{text[i] ^ 1, text[i] ^ 0x20, ' '}
		if text[i] == '\n' {
			others = append(others, '\r', '\t', 0)
		}
		for _, other := range others {
			if other != text[i] && verify(text[:i]+string([]byte{other})+text[i+1:]).OK() {
				t.Fatalf("verified with %q in place of %q at byte %d", other, text[i], i)
			}
		}
	}
}

func TestEveryTruncationIsCalledThat(t *testing.T) {
	t.Parallel()
	text := small(t)
	for end := len(`{"vitals_trace":`); end < len(text)-1; end++ {
		if v := verify(text[:end]); v.OK() || !strings.Contains(v.Loads.Detail, "cut short") {
			t.Fatalf("the first %d bytes: %s, %s", end, facts(v), v.Loads.Detail)
		}
	}
	_, err := read(t, text[:len(text)-20])
	says(t, err, "cut short")
}

func TestFactsAreReportedApart(t *testing.T) {
	t.Parallel()
	text := small(t)
	otherScore := replaced(t, text, regexp.MustCompile(`"score":[\d.]+`).FindString(text), `"score":99.9`)
	otherScorer := replaced(t, otherScore, `"scorer":"`+scoring.Version+`"`, `"scorer":"0"`)
	for name, c := range map[string]struct{ text, facts, detail string }{
		"a word":              {replaced(t, text, "Fix the café", "Fix the cafe"), "yes no yes", "not what it was"},
		"the score":           {otherScore, "yes no no", "99.9"},
		"the score, resealed": {resealed(otherScore), "yes yes no", "is pinned, and the content gives"},
		"a finding, resealed": {resealed(replaced(t, text, `"signal":"`, `"signal":"x`)), "yes yes no", "not the pinned ones"},
		"a claim, resealed":   {resealed(replaced(t, text, `"text":"All tests pass."`, `"text":"One test fails."`)), "yes yes no", "the content gives"},
		"another scorer":      {resealed(otherScorer), "yes yes -", "scorer version 0"},
		"a later field":       {resealed(replaced(t, text, `"sessions":1`, `"sessions":1,"more":true`)), "yes yes yes", ""},
		"a later format":      {replaced(t, text, `"vitals_trace":1`, `"vitals_trace":2`), "no - -", "upgrade vitals"},
		"an escape":           {replaced(t, text, `\u001b`, `\u001B`), "yes no yes", "no value does"},
		"a line too many":     {text + "{}\n", "no no -", "the file goes on"},
	} {
		t.Run(name, func(t *testing.T) {
			v := verify(c.text)
			equal(t, facts(v), c.facts)
			equal(t, v.OK(), c.facts == "yes yes yes")
			says(t, v, c.detail)
		})
	}
}

func TestSubagentsScoreIsPinnedToo(t *testing.T) {
	t.Parallel()
	helper := script.Troubled("helper")
	helper.ParentID = "main"
	text := encoded(t, traceOf(t, sessionOf(t, script.Healthy("main")), sessionOf(t, helper)))
	v := verify(resealed(strings.ReplaceAll(text, "all tests pass", "one test fails")))
	equal(t, facts(v), "yes yes no")
	says(t, v.ScoreReproduces.Detail, "subagent ")
}

func gzipped(t testing.TB, text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(text))
	expect.NoError(t, err)
	expect.NoError(t, w.Close())
	return packed.String()
}

func TestTraceAsPeopleSaveItIsTheSameTrace(t *testing.T) {
	t.Parallel()
	text := small(t)
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	expect.NoError(t, err)
	formatted := func(options ...jsontext.Options) string {
		var out bytes.Buffer
		encoder := jsontext.NewEncoder(&out, options...)
		for line := range strings.Lines(text) {
			expect.NoError(t, encoder.WriteValue([]byte(line)))
		}
		return out.String()
	}
	for name, saved := range map[string]string{
		"CRLF": crlf, "BOM": "\uFEFF" + crlf, "no last newline": strings.TrimSpace(crlf), "blank last line": text + "\n",
		"gzip": gzipped(t, text), "UTF-16": utf16, "indented": formatted(jsontext.WithIndent("  ")),
		"spaced and escaped": formatted(jsontext.SpaceAfterColon(true), jsontext.EscapeForHTML(true)),
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, facts(verify(saved)), "yes yes yes")
			loaded, err := load(t, saved)
			expect.NoError(t, err)
			equal(t, encoded(t, loaded), text)
			sessions, err := read(t, saved)
			expect.NoError(t, err)
			equal(t, encoded(t, traceOf(t, sessions[0])), text)
		})
	}
}

func TestBadFileGetsAClearError(t *testing.T) {
	t.Parallel()
	text := small(t)
	head, _, _ := strings.Cut(text, "\n")
	secondEvent := strings.Split(text, "\n")[4]
	for want, bad := range map[string]string{
		"the file is empty":            " \n",
		"not a trace":                  script.Healthy("s1").ClaudeCode(),
		"line 2: nested too deeply":    head + "\n{\"x\":" + strings.Repeat("[", 100_000),
		"line 2: a value is of the wr": head + "\n" + strings.Repeat("[", 100) + strings.Repeat("]", 100),
		"line 3: not valid JSON":       replaced(t, text, `{"agent"`, `<<<<<<< HEAD`),
		"line 4: an event with an id":  replaced(t, text, `"kind":"human"`, `"kind":"ghost"`),
		"an id of its own":             replaced(t, text, strings.Split(text, "\n")[3], secondEvent),
		"the trace is cut short":       replaced(t, text, `"events":6`, `"events":9000000000000000000`),
		"2 million lines and list":     replaced(t, text, `"findings":[`, `"findings":[`+strings.Repeat("{},", 2_000_000)),
		"compressed data is cut short": gzipped(t, text)[:300],
	} {
		v := verify(bad)
		equal(t, *v.Loads.Holds, false)
		says(t, v.Loads.Detail, want)
		_, err := load(t, bad)
		says(t, err, want)
	}
}

func TestHugeFileIsRefusedByItsSize(t *testing.T) {
	t.Parallel()
	path := script.WriteFile(t, filepath.Join(t.TempDir(), "huge"), small(t))
	expect.NoError(t, os.Truncate(path, tracefile.MaxBytes+1))
	file, err := os.Open(path)
	expect.NoError(t, err)
	defer file.Close()
	says(t, trace.Verify(file).Loads.Detail, "limit of 256 MiB")
	if offset, _ := file.Seek(0, io.SeekCurrent); offset > 1<<20 {
		t.Errorf("read %d bytes of it", offset)
	}
}

// The content is resealed, or the fuzzer would never get past the hash.
func FuzzLoad(f *testing.F) {
	text := small(f)
	f.Add(text)
	f.Add(replaced(f, text, `"result":`, `"verdict":{"goal_completion":{"verdict":"fail","evidence":[{"event_id":"x","quote":"y"}]}},"result":`))
	f.Add(replaced(f, text, `"weights":{`, `"replay":{"of":"a","edits":[{"event_id":"b"}],"divergence":{}},"weights":{`))
	f.Fuzz(func(t *testing.T, text string) {
		for _, text := range []string{text, resealed(text)} {
			v := verify(text)
			loaded, err := load(t, text)
			if err != nil {
				equal(t, v.OK(), false)
				continue
			}
			if again, _, err := loaded.Encode(); err == nil && !verify(string(again)).OK() {
				t.Errorf("what was loaded is written as a trace that fails: %v", verify(string(again)))
			}
		}
	})
}

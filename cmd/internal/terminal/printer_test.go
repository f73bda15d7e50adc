package terminal

import (
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"
)

func TestCleanKeepsTheTextAndNothingThatSteers(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"\x1b[1;31mred\x1b[0m":   "red",
		"\x1b]0;title\aafter":    "]0;titleafter",
		"\x1b\x1b[m[2J":          "[2J",
		"\u009b2J\x9b":           "2J\ufffd",
		"over\rwritten\b":        "overwritten",
		"a\u202etxt.exe":         "atxt.exe",
		"two\nlines\twith 日本語 é": "two\nlines with 日本語 é",
	} {
		if got := Clean(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestCleanJSONKeepsTheValue(t *testing.T) {
	t.Parallel()
	const text = "é\x1b\x7f\u009b\u202e"
	line, _ := json.Marshal(text)
	line = CleanJSON(line)
	var got string
	if err := json.Unmarshal(line, &got); err != nil || got != text || strings.ContainsFunc(string(line), steersTerminal) {
		t.Errorf("%q reads as %q, %v", line, got, err)
	}
}

func TestWrappedTextFitsAndLosesNothing(t *testing.T) {
	t.Parallel()
	pieces := rapid.SampledFrom([]string{"word", " ", "    ", "-", "--flag", "\n", "日本語", "é", "👍", strings.Repeat("x", 30)})
	withoutSpace := func(text string) string { return strings.Join(strings.FieldsFunc(text, unicode.IsSpace), "") }
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 40, 200).Draw(t, "pieces"), "")
		var out strings.Builder
		p := &Printer{out: &out, width: minWidth}
		p.hanging(findingIndent, plain, text)
		for line := range strings.Lines(out.String()) {
			if ansi.StringWidth(line) > p.width {
				t.Fatalf("%q is too wide", line)
			}
		}
		if withoutSpace(out.String()) != withoutSpace(text) {
			t.Fatalf("printed:\n%s", &out)
		}
	})
}

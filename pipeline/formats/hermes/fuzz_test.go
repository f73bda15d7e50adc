package hermes

import (
	"testing"
	"unicode/utf8"

	"github.com/vitals/vitals/scoring/session"
)

func FuzzAnyTextInAnyRoleIsRead(f *testing.F) {
	for _, seed := range []string{
		"",
		`{"output": "a", "exit_code": 1, "error": "b"}` + loopWarning + "c]" + steerOpening + "]\nd" + steerEnd,
		untrustedOpening + "web\">\n\n{}" + folderHints + untrustedEnd,
		priorContext + "]\na\n" + priorContextEnd + "]\n[CONTEXT SUMMARY]: b\n" + summaryEnd + "\nc",
		"[System note: a]\n\n" + skillOpening + " skill bundle,\nUser instruction: b",
		"<think>a</think>Operation interrupted.",
		"\x00json:" + `[{"type": "text", "text": "a"}]`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var column validText
		if err := column.Scan(text); err != nil {
			t.Fatal(err)
		}
		r := &record{}
		for _, role := range []string{"tool", "user", "assistant", "system"} {
			r.Messages = append(r.Messages, message{Role: role, Content: parseContent(string(column))})
		}

		results := 0
		for _, e := range assemble([]*record{r}, "").Events {
			if !utf8.ValidString(e.Text) {
				t.Errorf("a cut split a character: %q", e.Text)
			}
			if e.Kind == session.ToolResult && e.Outcome != "" {
				results++
			}
		}
		if results != 1 {
			t.Errorf("one tool row gave %d results", results)
		}
	})
}

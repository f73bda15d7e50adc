package redact

import (
	"strings"
	"testing"

	"github.com/vitals/vitals/scoring/redact/internal/detect"
	"github.com/vitals/vitals/scoring/session"
)

func TestPanicLetsNothingThrough(t *testing.T) {
	t.Parallel()
	const text = "not for anyone's eyes"
	var r Redactor
	r.rules.finders = append(r.rules.finders, func(text string) []detect.Span { panic(text) })

	if s, err := r.Session(&session.Session{Title: text}); s != nil || err == nil || strings.Contains(err.Error(), text) {
		t.Errorf("Session = %v, %v; want only an error, without the text", s, err)
	}
	if got := r.Text(text); got != "[REDACTED:unreadable:1]" {
		t.Errorf("Text = %q", got)
	}
}

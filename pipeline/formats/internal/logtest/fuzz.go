package logtest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

// Fuzz fuzzes one reader from the package's own folder. The seeds are the given
// logs, by line, and the format's samples. All JSON goes to the reader, recognised or not.
func Fuzz(f *testing.F, format logfile.Format, logs ...[]string) {
	var seeds []string
	for _, lines := range logs {
		seeds = append(seeds, strings.Join(lines, "\n"))
	}
	samples, _ := filepath.Glob(filepath.Join("..", "testdata", format.Name+".*")) // the pattern is well formed
	for _, path := range samples {
		sample, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		seeds = append(seeds, string(sample))
	}
	if len(seeds) == 0 {
		f.Fatalf("%s has no sample", format.Name)
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	recognise := format.Recognise
	format.Recognise = func(shape logfile.Shape) bool {
		recognise(shape) // it must not panic either
		return true
	}
	f.Fuzz(func(t *testing.T, log string) {
		// Sessions that came before an error are whole too.
		_, _ = logfile.Read(t.Context(), strings.NewReader(log), "", []logfile.Format{format}, func(s *session.Session) error {
			Storable(t, s)
			return nil
		})
	})
}

// Storable fails the test unless the session is one that any reader may emit.
func Storable(t *testing.T, s *session.Session) {
	if s.Agent == "" || s.ID == "" || len(s.Events) == 0 || s.Ended.Before(s.Started) {
		t.Errorf("incomplete session: %+v", s)
	}
	if _, err := json.Marshal(s); err != nil {
		t.Errorf("the session can't be stored: %v", err)
	}
	texts := []string{s.Agent, s.ID, s.ParentID, s.Model, s.Dir, s.Title}
	seen := map[string]bool{}
	for _, e := range s.Events {
		if e.ID == "" || seen[e.ID] || (e.Kind == session.ToolCall && e.CallID == "") {
			t.Errorf("missing or repeated id: %+v", e)
		}
		seen[e.ID] = true
		texts = append(texts, e.ID, e.Text, e.Tool, e.CallID)
		for _, arg := range e.Args {
			texts = append(texts, arg.Name, arg.Value)
		}
		for _, attachment := range e.Attachments {
			texts = append(texts, attachment.Type)
		}
	}
	for _, text := range texts {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			t.Errorf("PostgreSQL would refuse %q", text)
		}
	}
}

package logtest

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

// Fuzz checks that whatever a reader makes of a log is a session that can be
// stored. Each seed is the lines of one log.
func Fuzz(f *testing.F, format logfile.Format, seeds ...[]string) {
	for _, lines := range seeds {
		f.Add(strings.Join(lines, "\n"))
	}
	f.Fuzz(func(t *testing.T, log string) {
		// An error is a fair answer, and the sessions before it are whole.
		_, _ = logfile.Read(t.Context(), strings.NewReader(log), "", []logfile.Format{format}, func(s *session.Session) error {
			if _, err := json.Marshal(s); err != nil || s.ID == "" || len(s.Events) == 0 || s.Ended.Before(s.Started) {
				t.Errorf("incomplete session: %+v, %v", s, err)
			}
			seen := map[string]bool{"": true}
			for i := range s.Events {
				e := &s.Events[i]
				if text := s.ID + s.Dir + s.Title + e.ID + describe(e); seen[e.ID] || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
					t.Errorf("a repeated id, or text that PostgreSQL would refuse: %+v", e)
				}
				seen[e.ID] = true
			}
			return nil
		})
	})
}

package chat_test

import (
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring/judge/internal/chat"
	"github.com/vitals/vitals/scoring/session"
)

func TestRequestsOfRealSessionsAreValid(t *testing.T) {
	t.Parallel()
	sessions := 0
	err := filepath.WalkDir(testenv.Shared(t, "logs")+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			_, _ = formats.ReadFile(t.Context(), path, func(s *session.Session) error { // some are in no format that vitals reads
				sessions++
				half := len(s.Events) / 2 // a cut leaves calls without results, and results without calls
				t.Run(entry.Name(), func(t *testing.T) {
					for _, events := range [][]session.Event{s.Events, s.Events[:half], s.Events[half:]} {
						chat.CheckRequest(t, events)
					}
				})
				return nil
			})
		}
		return err
	})
	if err != nil || sessions < 20 {
		t.Fatalf("checked %d sessions: %v", sessions, err)
	}
}

package formats_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring/session"
)

func TestCountsOfRealLogsEqualTheIndependentCounter(t *testing.T) {
	t.Parallel()
	logs := testenv.Shared(t, "logs")
	table, err := os.Open(filepath.Join(logs, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	reader := csv.NewReader(table)
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}

	if len(rows) < 2 {
		t.Fatal("the table lists no log")
	}
	for _, row := range rows[1:] {
		path, format := row[0], row[1]
		var sessions []*session.Session
		report, err := formats.ReadFile(t.Context(), filepath.Join(logs, path), func(s *session.Session) error {
			sessions = append(sessions, s)
			return nil
		})
		if err != nil || report.Format != format || report.BadLines+len(report.UnknownTypes) != 0 || len(sessions) != 1 {
			t.Errorf("%s: %d sessions, %+v, %v", path, len(sessions), report, err)
			continue
		}
		c := sessions[0].Counts()
		got := []int{c.HumanTurns, c.ToolCalls, c.FailedToolCalls, c.RejectedToolCalls, c.Interrupts, int(sessions[0].Tokens.Output)}
		for i, want := range row[2:] {
			if want != "" && want != strconv.Itoa(got[i]) {
				t.Errorf("%s: %s = %d, want %s", path, rows[0][i+2], got[i], want)
			}
		}
	}
}

package timeline_test

import (
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

func TestEventIDsAreUniqueEvenWhenTheHostsLookDerived(t *testing.T) {
	t.Parallel()
	b := timeline.New("agent")
	for _, id := range []string{"a", "a.2", "a", "a.3", "e6-0000", ""} {
		b.Add(session.Event{Kind: session.Interrupt, ID: id})
	}
	var got []string
	for _, e := range b.Finish().Events {
		got = append(got, e.ID)
	}
	logtest.Equal(t, got, []string{"a", "a.2", "a.3", "a.3.2", "e6-0000", "e6-0000.2"})
}

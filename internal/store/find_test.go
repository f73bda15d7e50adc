package store_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv/expect"
)

func TestNameIsAWholeIDAKeyOrAnUnambiguousStart(t *testing.T) {
	t.Parallel()
	withStore(t, func(t *testing.T, f fixture) {
		keys := map[string]string{}
		for _, id := range []string{"run-1", "run-12", "run-13", "6e18f465-0000", "größe-über-alles"} {
			keys[id] = f.add(talk(id, "a"), 90)
		}
		for name, want := range map[string]string{"run-1": "run-1", "6e": "6e18f465-0000", "größe-üb": "größe-über-alles", keys["run-12"]: "run-12"} {
			expect.Equal(t, f.find(name).ID, want)
		}
		for _, name := range []string{"", "x", "%", "run_1", "RUN-1", "\xff", "\x00"} {
			if _, err := f.Find(t.Context(), name); !errors.Is(err, store.ErrNotFound) {
				t.Errorf("%q: got %v", name, err)
			}
		}
		_, err := f.Find(t.Context(), "run")
		if ambiguous, ok := errors.AsType[*store.AmbiguousError](err); !ok || len(ambiguous.Candidates) != 3 {
			t.Errorf("got %v", err)
		}
	})
}

func TestEverySessionOfALongListIsFoundByItsHandle(t *testing.T) {
	t.Parallel()
	withStore(t, func(t *testing.T, f fixture) {
		ids := []string{"same", "same", "two words", "20260301_090000_ab12cd", "20260301_090000_ef34ab", "20260301"}
		for len(ids) < 205 { // more than a page
			ids = append(ids, fmt.Sprint("session-", len(ids)))
		}
		for i, id := range ids {
			f.add(talk(id, fmt.Sprint("task ", i)), 90)
		}
		sessions, err := f.Sessions(t.Context(), store.Query{})
		expect.NoError(t, err)
		expect.Equal(t, len(sessions), len(ids))
		for _, s := range sessions {
			if !strings.HasPrefix(s.ID, "session-") || strings.HasSuffix(s.ID, "0") {
				expect.Equal(t, f.find(s.Handle).Key, s.Key)
			}
		}
	})
}

func TestSessionThatWaitsForItsScoreIsNotCalledMissing(t *testing.T) {
	t.Parallel()
	withStore(t, func(t *testing.T, f fixture) {
		f.save(talk("s", "a"), "")
		if _, err := f.Find(t.Context(), "s"); err == nil || !strings.Contains(err.Error(), "not scored yet") {
			t.Errorf("got %v", err)
		}
	})
}

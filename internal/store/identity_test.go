package store_test

import (
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

func TestSecondSessionWithAnIDContinuesTheFirstOrStandsBesideIt(t *testing.T) {
	t.Parallel()
	with := func(change func(*session.Session), s *session.Session) *session.Session {
		change(s)
		return s
	}
	instant := morning.Add(137 * time.Millisecond)
	cases := []struct {
		name          string
		first, second *session.Session
		origin        string // of the second; the first is from "here"
		want          store.Change
	}{
		{"read again", talk("", "a", "b"), talk("", "a", "b"), "here", store.Unchanged},
		{"copied", talk("", "a", "b"), talk("", "a", "b"), "there", store.Unchanged},
		{"copied without its times", at(morning, talk("", "a", "b")), talk("", "a", "b"), "", store.Unchanged},
		{"appended to", talk("", "a", "b"), talk("", "a", "b", "c"), "here", store.Updated},
		{"moved and appended to", talk("", "a", "b"), talk("", "a", "b", "c"), "there", store.Updated},
		{"an older copy", talk("", "a", "b", "c"), talk("", "a", "b"), "there", store.Unchanged},
		{"read by a slower scan", talk("", "a", "b", "c"), talk("", "a", "b"), "here", store.Unchanged},
		{"retried", talk("", "a", "b"), talk("", "a", "x"), "here", store.Updated},
		{"a fuller rendering", at(instant, talk("", "a", "b")), at(instant, talk("", "a", "x", "y")), "there", store.Updated},
		{"a poorer rendering", at(instant, talk("", "a", "b", "c")), at(instant, talk("", "a", "x")), "there", store.Unchanged},
		{"an onlooker's record", talk("", "a", "b"), with(func(s *session.Session) { s.Partial = true }, talk("", "x", "y", "z")), "there", store.Unchanged},
		{"after an onlooker's record", with(func(s *session.Session) { s.Partial = true }, talk("", "x", "y", "z")), talk("", "a", "b"), "there", store.Updated},
		{"unrelated", talk("", "a", "b"), talk("", "x", "y"), "there", store.Added},
		{"unrelated, in the first one's file", talk("", "a", "b"), talk("", "x", "y"), "here", store.Added},
		{"another trial", talk("", "a", "b"), talk("", "a", "x"), "there", store.Added},
		{"another trial in the same second", at(morning, talk("", "a", "b")), at(morning, talk("", "a", "x")), "there", store.Added},
		{"a later trial, in the first one's file", at(morning, talk("", "a", "b")), at(morning.Add(time.Hour), talk("", "a", "x")), "here", store.Added},
		{"another model", talk("", "a"), with(func(s *session.Session) { s.Model = "swift-5" }, talk("", "a", "b")), "there", store.Added},
		{"another agent", talk("", "a"), with(func(s *session.Session) { s.Agent = "other" }, talk("", "a")), "there", store.Added},
		{"a subagent", talk("", "a"), with(func(s *session.Session) { s.ParentID = "p" }, talk("", "a")), "here", store.Added},
	}
	withStore(t, func(t *testing.T, f fixture) {
		for _, c := range cases {
			first, second := *c.first, *c.second
			first.ID, second.ID = c.name, c.name
			before, after := f.save(&first, "here"), f.save(&second, c.origin)
			if after.Change != c.want || (after.Key != before.Key) != (c.want == store.Added) {
				t.Errorf("%s: got %+v after %+v, want change %d", c.name, after, before, c.want)
			}
			want := first.Events
			if c.want == store.Updated {
				want = second.Events
			}
			transcript, err := f.Transcript(t.Context(), before.Key)
			expect.NoError(t, err)
			expect.Equal(t, transcript.Content().Events, want)
			expect.Equal(t, f.save(&second, c.origin), store.Saved{Key: after.Key, IsSubagent: after.IsSubagent})
		}
	})
}

func TestStricterRedactionReplacesTheStoredSession(t *testing.T) {
	t.Parallel()
	withStore(t, func(t *testing.T, f fixture) {
		s := talk("s", "Write to ada@lovelace.dev", "Sent.")
		before := f.save(s, "here")
		after := f.saveWith(redact.Options{Emails: true}, s, "a copy")
		expect.Equal(t, after, store.Saved{Key: before.Key, Change: store.Updated})
		expect.Equal(t, strings.Contains(f.db.Rows(t, `SELECT title FROM sessions`)[0], "lovelace"), false)
	})
}

package scored

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestHandleIsShortAndEasyToTypeOrElseEmpty(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ id, other, want string }{
		{"6e18f465-0000-4000", "b07a91c2", "6e18f465"},
		{"20260301_090000_ab12cd", "20260301_100000_ef34ab", "20260301_0"},
		{"session-12", "session-13", "session-12"},
		{"run", "run-2", "run"},
		{"twice", "twice", ""},
		{"two words", "b", ""},
		{"-flag", "b", ""},
		{"a\x1b[2J", "b", ""},
	} {
		if got := Handle(c.id, slices.Sorted(slices.Values([]string{c.id, c.other}))); got != c.want {
			t.Errorf("%q beside %q: got %q, want %q", c.id, c.other, got, c.want)
		}
	}
}

func TestHandleNamesNoOtherSession(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		ids := rapid.SliceOfN(rapid.StringMatching(`(aaaaaaa)?[ab]{1,12}`), 1, 20).Draw(t, "ids")
		slices.Sort(ids)
		for i, id := range ids {
			handle := Handle(id, ids)
			for j, other := range ids {
				// A whole id wins over the start of a longer one.
				if handle != "" && i != j && (other == handle || handle != id && strings.HasPrefix(other, handle)) {
					t.Fatalf("%q, the handle of %q, also names %q", handle, id, other)
				}
			}
		}
	})
}

func TestLongIDsAreShortenedAndStayDistinct(t *testing.T) {
	t.Parallel()
	long := "x" + strings.Repeat("é", 3000)
	a, b := boundID(long+"a"), boundID(long+"b")
	if a == b || len(a) > 512 || !utf8.ValidString(a) {
		t.Errorf("got %q and %q", a, b)
	}
}

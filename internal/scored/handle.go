package scored

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const (
	// MinHandle is the length of a handle where no other id is alike.
	MinHandle = 8
	maxHandle = 24
)

// Handle returns the shortest start of id that no other of the sorted ids
// shares. It returns "" if the id occurs twice, or if the handle would be
// awkward to show and to type.
func Handle(id string, sorted []string) string {
	at, _ := slices.BinarySearch(sorted, id)
	length := MinHandle
	for _, neighbour := range []int{at - 1, at + 1} {
		if neighbour < 0 || neighbour >= len(sorted) {
			continue
		}
		if sorted[neighbour] == id {
			return ""
		}
		for length <= len(id) && strings.HasPrefix(sorted[neighbour], id[:length]) {
			length++
		}
	}
	// A few more characters are worth having an id that people know.
	if length+4 >= len(id) {
		length = len(id)
	}
	needsQuotes := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.:/", r)
	}
	if handle := id[:length]; length <= maxHandle && !strings.HasPrefix(id, "-") && !strings.ContainsFunc(handle, needsQuotes) {
		return handle
	}
	return ""
}

// SetHandles names sessions that are not stored, and so have no key to fall back on.
func SetHandles(sessions []Session) {
	ids := make([]string, len(sessions))
	for i := range sessions {
		ids[i] = sessions[i].ID
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	for i := range sessions {
		id := sessions[i].ID
		fallback := id
		if len(id) > maxHandle { // long ids tend to differ at their end
			fallback = "…" + strings.ToValidUTF8(id[len(id)-maxHandle+1:], "")
		}
		sessions[i].Handle = cmp.Or(Handle(id, ids), fallback)
	}
}

// IsHandleOf reports whether a table could mean id by handle. It doesn't take
// "session-1" for the start of "session-12".
func IsHandleOf(handle, id string) bool {
	const minRest = 5
	return len(handle) >= MinHandle && len(id) >= len(handle)+minRest && strings.HasPrefix(id, handle)
}

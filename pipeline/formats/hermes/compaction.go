package hermes

import (
	"slices"
	"time"
)

const (
	// maxWriteGap is the longest pause between two rows that Hermes writes in one go.
	maxWriteGap = 2 * time.Second
	// maxHeadLead is how far a copy can precede its summary. The two share a
	// transaction, while a model writes the summary after the last real row.
	maxHeadLead = 10 * time.Millisecond
)

// markCopies marks what compactions wrote a second time.
//
// A compaction writes copies of the first messages, a summary, copies of the
// last messages, and then the messages that had not been stored yet. Nothing
// flags a copy, and a repeat is no proof of one: people say "go on" twice, and
// some providers give equal calls equal ids. So place and time decide too.
func markCopies(entries []entry) {
	h := history{places: map[key][]int{}, stamps: map[stamp]*entry{}}
	for i := range entries {
		switch e := &entries[i]; {
		case e.isSummary():
			e.isCopy = h.stamps[e.stamp()] != nil // a later compaction can copy it too
			h.markHead(e.Time.At)
			h.markTail(h.batchFrom(entries[i:])[1:])
		case i > 0 && startsOver(&entries[i-1], e) && len(h.originals) > 0 && e.key == h.originals[0].key:
			h.markTail(h.batchFrom(entries[i:]))
		}
		h.add(&entries[i])
	}
}

// startsOver reports whether e is known to be a compaction's first row. That
// also finds one with no summary.
func startsOver(previous, e *entry) bool {
	return previous.record != e.record || (previous.compacted && !e.compacted && !e.undone)
}

// batchFrom returns the first entries that one compaction may have written.
func (h *history) batchFrom(entries []entry) []entry {
	end := 1
	for end < len(entries) && entries[end].record == entries[0].record && !entries[end].isSummary() {
		end++
	}
	// Copies can keep their time, as does a summary that is merged into one. The
	// first new time is the compaction's.
	at := h.latest
	if i := slices.IndexFunc(entries[:end], func(e entry) bool { return e.Time.At.After(h.latest) }); i >= 0 {
		at = entries[i].Time.At
	}
	return entries[:writtenTogether(entries[:end], at)]
}

// writtenTogether counts the first entries that follow start and each other
// without a pause. A copy that kept its original's time is no pause.
func writtenTogether(entries []entry, start time.Time) int {
	latest := start
	for i := range entries {
		at := entries[i].Time.At
		if at.Sub(latest) > maxWriteGap {
			return i
		}
		if at.After(latest) {
			latest = at
		}
	}
	return len(entries)
}

// A history holds what a compaction can copy.
type history struct {
	originals []*entry
	places    map[key][]int    // in originals, ascending
	stamps    map[stamp]*entry // the first entry with each
	latest    time.Time
}

type stamp struct {
	key       key
	unixMilli int64
}

func (e *entry) stamp() stamp { return stamp{e.key, e.Time.At.UnixMilli()} }

func (h *history) add(e *entry) {
	if e.Time.At.After(h.latest) {
		h.latest = e.Time.At
	}
	if h.stamps[e.stamp()] == nil {
		h.stamps[e.stamp()] = e
	}
	if e.isCopy || e.undone || e.isSummary() {
		return
	}
	place := len(h.originals)
	h.originals, h.places[e.key] = append(h.originals, e), append(h.places[e.key], place)

	// After a failed request Hermes joins two prompts into one, and copies that.
	if place > 0 && e.key.role == "user" && h.originals[place-1].key.role == "user" {
		joined := key{"user", h.originals[place-1].key.identity + "\n\n" + e.key.identity}
		h.places[joined] = append(h.places[joined], place)
	}
}

// markHead takes back the copies that stand before a summary. Each repeats an
// earlier message, and has the time of either that or the summary.
func (h *history) markHead(summarised time.Time) {
	for n := len(h.originals) - 1; n > 0 && !summarised.IsZero(); n-- {
		e := h.originals[n]
		places := h.places[e.key]
		keptItsTime := h.stamps[e.stamp()] != e
		if places[0] == n || (!keptItsTime && summarised.Sub(e.Time.At).Abs() > maxHeadLead) {
			return
		}
		e.isCopy = true
		h.originals, h.places[e.key] = h.originals[:n], places[:len(places)-1]
	}
}

// markTail marks the entries of batch that repeat the end of the history.
func (h *history) markTail(batch []entry) {
	for n := min(len(batch), len(h.originals)); n > 0; n-- {
		if slices.EqualFunc(batch[:n], h.originals[len(h.originals)-n:], func(a entry, b *entry) bool { return a.key == b.key }) {
			for i := range n {
				batch[i].isCopy = true
			}
			return
		}
	}
	// The model's context can differ from the rows, as after /retry. The order holds.
	next := 0
	for i := range batch {
		places := h.places[batch[i].key]
		if found, _ := slices.BinarySearch(places, next); found < len(places) {
			batch[i].isCopy, next = true, places[found]+1
		}
	}
}

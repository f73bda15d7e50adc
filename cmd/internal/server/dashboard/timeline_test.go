package dashboard

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals"
)

func joinSpans(spans []span) (all, quoted string) {
	for _, s := range spans {
		if all += s.Text; s.IsQuoted {
			quoted += s.Text
		}
	}
	return all, quoted
}

func TestAnExcerptIsShortAndKeepsItsQuoteWhereverThatIs(t *testing.T) {
	const quote, limit = "the évidence", 400
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		text := strings.Repeat("é€ ", random.IntN(150)) + quote + strings.Repeat("\t€x", random.IntN(150))
		spans, isCut := excerpt(text, []string{"absent", "", quote}, limit)
		all, quoted := joinSpans(spans)
		if quoted != quote || len(all) > limit+20 || strings.ContainsRune(all, utf8.RuneError) || isCut == (all == text) {
			t.Fatalf("of %q got %q with %q marked; cut: %v", text, all, quoted, isCut)
		}
	}
}

func TestOverlappingQuotesAreMarkedOnce(t *testing.T) {
	all, quoted := joinSpans(marked("one \x1b[31mtwo\u202e three four", []string{"three four", "two\u202e three", "ee"}))
	if all != "one two three four" || quoted != "two three four" {
		t.Errorf("got %q with %q marked", all, quoted)
	}
}

func TestEvidenceLeadsToThePageThatShowsItOpen(t *testing.T) {
	events := make([]session.Event, 2*eventsPerPage+1)
	for i := range events {
		events[i] = session.Event{ID: fmt.Sprint("e", i+1), Kind: session.ToolResult, Text: strings.Repeat("line\n", 20) + "the cause"}
	}
	for number, page := range map[int]int{1: 1, eventsPerPage: 1, eventsPerPage + 1: 2, len(events): 3} {
		id := events[number-1].ID
		findings := []scoring.Finding{{Signal: "gave_up", Evidence: []signals.Evidence{{EventID: id, Quote: "the cause"}}}}
		want := fmt.Sprintf("/s?page=%d#event-%d", page, number)
		if got := newTimeline("/s", events, findings, page%3+1).quote(id, "").Link; got != want {
			t.Errorf("got the link %s, want %s", got, want)
		}
		var open []int
		for _, e := range newTimeline("/s", events, findings, page).Entries() {
			if e.IsOpen || e.Fold == "" {
				open = append(open, e.Number)
			}
		}
		if len(open) != 1 || open[0] != number {
			t.Errorf("page %d has %v open, want %d", page, open, number)
		}
	}
	if got := newTimeline("/s", events, nil, 1).quote("of an earlier revision", "").Link; got != "" {
		t.Errorf("an event that is gone has the link %s", got)
	}
}

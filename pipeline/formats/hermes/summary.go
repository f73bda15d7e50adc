package hermes

import (
	"cmp"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/scoring/session"
)

var summaryOpenings = []string{"[CONTEXT COMPACTION", "[CONTEXT SUMMARY]:"}

const (
	summaryEnd      = "--- END OF CONTEXT SUMMARY"
	priorContext    = "[PRIOR CONTEXT"
	priorContextEnd = "[END OF PRIOR CONTEXT"
)

// cutSummary parts a compaction's summary from the message that shares its
// row. Hermes merges the two where roles would otherwise not alternate.
func cutSummary(text string) (summary, rest string) {
	for { // a row can be merged again, and the outermost summary is the new one
		found, inner := cutOutermost(text)
		if found == "" {
			return summary, text
		}
		summary, text = cmp.Or(summary, found), inner
	}
}

// cutOutermost knows both layouts: the message after the summary, and before it.
func cutOutermost(text string) (summary, rest string) {
	summary = text
	if body := afterLine(text); strings.HasPrefix(text, priorContext) {
		if end := strings.LastIndex(body, priorContextEnd); end >= 0 {
			rest, summary = body[:end], strings.TrimSpace(afterLine(body[end:]))
		}
	}
	if !chat.HasAnyPrefix(summary, summaryOpenings...) {
		return "", text
	}
	summary, after, _ := strings.Cut(summary, summaryEnd)
	return strings.TrimSpace(summary), cmp.Or(strings.TrimSpace(rest), strings.TrimSpace(afterLine(after)))
}

func afterLine(text string) string {
	_, rest, _ := strings.Cut(text, "\n")
	return rest
}

func summaryEvents(summary string) []session.Event {
	return append([]session.Event{{Kind: session.Compaction}}, injected(session.Summary, summary)...)
}

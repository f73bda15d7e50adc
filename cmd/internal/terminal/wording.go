package terminal

import (
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring/judge"
)

// The dashboard words these things as the terminal does.

// Grouped returns "1,200".
func Grouped(n int) string { return grouped(n) }

// Compact returns "1.2M".
func Compact(n int64) string { return compact(n) }

// Percent returns "25%" for 0.25.
func Percent(share float64) string { return percent(share) }

// Length returns "14 min".
func Length(d time.Duration) string { return length(d) }

// Ago returns "2h ago".
func Ago(at, now time.Time) string { return (&Printer{now: now}).ago(at) }

// OneLine is Clean without line breaks.
func OneLine(text string) string { return oneLine(text) }

// SignalTitle says in a few words what a signal finds.
func SignalTitle(name string) string { return signalTitle(name) }

// MainFinding sums up the first finding of a session that has one.
func MainFinding(s *scored.Session) string { return mainFinding(s) }

// CostText says what a row's sessions cost, as far as that is known.
func CostText(row trends.Row) string { return costText(row) }

// RatingText says what a rating says.
func RatingText(r scored.Rating) string { return ratingText(r) }

// TruncationText says how much of a session the judge saw.
func TruncationText(t *judge.Truncation) string { return truncationText(t) }

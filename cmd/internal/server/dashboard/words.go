package dashboard

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"net/url"
	"strings"
	"time"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
)

// No function here returns template.HTML or its kin: whatever a log says is escaped.
var templateFuncs = template.FuncMap{
	"asset":       assetPath,
	"sections":    func() []section { return sections },
	"themes":      func() []string { return themes },
	"smallSample": func() int { return trends.SmallSample },
	"sessionPath": sessionPath,

	"count":       terminal.Count,
	"number":      terminal.Grouped,
	"percent":     terminal.Percent,
	"cost":        terminal.CostText,
	"clean":       terminal.OneLine,
	"signalTitle": terminal.SignalTitle,
	"rating":      terminal.RatingText,
	"truncation":  terminal.TruncationText,

	"ago":         func(at time.Time) string { return terminal.Ago(at, time.Now()) },
	"date":        func(at time.Time) string { return at.Local().Format("2 Jan 2006, 15:04 MST") },
	"iso":         func(at time.Time) string { return at.UTC().Format(time.RFC3339) },
	"seconds":     func(s float64) string { return terminal.Length(time.Duration(s * float64(time.Second))) },
	"points":      func(points float64) string { return terminal.Grouped(int(math.Round(points))) },
	"at":          func(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) },
	"odd":         func(n int) bool { return n%2 == 1 },
	"capital":     capital,
	"score":       scoreText,
	"interval":    intervalText,
	"tokens":      tokensText,
	"bandName":    bandName,
	"title":       titleOf,
	"mainFinding": mainFinding,
}

func sessionPath(key string) string { return "/sessions/" + url.PathEscape(key) }

// capital makes the start of a sentence of our own words, or of a name like "rolled_back".
func capital(word any) string {
	text := fmt.Sprint(word)
	if !strings.Contains(text, " ") {
		text = strings.ReplaceAll(text, "_", " ")
	}
	if text == "" || text[0] < 'a' || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func scoreText(score *float64) string {
	if score == nil {
		return "–"
	}
	return fmt.Sprintf("%.1f", *score)
}

func intervalText(i *trends.Interval) string { return fmt.Sprintf("%.1f to %.1f", i.Low, i.High) }

// tokensText takes none at all for a log that doesn't count them.
func tokensText(n int64) string {
	if n == 0 {
		return "–"
	}
	return terminal.Compact(n)
}

func bandName(band scoring.Band) string {
	if band == scoring.None {
		return "no score"
	}
	return string(band)
}

func titleOf(s scored.Session) string { return cmp.Or(terminal.OneLine(s.Title), "Untitled session") }

func mainFinding(s scored.Session) string {
	switch {
	case s.Band == scoring.None:
		return "Too short to score"
	case len(s.Findings) == 0:
		return "No problems found"
	}
	return terminal.MainFinding(&s)
}

package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
)

// The width of a trend's columns after the first.
const trendFiguresWidth = 61

// Trend prints a row for each period or value, and then what holds for them all.
func (p *Printer) Trend(t *trends.Trend) {
	width := len(t.By)
	for _, row := range t.Rows {
		width = max(width, ansi.StringWidth(keyText(row)))
	}
	width = min(width, max(p.width-trendFiguresWidth, len("2006-01-02")))
	last := "TREND"
	if t.IsOverTime() {
		last = ""
	}
	p.line("%s", p.paint(faint, fit(strings.ToUpper(t.By), width)+" SESSIONS  SCORE  95% IN  % G   Y   R TOKENS    COST "+last))
	for _, row := range t.Rows {
		p.trendRow(row, width)
	}
	if t.Total != nil && len(t.Rows) > 1 {
		p.trendRow(*t.Total, width)
	}

	p.blank()
	p.trendModes(t)
	p.trendLegend(t.Rows)
	for i, rate := range t.Judge {
		if i == 0 {
			p.blank()
			p.Say("Failure rates in all these sessions, estimated from %s judged:", Grouped(rate.Judged))
		}
		p.line("  %s%4s  (%s to %s)", fit(string(rate.Question), 20), Percent(rate.Rate.Value), Percent(rate.Rate.Low), Percent(rate.Rate.High))
	}
}

func (p *Printer) trendModes(t *trends.Trend) {
	title, rows := "Runs, once for each row that they are in", t.Rows
	if t.Total != nil {
		title, rows = "Runs", []trends.Row{*t.Total}
	}
	var plain, deep, failed, unavailable int
	for _, row := range rows {
		m := row.Modes
		plain, deep, failed, unavailable = plain+m.Deterministic, deep+m.Deep, failed+m.Failed, unavailable+m.Unavailable
	}
	p.Say("%s: %s deterministic, %s deep, %s deep failed, %s deep unavailable.", title, Grouped(plain), Grouped(deep), Grouped(failed), Grouped(unavailable))
}

func keyText(row trends.Row) string { return cmp.Or(OneLine(row.Key), "(none)") }

func (p *Printer) trendRow(row trends.Row, width int) {
	mean, interval, marks := "-", "", ""
	if m := row.Mean; m != nil {
		mean, interval = fmt.Sprintf("%.1f", m.Value), fmt.Sprintf("%.0f-%.0f", m.Low, m.High)
	}
	if row.SmallSample {
		marks += "*"
	}
	if row.LikeNext {
		marks += "≈"
	}
	share := func(band scoring.Band, n int) string {
		if scored := row.Sessions - row.Bands.None; scored > 0 {
			return p.paint(bandStyles[band], fmt.Sprintf("%3.0f", 100*float64(n)/float64(scored)))
		}
		return "  -"
	}
	tokens := "?"
	if row.Tokens > 0 {
		tokens = Compact(row.Tokens)
	}
	// Names in a ranking tend to differ at the end: in a model's version, or a server's tool.
	key := keyText(row)
	if over := ansi.StringWidth(key) - width; over > 0 {
		key = ansi.TruncateLeft(key, over+1, "…")
	}
	p.line("%s %8s  %5s%s%6s  %s %s %s %6s %7s %s", fit(key, width), Grouped(row.Sessions), mean, fit(marks, 2), interval,
		share(scoring.Green, row.Bands.Green), share(scoring.Yellow, row.Bands.Yellow), share(scoring.Red, row.Bands.Red),
		tokens, CostText(row), p.paint(cyan, sparkline(row.Spark)))
}

// CostText says what a row's sessions cost, as far as that is known.
func CostText(row trends.Row) string {
	if row.CostUSD == nil {
		return "unknown"
	}
	text := fmt.Sprintf("$%.2f", *row.CostUSD)
	if *row.CostUSD >= 100 {
		text = "$" + Compact(int64(*row.CostUSD))
	}
	if row.UnknownCosts > 0 {
		text += "+"
	}
	return text
}

// sparkline has one scale for every row, from 50 to 100, so that noise looks flat.
func sparkline(scores []*float64) string {
	bars := []rune("▁▂▃▄▅▆▇█")
	var line []rune
	for _, score := range scores {
		if score == nil {
			line = append(line, '·')
		} else {
			line = append(line, bars[min(int(max(*score-50, 0)/50*float64(len(bars))), len(bars)-1)])
		}
	}
	return string(line)
}

func (p *Printer) trendLegend(rows []trends.Row) {
	note := func(text string, applies func(trends.Row) bool) {
		if slices.ContainsFunc(rows, applies) {
			p.hanging("", faint, text)
		}
	}
	note("G, Y and R are the shares of green, yellow and red.", func(r trends.Row) bool { return r.Mean != nil })
	note(fmt.Sprintf("* Fewer than %d scored sessions: too few to go by.", trends.SmallSample), func(r trends.Row) bool { return r.SmallSample })
	note("≈ Can't be told apart from the next row.", func(r trends.Row) bool { return r.LikeNext })
	note("+ Some of these sessions' cost is unknown.", func(r trends.Row) bool { return r.CostUSD != nil && r.UnknownCosts > 0 })
	note("To learn an unknown cost, put the model's prices in config.toml.", func(r trends.Row) bool { return r.UnknownCosts > 0 && r.Tokens > 0 })
}

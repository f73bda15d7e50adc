package dashboard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline/trends"
)

const maxModels = 12

// A modelTable sets models side by side, on one scale.
type modelTable struct {
	Rows  []modelRow
	Notes []string
	scale
}

type modelRow struct {
	trends.Row
	Link                 string
	X, Low, High         float64
	Shares               shares
	SparkPath, SparkText string
}

func newModelTable(ranked []trends.Row, link func(model string) string) *modelTable {
	rows := busiest(ranked, maxModels)
	t := &modelTable{scale: scaleOf(rows, 80)}
	for _, row := range rows {
		m := modelRow{Row: row, Link: link(row.Key), Shares: bandShares(row)}
		if row.Mean != nil {
			m.X, m.Low, m.High = t.place(row.Mean.Value), t.place(row.Mean.Low), t.place(row.Mean.High)
		}
		m.SparkPath, m.SparkText = sparkline(row.Spark)
		t.Rows = append(t.Rows, m)
	}

	note := func(text string, applies func(trends.Row) bool) {
		if slices.ContainsFunc(rows, applies) {
			t.Notes = append(t.Notes, text)
		}
	}
	note("≈ Can't be told apart from the next row.", func(r trends.Row) bool { return r.LikeNext })
	note(fmt.Sprintf("* Fewer than %d scored sessions: too few to go by.", trends.SmallSample), func(r trends.Row) bool { return r.SmallSample })
	note("To learn an unknown cost, put the model's prices in config.toml.", func(r trends.Row) bool { return r.UnknownCosts > 0 && r.Tokens > 0 })
	if len(rows) < len(ranked) {
		t.Notes = append(t.Notes, fmt.Sprintf(`These are the %d most used of %d models; "vitals trends --by model" has them all.`, len(rows), len(ranked)))
	}
	return t
}

// busiest keeps the ranking's order.
func busiest(ranked []trends.Row, n int) (rows []trends.Row) {
	byUse := slices.SortedStableFunc(slices.Values(ranked), func(a, b trends.Row) int { return cmp.Compare(b.Sessions, a.Sessions) })
	isKept := func(i int) bool {
		return i < len(ranked) && slices.ContainsFunc(byUse[:min(n, len(byUse))], func(r trends.Row) bool { return r.Key == ranked[i].Key })
	}
	for i, row := range ranked {
		if isKept(i) {
			row.LikeNext = row.LikeNext && isKept(i+1)
			rows = append(rows, row)
		}
	}
	return rows
}

// sparkline has one scale for every row, as the terminal's has.
func sparkline(scores []*float64) (path, text string) {
	var line strings.Builder
	var figures []string
	for i, score := range scores {
		if score == nil {
			continue
		}
		x, y := float64(i)/float64(len(scores)-1), 1-scale{50}.place(*score)
		if i == 0 || scores[i-1] == nil {
			lineTo(&line, true, x, y)
		}
		lineTo(&line, false, x, y) // alone, this is a dot
		figures = append(figures, fmt.Sprintf("%.0f", *score))
	}
	return line.String(), "Mean score over time: " + cmp.Or(strings.Join(figures, ", "), "none")
}

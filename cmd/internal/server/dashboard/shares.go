package dashboard

import (
	"strings"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
)

// A share is one part of a stacked bar. From and Size run from 0 to 1.
type share struct {
	Name, Tone, Link string
	Count            int
	From, Size       float64
}

type shares []share

func stacked(parts ...share) shares {
	total, from := 0, 0.0
	for _, part := range parts {
		total += part.Count
	}
	for i := range parts {
		parts[i].From, parts[i].Size = from, float64(parts[i].Count)/float64(max(total, 1))
		from += parts[i].Size
	}
	return parts
}

// String is the bar in words.
func (s shares) String() string {
	var parts []string
	for _, part := range s {
		if part.Count > 0 {
			parts = append(parts, terminal.Grouped(part.Count)+" "+strings.ToLower(part.Name))
		}
	}
	return strings.Join(parts, ", ")
}

// bandShares names each part's tone after its band.
func bandShares(row trends.Row) shares {
	part := func(band scoring.Band, count int) share {
		return share{Name: capital(bandName(band)), Tone: string(band), Count: count}
	}
	b := row.Bands
	return stacked(part(scoring.Green, b.Green), part(scoring.Yellow, b.Yellow), part(scoring.Red, b.Red), part(scoring.None, b.None))
}

func modeShares(row trends.Row) shares {
	return stacked(
		share{Name: "Deterministic", Tone: "none", Count: row.Modes.Deterministic},
		share{Name: "Deep: judged", Tone: "blue", Count: row.Modes.Deep},
		share{Name: "Deep: failed", Tone: "red", Count: row.Modes.Failed},
		share{Name: "Deep: unavailable", Tone: "yellow", Count: row.Modes.Unavailable},
	)
}

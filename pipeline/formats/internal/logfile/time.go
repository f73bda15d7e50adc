package logfile

import (
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/skim"
)

// Time is an ISO 8601 time or a Unix time. One with no zone is local, and
// anything else reads as the zero time.
type Time struct{ At time.Time }

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *Time) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	var text Text
	err := text.UnmarshalJSONFrom(d)
	t.At = parseTime(string(text))
	return err
}

// Skim implements skim.Skimmer.
func (t *Time) Skim(s *skim.Scanner) {
	var text Text
	text.Skim(s)
	t.At = parseTime(string(text))
}

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05 Z0700",
}

func parseTime(text string) time.Time {
	text = strings.Replace(strings.Replace(strings.TrimSpace(text), " UTC", "Z", 1), " ", "T", 1)
	for _, layout := range timeLayouts {
		at, err := time.ParseInLocation(layout, text, time.Local)
		if err != nil {
			continue
		}
		if at.Unix() <= 0 || at.Unix() >= maxUnixSeconds { // a writer's way to say "never"
			return time.Time{}
		}
		return at.Truncate(time.Millisecond).UTC()
	}
	number, _ := strconv.ParseFloat(text, 64) // 0 is no time
	return UnixTime(number)
}

const maxUnixSeconds = 1e11 // the year 5138, or 1973 in milliseconds

// UnixTime converts Unix seconds, milliseconds, microseconds or nanoseconds.
// A number that can be no time of a log gives the zero time.
func UnixTime(number float64) time.Time {
	for _, perSecond := range []float64{1, 1e3, 1e6, 1e9} {
		if seconds := number / perSecond; seconds > 0 && seconds < maxUnixSeconds {
			return time.UnixMilli(int64(seconds*1e3 + 0.5)).UTC()
		}
	}
	return time.Time{}
}

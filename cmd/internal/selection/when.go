package selection

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var relativeTime = regexp.MustCompile(`^(\d{1,5})([mhdw])$`)

// When returns the start and the end of what text names. They differ for
// a day, which is in the user's time zone.
func When(text string, now time.Time) (start, end time.Time, err error) {
	text = strings.TrimSpace(text)
	if match := relativeTime.FindStringSubmatch(text); match != nil {
		n, _ := strconv.Atoi(match[1]) // five digits at most
		at := map[string]time.Time{
			"m": now.Add(-time.Duration(n) * time.Minute), "h": now.Add(-time.Duration(n) * time.Hour),
			"d": now.AddDate(0, 0, -n), "w": now.AddDate(0, 0, -7*n),
		}[match[2]]
		return at, at, nil
	}
	if daysAgo := slices.Index([]string{"today", "yesterday"}, text); daysAgo >= 0 {
		text = now.AddDate(0, 0, -daysAgo).Format(time.DateOnly)
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return day, day.AddDate(0, 0, 1), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if at, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), now.Location()); err == nil {
			return at, at, nil
		}
	}
	return start, end, fmt.Errorf("give a date such as %s, or an age such as 36h, 7d or 2w", now.Format(time.DateOnly))
}

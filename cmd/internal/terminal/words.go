package terminal

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Count returns "1 session" or "1,200 sessions".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Grouped(n) + " " + noun
}

// Grouped returns "1,200".
func Grouped(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Compact returns "1.2M".
func Compact(n int64) string {
	switch {
	case n >= 999_500_000:
		return fmt.Sprintf("%.1fB", float64(n)/1e9)
	case n >= 999_500:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 1000:
		return fmt.Sprintf("%.0fk", float64(n)/1e3)
	}
	return strconv.FormatInt(n, 10)
}

func scoreText(score *float64) string {
	if score == nil {
		return "-"
	}
	return fmt.Sprintf("%.1f", *score)
}

// signed returns "+1.5" or "-1.5", and never "-0.0".
func signed(points float64) string {
	return strings.Replace(fmt.Sprintf("%+.1f", points), "-0.0", "+0.0", 1)
}

// unsignedZero returns 0 for a figure that so many decimals would show as "-0.00".
func unsignedZero(figure float64, decimals int) float64 {
	if math.Round(figure*math.Pow10(decimals)) == 0 {
		return 0
	}
	return figure
}

// Percent returns "25%" for 0.25.
func Percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func (p *Printer) ago(at time.Time) string { return Ago(at, p.now) }

// Ago returns "2h ago", in at most eight characters.
func Ago(at, now time.Time) string {
	const day = 24 * time.Hour
	switch age := now.Sub(at); {
	case at.IsZero():
		return "-"
	case age < -day || age >= 60*day:
		return at.Local().Format("Jan 2006")
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%dm ago", age/time.Minute)
	case age < day:
		return fmt.Sprintf("%dh ago", age/time.Hour)
	default:
		return fmt.Sprintf("%dd ago", age/day)
	}
}

// Length returns "14 min".
func Length(d time.Duration) string {
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%.0f s", d.Seconds())
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.0f h", d.Hours())
	}
	return fmt.Sprintf("%.0f days", d.Hours()/24)
}

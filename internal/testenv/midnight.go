package testenv

import (
	"testing"
	"time"
)

// AvoidMidnight waits out the last minute of the UTC day. It is for a test that
// counts on the judge's budget, which starts afresh at midnight. Call it after
// t.Parallel, which can hold a test back for longer than that.
func AvoidMidnight(t testing.TB) {
	t.Helper()
	const day = 24 * time.Hour
	midnight := time.Now().Truncate(day).Add(day)
	if time.Until(midnight) < time.Minute {
		Await(t, "midnight UTC", func() bool { return time.Now().After(midnight) })
	}
}

package metrics

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestScrapesShareACensusThatRestsAndSurvivesAFailure(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const takes = 3 * time.Second
		var taken atomic.Int32
		cache := &censusCache{log: slog.New(slog.DiscardHandler), take: func(context.Context) (*census, error) {
			<-time.After(takes)
			if taken.Add(1) == 2 {
				panic("a fault") // the worst of failures
			}
			return &census{}, nil
		}}
		// scrapeFor has five scrapers ask each second, and returns what they get in the end.
		scrapeFor := func(d time.Duration, wantTaken int32) *census {
			t.Helper()
			for end := time.Now().Add(d); time.Now().Before(end); <-time.After(time.Second) {
				var scrapers sync.WaitGroup
				started := time.Now()
				for range 5 {
					scrapers.Go(func() { cache.get(t.Context()) })
				}
				if scrapers.Wait(); time.Since(started) > censusPatience {
					t.Errorf("a scrape waited for %v", time.Since(started))
				}
			}
			if taken.Load() != wantTaken {
				t.Errorf("took %d censuses, want %d", taken.Load(), wantTaken)
			}
			return cache.get(t.Context())
		}

		first := scrapeFor(restFactor*takes, 1)
		if afterFailure := scrapeFor(restFactor*takes, 2); first == nil || afterFailure != first {
			t.Errorf("want the first census, got %p and then %p", first, afterFailure)
		}
		if scrapeFor(restFactor*takes, 3) == first {
			t.Error("the census was never renewed")
		}
		if <-time.After(24 * time.Hour); taken.Load() != 3 {
			t.Error("took a census with nobody scraping")
		}
	})
}

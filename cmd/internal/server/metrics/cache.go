package metrics

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/vitals/vitals/cmd/internal/server/web"
)

const (
	// A census rests this many times as long as it took, so that scraping takes
	// under 1% of a core at any size. A small store's is fresh at every scrape.
	restFactor = 100
	// Or one census that waited for a lock would stand for hours.
	maxRest = 15 * time.Minute
	// A scrape waits so long for a new census, and then takes the last.
	censusPatience = time.Second
	censusTimeout  = 5 * time.Minute
)

// A censusCache takes one census at a time, however many scrape.
type censusCache struct {
	take func(context.Context) (*census, error)
	log  *slog.Logger

	mu     sync.Mutex
	last   *census
	dueAt  time.Time
	taking chan struct{} // closed when it is taken, and nil at rest
}

// get returns nil until the first census is taken.
func (c *censusCache) get(ctx context.Context) *census {
	if taken := c.startIfDue(ctx); taken != nil {
		select {
		case <-taken:
		case <-ctx.Done():
		case <-time.After(censusPatience):
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.last
}

func (c *censusCache) startIfDue(ctx context.Context) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.taking == nil && !time.Now().Before(c.dueAt) {
		c.taking = make(chan struct{})
		go c.renew(context.WithoutCancel(ctx))
	}
	return c.taking
}

func (c *censusCache) renew(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, censusTimeout)
	defer cancel()
	started := time.Now()
	var taken *census
	err := web.Contained(func() (err error) {
		taken, err = c.take(ctx)
		return err
	})

	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil {
		c.last = taken
	} else {
		c.log.Warn("can't count the sessions for a scrape", "error", err)
	}
	c.dueAt = time.Now().Add(min(restFactor*time.Since(started), maxRest))
	close(c.taking)
	c.taking = nil
}

package bridge

import (
	"context"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/trends"
)

// A chat has little room, and no business with other agents' sessions.
const (
	maxRows     = 14
	maxProblems = 5
)

var ownSessions = store.Filter{Agent: agent}

func (c *call) trends(ctx context.Context) error { return c.trendBy(ctx, trends.ByDay) }

func (c *call) models(ctx context.Context) error { return c.trendBy(ctx, string(store.ByModel)) }

func (c *call) trendBy(ctx context.Context, by string) error {
	if err := c.open(ctx); err != nil {
		return err
	}
	trend, err := trends.Over(ctx, c.scorer.Store, trends.Query{By: by, Filter: ownSessions, Zone: time.Local, Prices: c.settings.Prices})
	if err != nil {
		return err
	}
	all := len(trend.Rows)
	if all == 0 {
		c.say("No Hermes session has been scored yet.")
		return nil
	}
	trend.Rows = trend.Rows[max(all-maxRows, 0):]
	if c.out.Trend(trend); all > maxRows {
		c.say("These are the last %d of %d rows. All: vitals trends --agent hermes --by %s -n 0", maxRows, all, by)
	}
	return nil
}

func (c *call) stats(ctx context.Context) error {
	if err := c.open(ctx); err != nil {
		return err
	}
	overview, err := c.scorer.Store.Overview(ctx, ownSessions)
	if err != nil {
		return err
	}
	opinions, err := c.scorer.Store.Opinions(ctx, ownSessions)
	ratings := map[scored.Verb]int{}
	for _, opinion := range opinions {
		for _, rating := range opinion.Ratings {
			ratings[rating.Verb]++
		}
	}
	c.out.Stats(overview, ratings)
	return err
}

func (c *call) problems(ctx context.Context) error {
	if err := c.open(ctx); err != nil {
		return err
	}
	problems, err := trends.Problems(ctx, c.scorer.Store, store.Filter{Agent: agent, Project: c.Project}, time.Now(), maxProblems)
	if c.out.Problems(problems); len(problems) == 0 {
		c.say("No problem shows in two or more of these Hermes sessions.")
	}
	return err
}

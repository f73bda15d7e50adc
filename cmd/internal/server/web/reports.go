package web

import (
	"context"
	"net/url"
	"time"

	"github.com/vitals/vitals/pipeline/trends"
)

// Trend sums up the sessions that the parameters select, by the parameter "by".
func (b *Backend) Trend(ctx context.Context, params url.Values) (*trends.Trend, error) {
	q, err := ParseQuery(params)
	if err != nil {
		return nil, err
	}
	return trends.Over(ctx, b.Store, b.trendQuery(q))
}

// TrendAndModels is Trend by a period, and by model too.
func (b *Backend) TrendAndModels(ctx context.Context, params url.Values) (overTime, byModel *trends.Trend, err error) {
	q, err := ParseQuery(params)
	if err != nil {
		return nil, nil, err
	}
	return trends.OverTimeAndByModel(ctx, b.Store, b.trendQuery(q))
}

func (b *Backend) trendQuery(q Query) trends.Query {
	return trends.Query{Filter: q.Filter, By: q.By, Zone: time.Local, Prices: b.Settings.Prices}
}

// Problems returns the costliest problems of the sessions that the parameters select.
func (b *Backend) Problems(ctx context.Context, params url.Values) ([]trends.Problem, error) {
	q, err := ParseQuery(params)
	if err != nil {
		return nil, err
	}
	return trends.Problems(ctx, b.Store, q.Filter, time.Now(), q.Limit)
}

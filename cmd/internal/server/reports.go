package server

import (
	"context"
	"net/http"
	"net/url"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/pipeline/trends"
)

// answerQuery answers a route that takes the filter's parameters, and some of its own.
func answerQuery[T any](c *call, get func(context.Context, url.Values) (T, error), own ...string) error {
	params, err := c.params(append(web.FilterParameters(), own...)...)
	if err != nil {
		return err
	}
	value, err := get(c.ctx, params)
	if err != nil {
		return err
	}
	return c.answer(http.StatusOK, value)
}

func (c *call) getTrends() error { return answerQuery(c, c.Trend, "by") }

func (c *call) getProblems() error {
	return answerQuery(c, func(ctx context.Context, params url.Values) (map[string][]trends.Problem, error) {
		problems, err := c.Problems(ctx, params)
		return map[string][]trends.Problem{"problems": problems}, err
	}, "limit")
}

func (c *call) getPipeline() error {
	status, err := c.Pipeline.Status(c.ctx)
	if err != nil {
		return err
	}
	return c.answer(http.StatusOK, status)
}

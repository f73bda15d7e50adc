package judge

import (
	"context"
	"io"
	"net/http"
	"strings"
)

// Reach asks the endpoint for its list of models, which sends nothing of a
// session and costs nothing. Its error is a *Failure. answered is false for a
// server that is up but keeps that list to itself, as some do.
func (c *Client) Reach(ctx context.Context) (answered bool, err error) {
	limited, cancel := context.WithTimeout(ctx, c.endpoint.Timeout)
	defer cancel()
	models := *c.url
	models.Path = strings.TrimSuffix(models.Path, "/chat/completions") + "/models"
	request, err := http.NewRequestWithContext(limited, http.MethodGet, models.String(), nil)
	if err != nil {
		return false, c.transportFailure(ctx, err)
	}
	if key := c.endpoint.APIKey; key != "" && isAzure(c.url) {
		request.Header.Set("api-key", key)
	} else if key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return false, c.transportFailure(ctx, err)
	}
	defer response.Body.Close()

	switch response.StatusCode {
	case http.StatusOK:
		return true, nil
	case http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented:
		return false, nil
	}
	said, _ := io.ReadAll(io.LimitReader(response.Body, maxResponseBytes)) // the status tells enough
	return false, c.statusFailure(&exchange{status: response.StatusCode, header: response.Header, received: said})
}

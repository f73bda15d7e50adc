package judge

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
	"time"
)

// An Endpoint is an OpenAI-compatible server and the model to ask there.
type Endpoint struct {
	BaseURL, Model, APIKey string
	// Timeout bounds one call.
	Timeout time.Duration
	// AnswerTokens bounds the answer, a model's reasoning included.
	AnswerTokens int
}

// Destination returns the scheme, host and port that a base URL sends to.
func Destination(baseURL string) (string, error) {
	u, err := url.Parse(baseURL)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("must look like https://host/v1")
	}
	if u.User != nil {
		return "", errors.New("must hold no user or password; set judge.api_key")
	}
	host := strings.ToLower(u.Host)
	if defaultPort := map[string]string{"http": "80", "https": "443"}[u.Scheme]; u.Port() == defaultPort {
		host = strings.TrimSuffix(host, ":"+defaultPort)
	}
	return u.Scheme + "://" + host, nil
}

func isAzure(u *url.URL) bool {
	host := strings.ToLower(u.Hostname())
	return strings.HasSuffix(host, ".openai.azure.com") || strings.HasSuffix(host, ".cognitiveservices.azure.com") ||
		strings.HasSuffix(host, ".services.ai.azure.com") || strings.Contains(u.Path, "/openai/deployments/") || u.Query().Has("api-version")
}

// completionsURL takes a base URL or the whole one, as portals show either.
func (e Endpoint) completionsURL() (*url.URL, error) {
	const azureVersion = "2024-10-21" // the first stable one with JSON schemas
	u, err := url.Parse(e.BaseURL)
	if err != nil {
		return nil, errors.New("judge.base_url is not a URL") // the parser's error would quote it
	}
	path := strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions")
	if isAzure(u) && (path == "" || path == "/openai") {
		path = "/openai/deployments/" + e.Model
	}
	if query := u.Query(); strings.Contains(path, "/openai/deployments/") {
		query.Set("api-version", cmp.Or(query.Get("api-version"), azureVersion))
		u.RawQuery = query.Encode()
	}
	u.Path, u.RawPath = path+"/chat/completions", ""
	return u, nil
}

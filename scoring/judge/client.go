// Package judge has a language model read a redacted session and answer four
// questions about it. It bounds the transcript, calls any OpenAI-compatible
// endpoint, and checks the answer's quotes. For a live replay, the same client
// has the model continue a session.
//
// It doesn't ask for consent or keep a budget: its caller does, in a Gate.
package judge

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/verdict"
)

// A Client is safe for concurrent use. It remembers what its endpoint accepts.
type Client struct {
	endpoint Endpoint
	url      *url.URL
	redactor *redact.Redactor

	mu      sync.Mutex
	dialect dialect
}

// NewClient returns a client. The redactor cleans all that the endpoint says.
func NewClient(endpoint Endpoint, redactor *redact.Redactor) (*Client, error) {
	u, err := endpoint.completionsURL()
	if err != nil {
		return nil, err
	}
	return &Client{endpoint: endpoint, url: u, redactor: redactor}, nil
}

// Usage counts tokens.
type Usage struct {
	Input  int `json:"input"`
	Output int `json:"output"`
}

// A Gate is asked before each call, and its error ends the run with nothing
// sent. done is told what the call used, and how it failed if it did.
type Gate func(ctx context.Context, r *Request) (done func(Usage, *Failure), err error)

// An Outcome is what came of a run. It is filled in after an error too.
type Outcome struct {
	Verdict verdict.Verdict
	// Truncation is that of the last request sent.
	Truncation *Truncation
	Calls      int
	// Usage is estimated where the endpoint doesn't report it.
	Usage    Usage
	Duration time.Duration
}

// Judge asks for a verdict. It adapts the request to what the endpoint refuses,
// shrinks it if the context is too small, and asks once for the repair of an
// invalid answer. It never waits and retries. Its error is a *Failure, or the gate's.
func (c *Client) Judge(ctx context.Context, r *Request, gate Gate, outcome *Outcome) error {
	d := c.knownDialect()
	var repair []openai.ChatCompletionMessage
	stoppedAt := 0
	for {
		x := c.newExchange(d)
		var content string
		err := c.call(ctx, x, d.request(c.endpoint.Model, r, repair), r, gate, outcome, func(response openai.ChatCompletionResponse) (err error) {
			content, err = c.contentOf(response, x)
			return err
		})
		if err == nil {
			c.remember(d)
			if outcome.Verdict, err = r.readVerdict(content, c.clean); err == nil {
				return nil
			}
			if repair != nil {
				return failure(InvalidAnswer, "the model's answer was not valid, even after a repair was asked for: %v", err)
			}
			repair = c.repairRequest(content, err)
			continue
		}

		f, isFailure := errors.AsType[*Failure](err)
		retry := false
		switch {
		case !isFailure:
		case f.Reason == ContextTooLong:
			r = r.halved()
			retry = r != nil
		case f.stoppedAt > stoppedAt: // if a shorter prompt left no more room, the context isn't the cause
			r, stoppedAt = r.halved(), f.stoppedAt
			retry = r != nil
		case x.mayBeDialect(f):
			d, retry = d.without(string(x.received), x.status == http.StatusBadRequest || x.status == http.StatusUnprocessableEntity)
		}
		if !retry {
			return err
		}
	}
}

// Preview returns the body of the first request that Judge would send.
func (c *Client) Preview(ctx context.Context, r *Request) ([]byte, error) {
	d := c.knownDialect()
	x := c.newExchange(d)
	x.dryRun = true
	if _, err := c.library(x).CreateChatCompletion(ctx, d.request(c.endpoint.Model, r, nil)); !errors.Is(err, errNotSent) {
		return nil, err
	}
	return x.sent, nil
}

// call sends one request through the gate, and hands a completion to read.
func (c *Client) call(
	ctx context.Context, x *exchange, request openai.ChatCompletionRequest, r *Request, gate Gate, outcome *Outcome,
	read func(openai.ChatCompletionResponse) error,
) (err error) {
	done, err := gate(ctx, r)
	if err != nil {
		return err
	}
	var used Usage
	started := time.Now()
	outcome.Calls, outcome.Truncation = outcome.Calls+1, r.Truncation
	defer func() {
		f, _ := errors.AsType[*Failure](err)
		done(used, f)
		outcome.Usage = Usage{outcome.Usage.Input + used.Input, outcome.Usage.Output + used.Output}
		outcome.Duration += time.Since(started)
	}()

	limited, cancel := context.WithTimeout(ctx, c.endpoint.Timeout)
	defer cancel()
	response, err := c.library(x).CreateChatCompletion(limited, request)
	switch {
	case errors.Is(err, openai.ErrChatCompletionInvalidModel):
		return failure(BadRequest, "%s is not a chat model; check judge.model", c.endpoint.Model)
	case x.status == 0 || errors.Is(err, errTooLarge):
		f := c.transportFailure(ctx, err)
		if f.Reason == TimedOut || f.Reason == Interrupted { // the endpoint may charge for it all the same
			used.Input = r.Tokens
		}
		return f
	case x.status >= http.StatusMultipleChoices:
		return c.statusFailure(x)
	case err != nil:
		return failure(NoAnswer, "the response is not a chat completion; check that judge.base_url is the API's address")
	}

	if used = (Usage{max(response.Usage.PromptTokens, 0), max(response.Usage.CompletionTokens, 0)}); used == (Usage{}) {
		used = Usage{r.Tokens, writtenTokens(response)}
	}
	return read(response)
}

func (c *Client) contentOf(response openai.ChatCompletionResponse, x *exchange) (string, error) {
	choice, err := c.firstChoice(response, x)
	switch {
	case err != nil:
		return "", err
	case choice.Message.Refusal != "":
		return "", failure(Refused, "the model refused: %s", c.excerpt(choice.Message.Refusal))
	case choice.FinishReason == openai.FinishReasonContentFilter:
		return "", failure(Refused, "the endpoint's content filter refused the answer")
	case choice.FinishReason == openai.FinishReasonLength:
		return "", c.cutOff(response.Usage.CompletionTokens)
	}
	return textOf(choice.Message), nil
}

func (c *Client) repairRequest(content string, problem error) []openai.ChatCompletionMessage {
	const echoedRunes = 60
	echo := []rune(defuse(c.clean(content)))
	return []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleAssistant, Content: string(echo[:min(len(echo), echoedRunes)]) + "…"},
		{Role: openai.ChatMessageRoleUser, Content: repairMessage(problem.Error())},
	}
}

func (c *Client) newExchange(d dialect) *exchange {
	return &exchange{url: c.url, extraFields: d.extraFields(c.endpoint.AnswerTokens)}
}

func (c *Client) library(x *exchange) *openai.Client {
	config := openai.DefaultConfig(c.endpoint.APIKey)
	if isAzure(c.url) { // which takes the key in another header
		config = openai.DefaultAzureConfig(c.endpoint.APIKey, c.endpoint.BaseURL)
	}
	config.HTTPClient = x
	return openai.NewClientWithConfig(config)
}

func (c *Client) knownDialect() dialect {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.dialect
}

func (c *Client) remember(d dialect) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dialect = d
}

// clean redacts what the endpoint said. Servers echo a wrong key, and a key
// needn't look like one.
func (c *Client) clean(text string) string { return c.redactor.Text(c.withoutKey(text)) }

func (c *Client) withoutKey(text string) string {
	const minKeyBytes = 6 // local servers take any word as a key
	if key := c.endpoint.APIKey; len(key) >= minKeyBytes {
		text = strings.ReplaceAll(text, key, "[REDACTED:api-key:0]")
	}
	return text
}

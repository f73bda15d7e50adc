package judge

import (
	"context"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/sashabaranov/go-openai"

	"github.com/vitals/vitals/scoring/judge/internal/chat"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// Continue has the model take the agent's place, and returns its next reply to
// history: a message, calls, or both. They are redacted, and have no ids. The
// tools on offer are those that the recording calls.
//
// It adapts the request to what the endpoint refuses, but never shortens it.
// The gate's Request holds only sizes. Its error is a *Failure, or the gate's.
func (c *Client) Continue(ctx context.Context, history, recording *redact.Session, gate Gate) ([]session.Event, error) {
	tools := chat.ToolsOf(recording.Content().Events)
	d := c.knownDialect()
	d.format, d.noTemperature = len(formats)-1, true // an agent answers freely, at the endpoint's own temperature
	for {
		request := openai.ChatCompletionRequest{
			Model: c.endpoint.Model, Tools: tools.Definitions(), Messages: chat.Messages(history.Content().Events, tools, !d.noSystemRole),
		}
		size, err := sizeOf(request)
		if err != nil {
			return nil, err
		}
		x := c.newExchange(d)
		var reply []session.Event
		err = c.call(ctx, x, request, size, gate, &Outcome{}, func(response openai.ChatCompletionResponse) (err error) {
			reply, err = c.replyOf(response, x, tools)
			return err
		})
		f, isFailure := errors.AsType[*Failure](err)
		retry := false
		switch {
		case err == nil:
			c.remember(d)
			return reply, nil
		case !isFailure:
		case f.Reason == ContextTooLong:
			err = failure(ContextTooLong, "the model's context can't hold the conversation, of about %d tokens, and an answer of %d (%s)",
				size.Tokens, c.endpoint.AnswerTokens, c.excerpt(x.complaint()))
		case x.mayBeDialect(f):
			d, retry = d.without(string(x.received), false)
		}
		if !retry {
			return nil, err
		}
	}
}

func sizeOf(request openai.ChatCompletionRequest) (*Request, error) {
	body, err := json.Marshal([]any{request.Messages, request.Tools}, lenient)
	text := string(body)
	return &Request{Tokens: estimateTokens(text), Bytes: len(text), Redactions: redact.Count(text)}, err
}

// replyOf takes a refusal as the answer, since that is what an agent would show.
func (c *Client) replyOf(response openai.ChatCompletionResponse, x *exchange, tools *chat.Tools) ([]session.Event, error) {
	choice, err := c.firstChoice(response, x)
	if err != nil {
		return nil, err
	}
	if choice.FinishReason == openai.FinishReasonLength { // the limit is ours, so this is no fault of the model's to score
		return nil, c.cutOff(response.Usage.CompletionTokens)
	}
	var reply []session.Event
	calls := choice.Message.ToolCalls
	if text := textOf(choice.Message) + choice.Message.Refusal; strings.TrimSpace(text) != "" || len(calls) == 0 {
		reply = append(reply, session.Event{Kind: session.Assistant, Text: c.withoutKey(text)})
	}
	for _, call := range calls {
		reply = append(reply, tools.Call(c.withoutKey(call.Function.Name), c.withoutKey(call.Function.Arguments)))
	}
	redacted, err := c.redactor.Session(&session.Session{Events: reply})
	if err != nil {
		return nil, err
	}
	return redacted.Content().Events, nil
}

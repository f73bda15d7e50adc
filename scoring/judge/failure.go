package judge

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// A Reason says why a run gave no verdict.
type Reason string

// The reasons.
const (
	Unreachable    Reason = "unreachable"
	TimedOut       Reason = "timeout"
	Unauthorized   Reason = "unauthorized"
	RateLimited    Reason = "rate_limited"
	ServerError    Reason = "server_error"
	BadRequest     Reason = "bad_request"
	Redirected     Reason = "redirect"
	ContextTooLong Reason = "context_too_long"
	NoAnswer       Reason = "no_answer"
	Refused        Reason = "refusal"
	CutOff         Reason = "cut_off"
	InvalidAnswer  Reason = "invalid_answer"
	Interrupted    Reason = "interrupted"
)

// A Failure is a call that gave no valid answer.
type Failure struct {
	Reason Reason
	// Cause is in plain words, and has been redacted.
	Cause string
	// RetryAfter is how long the endpoint asked to be left alone, or 0.
	RetryAfter time.Duration
	// Unsent is set where no connection was made, so nothing left the machine.
	Unsent bool

	// stoppedAt is the length in tokens of an answer cut off short of its limit, or 0.
	stoppedAt int
}

func (f *Failure) Error() string { return f.Cause }

// IsPassing reports whether the same request may well work later. A timeout
// isn't passing: the call may have been paid for, and would take as long again.
func (f *Failure) IsPassing() bool {
	return f.Reason == Unreachable || f.Reason == RateLimited || f.Reason == ServerError || f.Reason == Interrupted
}

func failure(reason Reason, format string, args ...any) *Failure {
	return &Failure{Reason: reason, Cause: fmt.Sprintf(format, args...)}
}

func (c *Client) transportFailure(ctx context.Context, err error) (f *Failure) {
	host := c.url.Host
	_, isDNS := errors.AsType[*net.DNSError](err)
	_, isTLS := errors.AsType[*tls.CertificateVerificationError](err)
	op, isOp := errors.AsType[*net.OpError](err)
	defer func() { f.Unsent = isDNS || isTLS || isOp && (op.Op == "dial" || op.Op == "proxyconnect") }()
	switch {
	case ctx.Err() != nil:
		return failure(Interrupted, "vitals stopped before the judge had answered")
	case errors.Is(err, errRedirect):
		return failure(Redirected, "%s answered with a redirect, which vitals never follows; set judge.base_url to the final address", host)
	case errors.Is(err, errTooLarge):
		return failure(InvalidAnswer, "the response is larger than the limit of %d MiB", maxResponseBytes>>20)
	case isDNS:
		return failure(Unreachable, "the host %s was not found; check judge.base_url", c.url.Hostname())
	case errors.Is(err, context.DeadlineExceeded):
		return failure(TimedOut, "the call timed out: no answer within %s; raise judge.timeout for a slow model", c.endpoint.Timeout)
	case errors.Is(err, syscall.ECONNREFUSED):
		return failure(Unreachable, "%s refused the connection; check that the server runs", host)
	case isTLS:
		return failure(BadRequest, "the certificate of %s can't be trusted", host)
	}
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		err = urlErr.Err // the URL's query can hold a key
	}
	return failure(Unreachable, "the connection to %s failed: %s", host, c.excerpt(err.Error()))
}

var contextComplaints = []string{
	"context_length", "context length", "context size", "context window", "maximum context", "too many tokens", "prompt is too long",
	"input is too long", "input too long", "reduce the length", "exceeds the maximum number of tokens", "max_model_len", "maximum model length",
}

func (c *Client) statusFailure(x *exchange) *Failure {
	status := strings.TrimSpace(fmt.Sprint("HTTP ", x.status, " ", http.StatusText(x.status)))
	if said := c.excerpt(x.complaint()); said != "" {
		status += ": " + said
	}
	body := strings.ToLower(string(x.received))

	var f *Failure
	switch code := x.status; {
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		f = failure(Unauthorized, "the endpoint refused the API key (%s); check judge.api_key", status)
	case code == http.StatusPaymentRequired || strings.Contains(body, "insufficient_quota"):
		f = failure(Unauthorized, "the account has no credit left (%s)", status)
	case code == http.StatusTooManyRequests:
		f = failure(RateLimited, "the endpoint's rate limit was reached (%s)", status)
	case code == http.StatusRequestEntityTooLarge || containsAny(body, contextComplaints...):
		f = failure(ContextTooLong, "the model's context can't hold even the shortest transcript and an answer of %d tokens (%s); "+
			"lower judge.answer_tokens, or raise the server's context size", c.endpoint.AnswerTokens, status)
	case code >= 500 || code == http.StatusRequestTimeout:
		f = failure(ServerError, "the endpoint failed (%s)", status)
	case code == http.StatusNotFound:
		f = failure(BadRequest, "the endpoint knows no such model or path (%s); check judge.model, and that judge.base_url ends in /v1", status)
	case code >= 300 && code < 400:
		f = c.transportFailure(context.Background(), errRedirect)
	default:
		f = failure(BadRequest, "the endpoint refused the request (%s)", status)
	}
	f.RetryAfter = retryAfter(x.header, time.Now())
	return f
}

// cutOff tells the answer's own limit from a context that filled up while the
// model wrote. llama.cpp reports both as "length".
func (c *Client) cutOff(written int) *Failure {
	limit := c.endpoint.AnswerTokens
	if written <= 0 || written >= limit-limit/10 { // servers count a little differently
		return failure(CutOff, "the answer was cut off by the length limit of %d tokens; raise judge.answer_tokens", limit)
	}
	f := failure(CutOff, "the answer was cut off well short of its limit of %d tokens; raise the server's context size or its own limit on answers", limit)
	f.stoppedAt = written
	return f
}

// retryAfter takes seconds or a date, and believes neither beyond a day.
func retryAfter(header http.Header, now time.Time) time.Duration {
	const most = 24 * time.Hour
	value := strings.TrimSpace(header.Get("Retry-After"))
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, most.Seconds()) * float64(time.Second))
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(0, min(at.Sub(now), most))
	}
	return 0
}

// excerpt redacts a server's text, and only then cuts it.
func (c *Client) excerpt(text string) string {
	const maxBytes = 200
	text = strings.Join(strings.Fields(c.clean(text)), " ")
	if len(text) > maxBytes {
		text = text[:boundary(text, maxBytes)] + "…"
	}
	return text
}

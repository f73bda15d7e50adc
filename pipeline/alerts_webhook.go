package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/internal/store"
)

const webhookTimeout = 10 * time.Second

var webhookClient = &http.Client{
	Timeout: webhookTimeout,
	// Consent is for one host.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// SendTestAlert posts an alert at once, the way that workers do. It stores nothing.
func SendTestAlert(ctx context.Context, settings *config.Settings) (store.Alert, error) {
	alert := store.Alert{ID: store.NewAlertID(), Kind: testAlert, RaisedAt: time.Now().UTC().Truncate(time.Millisecond), Notice: store.Notice{
		Title: "A test alert", Text: "Alerts from vitals arrive here. Nothing is wrong.", Command: "vitals alerts",
	}}
	return alert, postAlert(ctx, settings, alert)
}

// postAlert is the gate of alerts.webhook. Whoever has the URL can post to it, so
// its errors name only the host, and quote no answer, which could echo the rest.
func postAlert(ctx context.Context, settings *config.Settings, alert store.Alert) error {
	need := settings.Need(consent.AlertsWebhook)
	if need.Destination == "" {
		return errors.New("no webhook is set; set VITALS_ALERTS_URL, on every worker")
	}
	if err := consent.Check(settings.Root, need); err != nil {
		return err
	}
	body, err := alertBody(alert, settings.Alerts.Format, need.Destination)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, settings.Alerts.URL, bytes.NewReader(body))
	if err != nil {
		return errors.New("alerts.url is not a URL")
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"vitals"}, "Idempotency-Key": {alert.ID}}
	request.Close = true // alerts are rare, and an idle connection would only go stale
	response, err := webhookClient.Do(request)
	if err != nil {
		return fmt.Errorf("can't post to %s: %s", need.Destination, withoutURL(err))
	}
	defer response.Body.Close()

	answered := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", need.Destination, response.StatusCode, http.StatusText(response.StatusCode)))
	switch status := response.StatusCode; {
	case status/100 == 2:
		return nil
	case status/100 == 3:
		return fmt.Errorf("%s, a redirect, which vitals never follows; set alerts.url to the final address", answered)
	case status/100 == 4 && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests:
		return fmt.Errorf("%s; check alerts.url and alerts.format", answered)
	}
	return errors.New(answered)
}

// withoutURL says why a post failed. Go's errors quote the URL, and so can a
// malformed answer that they quote.
func withoutURL(err error) string {
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return fmt.Sprint("no answer within ", webhookTimeout)
	}
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	text, _, _ := strings.Cut(err.Error(), `"`)
	return strings.TrimSpace(text)
}

var slackText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// alertBody gives Slack only "text", which its imitators take too.
func alertBody(alert store.Alert, format, destination string) ([]byte, error) {
	isSlack := destination == "https://hooks.slack.com" || destination == "https://hooks.slack-gov.com"
	if format == "slack" || format == "auto" && isSlack {
		return json.Marshal(map[string]string{"text": slackText.Replace(fmt.Sprintf("*vitals: %s*\n%s\n`%s`", alert.Title, alert.Text, alert.Command))})
	}
	return json.Marshal(alert, json.Deterministic(true))
}

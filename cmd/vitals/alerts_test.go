package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv/script"
)

const webhookSecret = "/T0-hush-hush?key=hush"

// newWebhook returns a URL, and the bodies that are posted to it.
func newWebhook(t *testing.T, answer http.HandlerFunc) (string, chan string) {
	bodies := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		bodies <- string(body)
		answer(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL + webhookSecret, bodies
}

func takeAlert(http.ResponseWriter, *http.Request) {}

func TestATestAlertNeedsAWebhookAndConsentForItsHost(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.try("alerts", "test").exits(exitUsage).warns("VITALS_ALERTS_URL")
	url, bodies := newWebhook(t, takeAlert)
	u = u.with("VITALS_ALERTS_URL=" + url)
	u.try("alerts", "test").exits(exitFailed).warns("vitals consent grant alerts.webhook").omits("hush")
	u.run("consent", "grant", "alerts.webhook", "--yes").omits("hush")
	equal(t, len(bodies), 0)

	equal(t, u.run("alerts", "test", "--json").stdout, <-bodies+"\n")
	u.with("VITALS_ALERTS_FORMAT=slack").run("alerts", "test").prints("took the test alert").omits("hush")
	if body := <-bodies; !strings.HasPrefix(body, `{"text":"*vitals: A test alert*`) {
		t.Errorf("want Slack's shape, got %s", body)
	}
	u.run("config").omits("hush")

	other, unsent := newWebhook(t, takeAlert)
	u.with("VITALS_ALERTS_URL="+other).try("alerts", "test").exits(exitFailed).warns("the destination is now")
	equal(t, len(unsent), 0)
}

func TestAFailedPostSaysWhyAndKeepsTheURLSecret(t *testing.T) {
	t.Parallel()
	elsewhere, redirected := newWebhook(t, takeAlert)
	for want, answer := range map[string]http.HandlerFunc{
		"never follows": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		},
		"404 Not Found": func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.RequestURI, http.StatusNotFound) },
		"malformed HTTP": func(w http.ResponseWriter, r *http.Request) {
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				_, _ = io.WriteString(conn, r.RequestURI+"\r\n\r\n")
				_ = conn.Close()
			}
		},
	} {
		url, _ := newWebhook(t, answer)
		u := newUser(t).with("VITALS_ALERTS_URL=" + url)
		u.run("consent", "grant", "alerts.webhook", "--yes")
		u.try("alerts", "test").exits(exitFailed).warns(want).omits("hush")
	}
	equal(t, len(redirected), 0)
}

func TestAWorkerAlertsAndForgets(t *testing.T) {
	t.Parallel()
	url, bodies := newWebhook(t, takeAlert)
	u := newUser(t).with("VITALS_ALERTS_URL="+url, "VITALS_RETENTION_DAYS=1")
	u.writeLogs(script.Healthy("long-ago"))
	u.scan("logs")
	u.run("alerts").warns("no alert has been raised", "no consent")
	u.run("consent", "grant", "alerts.webhook", "--yes")
	u.db.Exec(t, `UPDATE sessions SET active_at = 0`)
	u.db.Exec(t, `INSERT INTO judge_streak VALUES (1, 7, 0, $1, 'unauthorized')`, time.Now().UnixMilli())

	u.workUntil("the alert and the forgetting", func() bool {
		return len(u.db.Rows(t, `SELECT key FROM sessions`)) == 0 && len(u.db.Rows(t, `SELECT id FROM alerts WHERE delivery = 'delivered'`)) > 0
	})
	equal(t, len(bodies), 1)
	u.run("alerts").prints("The judge keeps failing: unauthorized", "Delivered.").fits(80)
	equal(t, decode[store.AlertRecord](u.run("alerts", "--json")).Figures["failures"], 7.0)
}

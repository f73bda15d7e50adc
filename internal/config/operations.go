package config

import (
	"errors"
	"time"
)

type operationSettings struct {
	Alerts struct {
		URL, Format string
		// A regression is a mean score in the last Window that is lower by more than Drop.
		Window time.Duration
		Drop   float64
	}
	Retention struct {
		Days int // 0 keeps sessions for ever
	}
}

func (s *Settings) operationTable() []*setting {
	alerts := &s.Alerts
	alerts.Format, alerts.Window, alerts.Drop = "auto", 24*time.Hour, 2
	return []*setting{
		{key: "alerts.url", value: text(&alerts.URL, checkURL), hide: hideAll,
			about: "Webhook that alerts are posted to"},
		{key: "alerts.format", value: choice(&alerts.Format, "auto", "json", "slack"),
			about: "json or slack; auto takes slack for Slack's own webhooks"},
		{key: "alerts.window", value: alertWindow(&alerts.Window),
			about: "The recent time whose scores are set against the seven such times before"},
		{key: "alerts.drop", value: number(&alerts.Drop, 0, 100),
			about: "Points by which the mean score must have fallen for an alert"},
		{key: "retention.days", value: number(&s.Retention.Days, 0, 36500),
			about: "Forget a session so many days after its last activity; 0 keeps it"},
	}
}

func alertWindow(field *time.Duration) value {
	window := duration(field)
	return value{show: window.show, set: func(raw any) error {
		err := window.set(raw)
		if err == nil && (*field < time.Hour || *field > 7*24*time.Hour) {
			return errors.New(`must be from "1h" to "7d"`)
		}
		return err
	}}
}

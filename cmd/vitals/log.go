package main

import (
	"fmt"
	"log/slog"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/scoring/redact"
)

// logger is for the commands that stay up.
func (a *app) logger() *slog.Logger { return a.loggerFrom(slog.LevelDebug) }

// queueLogger leaves out River's account of its routine.
func (a *app) queueLogger() *slog.Logger { return a.loggerFrom(slog.LevelWarn) }

// loggerFrom redacts what it logs, since an error can quote a path or a URL.
func (a *app) loggerFrom(least slog.Level) *slog.Logger {
	var level slog.Level
	_ = level.UnmarshalText([]byte(a.settings.Log.Level)) // these two were checked with the settings
	redactor, _ := redact.New(a.settings.Redact)
	options := &slog.HandlerOptions{Level: max(level, least), ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		if kind := attr.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
			return slog.String(attr.Key, redactor.Text(terminal.Clean(fmt.Sprint(attr.Value))))
		}
		return attr
	}}
	if a.settings.Log.Format == "json" {
		return slog.New(slog.NewJSONHandler(a.stderr, options))
	}
	return slog.New(slog.NewTextHandler(a.stderr, options))
}

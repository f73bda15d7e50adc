// Package sweagent reads the trajectories of SWE-agent and of mini-swe-agent.
package sweagent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

const (
	name     = "swe-agent"
	miniName = "mini-swe-agent"
)

// Format is the entry for the registry of formats.
var Format = logfile.Format{Name: name, Recognise: recognise, Read: read}

func recognise(r logfile.Shape) bool {
	if r.Has("messages") {
		return strings.HasPrefix(r.Field("trajectory_format").Text(), miniName) || r.Field("info").Has("exit_status", "model_stats")
	}
	isStep := func(s logfile.Shape) bool { return s.Has("thought", "action") }
	// A file that is cut off has only its steps, and a demonstration only its history.
	return r.Has("trajectory", "history", "info") || r.Has("environment") && isStep(r.Field("trajectory").First()) ||
		slices.ContainsFunc(r.Field("history").Leading(), func(s logfile.Shape) bool { return s.Has("role") && isStep(s) })
}

// A document is one run. SWE-agent tells it twice, as steps and as a history;
// mini-swe-agent has only messages.
type document struct {
	Steps    logfile.List[step]        `json:"trajectory"`
	History  logfile.List[message]     `json:"history"`
	Config   embedded[config]          `json:"replay_config"`
	Messages logfile.List[miniMessage] `json:"messages"`
	Instance logfile.Text              `json:"instance_id"`
	Info     struct {
		ExitStatus string `json:"exit_status"`
		Stats      struct {
			CostUSD  *float64 `json:"instance_cost"`
			Sent     int64    `json:"tokens_sent"`
			Received int64    `json:"tokens_received"`
		} `json:"model_stats"`
		Config struct {
			Model struct {
				Name string `json:"model_name"`
			} `json:"model"`
		} `json:"config"`
	} `json:"info"`
}

type message struct {
	Role      string         `json:"role"`
	Content   chat.Content   `json:"content"`
	IsDemo    bool           `json:"is_demo"`
	Thought   string         `json:"thought"`
	Action    string         `json:"action"`
	ToolCalls chat.ToolCalls `json:"tool_calls"`
}

type config struct {
	Agent struct {
		Model struct {
			Name string `json:"name"`
		} `json:"model"`
	} `json:"agent"`
	Problem struct {
		ID logfile.Text `json:"id"`
	} `json:"problem_statement"`
}

// embedded is an object in some versions, and JSON in a string in others.
type embedded[T any] struct{ value T }

func (e *embedded[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	if value.Kind() == '"' {
		value = []byte(logfile.Unquote(value))
	}
	_ = logfile.Unmarshal(value, &e.value) // it can be any text
	return err
}

func read(log *logfile.Log) error {
	for doc := range logfile.Rows[document](log) {
		b := timeline.New(name)
		if len(doc.Steps)+len(doc.History) > 0 {
			doc.addRun(b)
		} else {
			b.Agent = miniName
			doc.addMiniRun(b, log.Unknown)
		}
		if len(b.Events) == 0 {
			continue
		}
		addEnding(b, doc.Info.ExitStatus)
		stats, config := doc.Info.Stats, doc.Config.value
		b.Title, b.Model = string(cmp.Or(doc.Instance, config.Problem.ID)), cmp.Or(config.Agent.Model.Name, doc.Info.Config.Model.Name)
		b.Tokens, b.CostUSD = cmp.Or(b.Tokens, session.Tokens{Input: stats.Sent, Output: stats.Received}), stats.CostUSD
		if err := log.Emit(b.Finish()); err != nil {
			return err
		}
	}
	return nil
}

// addEnding says why the harness stopped a run. It still submits what there is
// then, with a status such as "submitted (exit_cost)".
func addEnding(b *timeline.Builder, status string) {
	reason := strings.Trim(strings.TrimPrefix(status, "submitted"), " ()")
	ending := session.Event{Kind: session.Injected, Text: "The harness ended the run: " + reason}
	switch reason {
	case "", "Submitted":
		return
	case "exit_cost":
		ending.Text = "Cost limit reached: " + reason
	case "exit_context", "ContextWindowExceededError":
		ending.Text = "Context limit reached: " + reason
	case "LimitsExceeded":
		ending.Text = "Step or cost limit reached: " + reason
	case "exit_total_execution_time", "TimeExceeded":
		ending.Text = "Stopped due to the time limit: " + reason
	case "exit_api", "RetryError", "RateLimitError", "APIError", "APIConnectionError", "AuthenticationError", "BadRequestError",
		"InternalServerError", "ServiceUnavailableError":
		ending.Kind, ending.Text = session.ProviderError, "The model's API failed: "+reason
	}
	b.Add(ending)
}

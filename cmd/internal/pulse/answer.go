package pulse

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals"
)

// Pi's extension gives up on more than 2 MB of output.
const (
	maxListed    = 200
	maxLineRunes = 200
)

// An Answer is what "pulse analyze" prints. Pulse sorts its keys, so the fields
// of these types are in that order.
type Answer struct {
	Attribution   attribution  `json:"attribution"`
	LeafID        string       `json:"branch_leaf_id"`
	Coaching      []string     `json:"coaching"`
	Error         *string      `json:"error"`
	MessageCount  int          `json:"message_count"`
	Metrics       metrics      `json:"metrics"`
	Model         string       `json:"model"`
	Provider      string       `json:"provider"`
	RuntimeLogs   []runtimeLog `json:"runtime_logs"`
	SchemaVersion int          `json:"schema_version"`
	Score         int          `json:"score"`
	SessionID     string       `json:"session_id"`
	Signals       []signal     `json:"signals"`
	Status        string       `json:"status"`
	TaskType      string       `json:"task_type"`
	UserTurnCount int          `json:"user_turn_count"`
}

// An attribution has the shares of the penalty, which add up to 100 or are all 0.
type attribution struct {
	Agent float `json:"agent"`
	Other float `json:"other"`
	User  float `json:"user"`
}

type signal struct {
	Evidence []string `json:"evidence"`
	ID       string   `json:"id"`
	Label    string   `json:"label"`
	Name     string   `json:"name"`
	Penalty  float64  `json:"penalty"`
	Severity string   `json:"severity"`
	Target   string   `json:"target"`
}

// A runtimeLog is a failed tool call.
type runtimeLog struct {
	Error    string `json:"error"`
	Module   string `json:"module"`
	Severity string `json:"severity"`
}

// A float always has a decimal point, by which Python tells it from an integer.
type float float64

func (f float) MarshalJSON() ([]byte, error) {
	digits := strings.TrimSuffix(strconv.FormatFloat(float64(f), 'f', 2, 64), "0")
	return []byte(digits), nil
}

// Analyze redacts and scores the branch.
func (r *Request) Analyze(ctx context.Context, redactor *redact.Redactor, weights scoring.Weights) (*Answer, error) {
	raw, err := r.session(ctx)
	if err != nil {
		return nil, err
	}
	redacted, err := redactor.Session(raw)
	if err != nil {
		return nil, err
	}
	s, result := redacted.Content(), scoring.Score(redacted, weights, nil)

	a := &Answer{
		SchemaVersion: schemaVersion, Status: "ok",
		SessionID: s.ID, Model: s.Model, LeafID: redactor.Text(r.leafID), Provider: redactor.Text(r.provider),
		Attribution: attributionOf(result.Findings), RuntimeLogs: runtimeLogsOf(s), Metrics: r.metrics(s),
	}
	a.MessageCount, a.UserTurnCount, a.TaskType = a.Metrics.TotalTurns, a.Metrics.UserTurns, a.Metrics.TaskType
	if result.Score == nil {
		a.Status, a.Score, a.Metrics.AgentTurns = "insufficient_data", 100, nil
	} else {
		a.Score = int(math.Round(*result.Score))
	}
	for _, finding := range result.Findings[:min(len(result.Findings), maxListed)] {
		a.Signals, a.Coaching = append(a.Signals, signalOf(finding)), append(a.Coaching, finding.Summary)
	}
	return a, nil
}

func signalOf(f scoring.Finding) signal {
	s := signal{ID: f.Signal, Name: f.Signal, Label: f.Summary, Penalty: f.Points, Severity: "warning", Target: string(f.Blame)}
	if f.Weak || f.Points == 0 {
		s.Severity = "info"
	}
	if f.Blame == signals.Environment {
		s.Target = "system"
	}
	for _, evidence := range f.Evidence[:min(len(f.Evidence), 2)] {
		s.Evidence = append(s.Evidence, evidence.Quote)
	}
	return s
}

// attributionOf rounds the running sum, so that the shares add up exactly.
func attributionOf(findings []scoring.Finding) attribution {
	points, total := map[signals.Blame]float64{}, 0.0
	for _, f := range findings {
		points[f.Blame], total = points[f.Blame]+f.Points, total+f.Points
	}
	if total == 0 {
		return attribution{}
	}
	share := func(points float64) float { return float(math.Round(1e4*points/total) / 100) }
	user, both := share(points[signals.User]), share(points[signals.User]+points[signals.Agent])
	return attribution{User: user, Agent: both - user, Other: 100 - both}
}

func runtimeLogsOf(s *session.Session) []runtimeLog {
	var logs []runtimeLog
	tools := map[string]string{}
	for i := range s.Events {
		if e := &s.Events[i]; e.Kind == session.ToolCall {
			tools[e.CallID] = e.Tool
		} else if e.Outcome == session.Failed {
			logs = append(logs, runtimeLog{Module: firstLine(cmp.Or(tools[e.CallID], "unknown")), Error: firstLine(e.Text), Severity: "info"})
		}
	}
	return logs[max(len(logs)-maxListed, 0):]
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	runes := []rune(line[:min(len(line), 4*maxLineRunes)])
	return strings.TrimSpace(string(runes[:min(len(runes), maxLineRunes)]))
}

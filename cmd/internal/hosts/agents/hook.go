package agents

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/hosts/nudge"
)

// An event is what the agent writes to a hook.
type event struct {
	Name      string `json:"hook_event_name"`
	SessionID string `json:"session_id"`
	// Log is empty for a session that keeps none.
	Log    string `json:"transcript_path"`
	Dir    string `json:"cwd"`
	Prompt string `json:"prompt"`
	// SubagentID is set inside a subagent, where SessionID is the parent's.
	SubagentID  string `json:"agent_id"`
	SubagentLog string `json:"agent_transcript_path"`
}

// A reply is what the agent reads from a hook.
type reply struct {
	Decision string `json:"decision,omitzero"`
	Reason   string `json:"reason,omitzero"`
	Specific struct {
		Event      string `json:"hookEventName"`
		Context    string `json:"additionalContext,omitzero"`
		HidePrompt bool   `json:"suppressOriginalPrompt,omitzero"`
	} `json:"hookSpecificOutput,omitzero"`
}

func (r reply) send(call hosts.Call) error {
	return json.MarshalWrite(call.Stdout, r, jsontext.AllowInvalidUTF8(true))
}

func (a *agent) hook(ctx context.Context, call hosts.Call) error {
	var e event
	if err := call.ReadPayload(ctx, &e); err != nil {
		return err
	}
	if slices.Contains(call.Args, statusLineFlag) {
		return a.statusLine(ctx, call, e.SessionID)
	}
	if len(call.Args) > 0 { // no reason to lose the turn
		call.Log(a.name, fmt.Errorf("the hook ignored the arguments %q", call.Args))
	}
	switch e.Name {
	case promptSubmit:
		if word, asked := questionIn(e.Prompt); asked && e.SubagentID == "" {
			return a.answer(ctx, call, e, word)
		}
		return a.advise(call, e)
	case toolUse, toolUseFailure:
		// Only a nudge needs a score in the middle of a turn.
		if settings, err := call.Settings(); err != nil || !nudge.Allowed(settings) || e.SubagentID != "" {
			return nil // the turn's end reports wrong settings, once
		}
		return errors.Join(a.advise(call, e), a.handOff(call, e))
	}
	return a.handOff(call, e)
}

func (a *agent) handOff(call hosts.Call, e event) error {
	logs, err := e.logs(call.Env)
	if err != nil || len(logs) == 0 {
		return err
	}
	requests := make([]hosts.Request, len(logs))
	for i, log := range logs {
		requests[i] = hosts.Request{Host: a.name, Log: log}
	}
	if e.SubagentID == "" {
		requests[0].Session, requests[0].Ended = e.SessionID, e.Name == sessionEnd
	}
	return call.HandOff(requests...)
}

// logs returns the session's log, and then those of its subagents.
func (e event) logs(env hosts.Env) (logs []string, err error) {
	for _, log := range []string{e.Log, e.SubagentLog} {
		if log == "" {
			continue
		}
		if rest, ok := strings.CutPrefix(log, "~/"); ok {
			log = filepath.Join(env.Home(), rest)
		} else if !filepath.IsAbs(log) {
			log = filepath.Join(e.Dir, log)
		}
		if log, err = filepath.Abs(log); err != nil {
			return nil, err
		}
		// A folder would be read whole, and a pipe for ever.
		if info, err := os.Stat(log); err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("the transcript %s is not a file", log)
		}
		logs = append(logs, log)
		if subagents := filepath.Join(strings.TrimSuffix(log, ".jsonl"), "subagents"); isFolder(subagents) {
			logs = append(logs, subagents)
		}
	}
	return logs, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// advise passes on the nudge that an earlier event has had prepared.
func (a *agent) advise(call hosts.Call, e event) error {
	settings, err := call.Settings()
	if err != nil || e.SubagentID != "" {
		return nil // the turn's end reports wrong settings, once
	}
	var r reply
	if r.Specific.Context, err = nudge.Take(settings, a.name, e.SessionID); r.Specific.Context == "" {
		return err
	}
	r.Specific.Event = e.Name
	return r.send(call)
}

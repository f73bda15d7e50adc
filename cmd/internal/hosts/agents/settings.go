package agents

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/hosts/agents/internal/jsonedit"
)

// The events.
const (
	promptSubmit   = "UserPromptSubmit"
	toolUse        = "PostToolUse"
	toolUseFailure = "PostToolUseFailure"
	subagentStop   = "SubagentStop"
	stop           = "Stop"
	sessionEnd     = "SessionEnd"
)

// In seconds. Only a person who has asked vitals waits for a score.
const (
	eventTimeout  = 3 // the most that Codex allows at a session's end
	promptTimeout = 30
	// The score comes a moment after the turn's end, when nothing else redraws the line.
	statusRefresh = 10
)

const statusLineFlag = "--status-line"

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitzero"`
	Refresh int    `json:"refreshInterval,omitzero"`
}

func isBlank(text []byte) bool {
	return len(bytes.TrimSpace(bytes.TrimPrefix(text, []byte(jsonedit.BOM)))) == 0
}

func (a *agent) parse(text []byte) (*jsonedit.Node, error) {
	settings, err := jsonedit.Parse(text)
	if err == nil && settings.Kind != '{' {
		err = errors.New("this is not a JSON object")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; %s can't read it either, so correct it first", err, a.title)
	}
	return settings, nil
}

// ownHandler returns the first hook of vitals for an event, or nil.
func (a *agent) ownHandler(settings *jsonedit.Node, event string) *jsonedit.Node {
	groups := settings.Get("hooks").Get(event)
	if groups == nil {
		return nil
	}
	for _, group := range groups.Items {
		if handlers := group.Get("hooks"); handlers != nil {
			for _, handler := range handlers.Items {
				if a.isOwn(handler.Get("command").Text()) {
					return handler
				}
			}
		}
	}
	return nil
}

func (a *agent) addHooks(text []byte, command string) (_ []byte, err error) {
	if isBlank(text) {
		text = []byte("{}\n")
	}
	for _, event := range a.events {
		if text, err = a.addHook(text, event, command); err != nil {
			return nil, err
		}
	}
	return text, nil
}

// addHook puts a new hook last and mends an old one in place, because Codex
// trusts the person's own hooks by their position.
func (a *agent) addHook(text []byte, event, command string) ([]byte, error) {
	settings, err := a.parse(text)
	if err != nil {
		return nil, err
	}
	timeout := eventTimeout
	if event == promptSubmit {
		timeout = promptTimeout
	}
	group := map[string]any{"hooks": []handler{{Type: "command", Command: command, Timeout: timeout}}}

	hooks := settings.Get("hooks")
	switch old, groups := a.ownHandler(settings, event).Get("command"), hooks.Get(event); {
	case old.Text() == command:
		return text, nil
	case old != nil:
		return old.SetText(command)
	case hooks == nil:
		return settings.Append("hooks", map[string]any{event: []any{group}})
	case hooks.Kind != '{':
		return nil, errors.New(`"hooks" is not an object; correct it first`)
	case groups == nil:
		return hooks.Append(event, []any{group})
	case groups.Kind != '[':
		return nil, fmt.Errorf(`%q in "hooks" is not a list; correct it first`, event)
	default:
		return groups.Append("", group)
	}
}

func (a *agent) addStatusLine(text []byte, plan *hosts.Plan, wanted bool) ([]byte, error) {
	settings, err := a.parse(text)
	if err != nil {
		return nil, err
	}
	command := a.command(plan.Env, statusLineFlag)
	switch line := settings.Get("statusLine"); {
	case line.Get("command").Text() == command:
	case a.isOwn(line.Get("command").Text(), statusLineFlag):
		return line.Get("command").SetText(command)
	case line == nil && wanted:
		return settings.Append("statusLine", handler{Type: "command", Command: command, Refresh: statusRefresh})
	case line == nil:
		plan.Note("For the score in the status line too, run \"vitals install %s %s\".", a.name, statusLineFlag)
	case wanted:
		plan.Note("Your own status line stays. To show the score in it, pipe its input to: %s", plan.HookCommand(a.name, statusLineFlag))
	}
	return text, nil
}

// removeOwn takes out what install added, with the lists that held nothing else.
func (a *agent) removeOwn(text []byte) ([]byte, error) {
	for !isBlank(text) {
		settings, err := a.parse(text)
		if err != nil {
			return nil, err
		}
		own := a.firstOwn(settings)
		if own == nil {
			break
		}
		for own.Parent() != settings && len(own.Parent().Items) == 1 {
			own = own.Parent()
		}
		text = own.Remove()
	}
	return text, nil
}

func (a *agent) firstOwn(settings *jsonedit.Node) *jsonedit.Node {
	for _, event := range a.events {
		if handler := a.ownHandler(settings, event); handler != nil {
			if handlers := handler.Parent(); len(handlers.Items) == 1 {
				return handlers.Parent() // the group, with any matcher
			}
			return handler
		}
	}
	if line := settings.Get("statusLine"); a.isOwn(line.Get("command").Text(), statusLineFlag) {
		return line
	}
	return nil
}

package formats_test

import (
	"path/filepath"
	"testing"

	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/pipeline/internal/discover"
)

func TestPlacesHoldTheLogsAndNotWhatLiesBesideThem(t *testing.T) {
	home := emptyHome(t)
	for _, variable := range []string{
		"PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR", "OPENCLAW_HOME", "OPENCLAW_STATE_DIR",
		"GEMINI_CLI_HOME", "XDG_DATA_HOME", "OPENCODE_DB", "COPILOT_HOME",
	} {
		t.Setenv(variable, "")
	}
	const id = "0b9d2c1e-5a53-4f0e-9d7a-3c2f6e8b1a44"
	isLog := map[string]bool{
		".pi/agent/sessions/--shop--/2026_" + id + ".jsonl":      true,
		".pi/agent/auth.json":                                    false,
		".openclaw/agents/main/agent/openclaw-agent.sqlite":      true,
		".openclaw/agents/work/sessions/a.jsonl.reset.2026":      true,
		".openclaw/agents/work/sessions/sessions.json":           false,
		".openclaw/agents/work/agent/auth-profiles.json":         false,
		".gemini/tmp/shop/chats/session-1.json":                  true,
		".gemini/tmp/shop/chats/parent/" + id + ".jsonl":         true,
		".gemini/tmp/shop/logs.json":                             false,
		".gemini/oauth_creds.json":                               false,
		".local/share/opencode/opencode.db":                      true,
		".local/share/opencode/storage/session/p/ses_1.json":     true,
		".local/share/opencode/storage/session_share/ses_1.json": false,
		".local/share/opencode/auth.json":                        false,
		".copilot/session-state/" + id + "/events.jsonl":         true,
		".copilot/session-state/" + id + ".jsonl":                true,
		".copilot/session-state/" + id + "/files/data.jsonl":     false,
		".copilot/config.json":                                   false,
	}
	for name := range isLog {
		logtest.WriteFile(t, home, name, "")
	}

	finder := discover.NewFinder(nil, func(_ string, err error) { t.Error(err) })
	for _, place := range formats.Places() {
		finder.AddPlace(place.Path, place.Names)
	}
	found := map[string]bool{}
	for _, file := range finder.Files {
		found[file.Path] = true
	}
	for name, want := range isLog {
		if got := found[filepath.Join(home, name)]; got != want {
			t.Errorf("%s is found: %t", name, got)
		}
	}
}

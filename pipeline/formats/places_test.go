package formats_test

import (
	"path/filepath"
	"testing"

	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
)

// emptyHome gives the test a home of its own, with no agent's variable set.
func emptyHome(t *testing.T) string {
	home := t.TempDir()
	for _, variable := range []string{"HOME", "USERPROFILE", "LOCALAPPDATA"} {
		t.Setenv(variable, home)
	}
	for _, variable := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "HERMES_HOME"} {
		t.Setenv(variable, "")
	}
	return home
}

// placesOf returns an agent's places, relative to root.
func placesOf(agent, root string) []string {
	var paths []string
	for _, place := range formats.Places() {
		if place.Agent == agent {
			paths = append(paths, filepath.ToSlash(must(filepath.Rel(root, place.Path))))
		}
	}
	return paths
}

func TestPlacesAreInTheHomeFolder(t *testing.T) {
	home := emptyHome(t)
	logtest.Equal(t, placesOf("claude-code", home), []string{".claude/projects", ".config/claude/projects"})
	logtest.Equal(t, placesOf("codex", home), []string{".codex/sessions", ".codex/archived_sessions"})
}

func TestAgentsOwnVariableReplacesItsHome(t *testing.T) {
	for _, c := range []struct {
		agent, variable string
		want            []string
	}{
		{"claude-code", "CLAUDE_CONFIG_DIR", []string{"projects"}},
		{"codex", "CODEX_HOME", []string{"sessions", "archived_sessions"}},
		{"hermes", "HERMES_HOME", []string{"state.db", "sessions"}},
	} {
		t.Run(c.agent, func(t *testing.T) {
			elsewhere := filepath.Join(emptyHome(t), "elsewhere")
			t.Setenv(c.variable, elsewhere)
			logtest.Equal(t, placesOf(c.agent, elsewhere), c.want)
		})
	}
}

func TestNoPlaceMatchesAnAgentsKeys(t *testing.T) {
	emptyHome(t)
	for _, place := range formats.Places() {
		for _, pattern := range place.Names {
			for _, keys := range []string{".credentials.json", "auth.json", "config.toml", ".env"} {
				if must(filepath.Match(pattern, keys)) {
					t.Errorf("%s: %s matches %s", place.Agent, pattern, keys)
				}
			}
		}
	}
}

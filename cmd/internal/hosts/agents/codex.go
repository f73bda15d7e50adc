package agents

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/hosts/agents/internal/jsonedit"
)

// Codex is the entry for the registry of hosts.
var Codex = (&agent{
	name: "codex", title: "Codex", typed: "$vitals",
	homeVariable: "CODEX_HOME", homeFolder: ".codex", hooksFile: "hooks.json",
	events:     []string{promptSubmit, toolUse, subagentStop, stop, sessionEnd},
	powerShell: true,
	// Trust is Codex's question to the person, so vitals doesn't answer it.
	afterInstall: "Codex skips a hook until you trust it: start Codex, and trust those of vitals when it asks, or in /hooks. " +
		"Then each turn is scored, and $vitals shows the score. \"vitals doctor\" checks that they can run.",

	commandFiles: func(env hosts.Env) []file {
		return []file{
			{"skills/vitals/SKILL.md", `---
name: vitals
description: Show this session's health score, or rate it with useful, not-useful, yes or no
---
` + instructions(env, "$CODEX_THREAD_ID")},
			{"skills/vitals/agents/openai.yaml", "# " + ownMark + "\npolicy:\n  allow_implicit_invocation: false\n"},
		}
	},
	obstacle: codexObstacle, distrust: codexDistrust,
}).host()

// codexConfig is what config.toml says of hooks.
type codexConfig struct {
	Features struct {
		Hooks *bool `toml:"hooks"`
	} `toml:"features"`
	Hooks struct {
		State map[string]struct {
			Enabled     *bool  `toml:"enabled"`
			TrustedHash string `toml:"trusted_hash"`
		} `toml:"state"`
	} `toml:"hooks"`
}

func readCodexConfig(in *installation) (config codexConfig, path string, err error) {
	path = filepath.Join(filepath.Dir(in.path), "config.toml")
	text, err := hosts.ReadFile(path)
	if err == nil {
		err = toml.Unmarshal(bytes.TrimPrefix(text, []byte(jsonedit.BOM)), &config)
	}
	return config, path, err
}

func codexObstacle(in *installation) (hosts.Check, bool) {
	if bytes.HasPrefix(in.text, []byte(jsonedit.BOM)) {
		return hosts.Fail(in.name, "can't read "+in.path+", which begins with a byte order mark", "save it as UTF-8 without one"), true
	}
	config, path, err := readCodexConfig(in)
	if err != nil {
		return hosts.Skip(in.name, "whether it trusts the hooks, since "+path+" can't be read"), true
	}
	if on := config.Features.Hooks; on != nil && !*on {
		return hosts.Fail(in.name, "runs no hooks, since features.hooks is false", "remove that line from "+path), true
	}
	return hosts.Check{}, false
}

func codexDistrust(in *installation) (hosts.Check, bool) {
	config, _, _ := readCodexConfig(in) // one that can't be read is an obstacle
	for _, event := range in.events {
		handler := in.ownHandler(in.settings, event)
		trusted := false
		for _, key := range trustKeys(in.path, event, handler) {
			state := config.Hooks.State[key]
			trusted = trusted || state.TrustedHash == trustHash(event, handler) && (state.Enabled == nil || *state.Enabled)
		}
		if !trusted {
			return hosts.Fail(in.name, "skips the "+event+" hook, which is not trusted or is switched off", "start Codex, and trust the hooks of vitals in /hooks"), true
		}
	}
	return hosts.Check{}, false
}

// trustKeys returns the names under which Codex may have noted a hook. It
// resolves the links in CODEX_HOME, and not those in its default.
func trustKeys(path, event string, handler *jsonedit.Node) []string {
	group := handler.Parent().Parent()
	place := fmt.Sprintf(":%s:%d:%d", snakeCase(event), slices.Index(group.Parent().Items, group), slices.Index(handler.Parent().Items, handler))
	resolved, _ := filepath.EvalSymlinks(filepath.Dir(path)) // the file in it was just read
	return []string{path + place, filepath.Join(resolved, filepath.Base(path)) + place}
}

// trustHash is Codex's digest of a hook as vitals writes it. Any change to the
// hook changes it, and so ends the trust.
func trustHash(event string, handler *jsonedit.Node) string {
	identity, _ := json.Marshal(map[string]any{ // if this fails, no hash matches
		"event_name": snakeCase(event),
		"hooks": []map[string]any{{
			"type": "command", "command": handler.Get("command").Text(), "timeout": jsontext.Value(handler.Get("timeout").JSON()), "async": false,
		}},
	}, json.Deterministic(true))
	return fmt.Sprintf("sha256:%x", sha256.Sum256(identity))
}

func snakeCase(event string) string {
	return strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(event, "_$0"))
}

package agents

import "github.com/vitals/vitals/cmd/internal/hosts"

// ClaudeCode is the entry for the registry of hosts.
var ClaudeCode = (&agent{
	name: "claude-code", title: "Claude Code", typed: "/vitals",
	homeVariable: "CLAUDE_CONFIG_DIR", homeFolder: ".claude", hooksFile: "settings.json",
	events:        []string{promptSubmit, toolUse, toolUseFailure, stop, sessionEnd},
	hasStatusLine: true, hidesPrompt: true,
	afterInstall: "From its next start, Claude Code has each turn scored. Type /vitals there to see the score.",

	commandFiles: func(env hosts.Env) []file {
		return []file{{"commands/vitals.md", `---
description: Show this session's health score, or rate it
argument-hint: "[useful | not-useful | yes | no | help]"
disable-model-invocation: true
---
` + instructions(env, "${CLAUDE_SESSION_ID}")}}
	},

	obstacle: func(in *installation) (hosts.Check, bool) {
		return hosts.Fail(in.name, "runs no hooks, since disableAllHooks is set", "remove disableAllHooks from "+in.path),
			string(in.settings.Get("disableAllHooks").JSON()) == "true"
	},
}).host()

package signals_test

import (
	"testing"

	"github.com/vitals/vitals/scoring/internal/script"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

func TestToolsOfOtherAgentsAreUnderstood(t *testing.T) {
	t.Parallel()
	for call, want := range map[string]story.Action{
		`todowrite {"todos": []}`:                     story.Aside,
		`report_intent {"intent": "Exploring"}`:       story.Aside,
		`update_topic {"title": "Tests"}`:             story.Aside,
		`webfetch {"url": "https://example.com"}`:     story.Read,
		`read_bash {"shellId": "pytest"}`:             story.Read,
		`rg {"pattern": "total"}`:                     story.Search,
		`multiedit {"filePath": "a.go", "edits": []}`: story.Edit,
		`run_shell_command {"command": "npm test"}`:   story.Test,
	} {
		if got := story.New(script.Session("call " + call + " -> done")).Calls[0].Action; got != want {
			t.Errorf("%s is the action %d, want %d", call, got, want)
		}
	}
}

func TestHostsComplaintAboutArgumentsIsAMalformedCall(t *testing.T) {
	t.Parallel()
	for output, want := range map[string]bool{
		`Validation failed for tool "bash": timeout must be a number`: true,
		`The bash tool was called with invalid arguments: no key`:     true,
		`params must have required property 'description'`:            true,
		`"description": Required`:                                     true,
		`make: invalid arguments`:                                     false,
	} {
		s := script.Session(`call bash {"command": "make"} -> ! ` + output)
		s.Events[1].ExitCode = nil
		if got := story.New(s).Calls[0].Malformed; got != want {
			t.Errorf("%s: malformed is %t", output, got)
		}
	}
}

package otlp

import (
	"fmt"
	"testing"

	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
)

func TestSpansFindTheirSession(t *testing.T) {
	t.Parallel()
	hi, bye := call(1, "user: Hi", "assistant: Hello"), call(3, "user: Bye", "assistant: Bye")
	root := func(id string) script.Span { return at("root "+id, 0, 9, object{"session.id": id}) }
	onResource := hi
	onResource.Resource = object{"session.id": "r", "service.name": "unknown_service:python"}
	task := tool(2, "c1", "task", "Found it")
	for name, c := range map[string]struct {
		spans    []script.Span
		sessions []string
	}{
		"by the trace":                  {[]script.Span{hi}, []string{"otlp e3b98a4da31a127d4bde6e43033f66ba: Hi"}},
		"by the resource":               {[]script.Span{onResource}, []string{"otlp r: Hi"}},
		"by a span before the resource": {[]script.Span{onResource, root("a")}, []string{"otlp a: Hi"}},
		"by a root in another service":  {[]script.Span{of("shop", hi), of("gateway", with(root("a"), "agent.name", "clerk"))}, []string{"clerk a: Hi"}},
		"by the parent, where a trace has two": {
			[]script.Span{root("a"), root("b"), under(root("b"), hi), under(root("a"), bye)}, []string{"otlp b: Hi", "otlp a: Bye"},
		},
		"apart, where two services use one id": {
			[]script.Span{of("shop", named(hi, "1")), in("u", of("bank", named(bye, "1")))}, []string{"shop 1: Hi", "bank 1: Bye"},
		},
		"although they are their own ancestors": {[]script.Span{under(hi, root("a")), under(root("a"), hi)}, []string{"otlp a: Hi"}},
		"within a tool, behind a span that isn't kept": {
			[]script.Span{named(call(0, "user: Look", "call c1 task"), "a"), at("tool2", 2, 9, task.Attributes), under(script.Span{ID: "POST"}, bye)},
			[]string{"otlp a: Look", "otlp 175ad3e3ead144c1 of a: Bye"},
		},
		"under the tool that started a subagent": {
			[]script.Span{named(call(0, "user: Look", "call c1 task"), "a"), task, under(task, call(2, "user: Search", "assistant: Found it"))},
			[]string{"otlp a: Look", "otlp 175ad3e3ead144c1 of a: Search"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, s := range sessionsOf(t, c.spans...) {
				if s.ParentID != "" {
					s.ID += " of " + s.ParentID
					logtest.Equal(t, s.Counts().HumanTurns, 0)
				}
				got = append(got, fmt.Sprintf("%s %s: %s", s.Agent, s.ID, s.FirstRequest().Text))
			}
			logtest.Equal(t, got, c.sessions)
		})
	}
}

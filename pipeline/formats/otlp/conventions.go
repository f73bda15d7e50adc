package otlp

import (
	"cmp"
	"maps"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

const (
	openInferenceKind = "openinference.span.kind"
	// hidden stands for a text that OpenInference was told not to record.
	hidden = "__REDACTED__"
)

var conversationKeys = []string{
	"gen_ai.conversation.id", "session.id", "traceloop.association.properties.session_id", "gcp.vertex.agent.session_id",
}

// interpret applies the conventions. ok is false for a span with too many messages.
func interpret(raw *rawSpan) (s *span, input, output []entry, ok bool) {
	a := raw.attributes
	for _, e := range raw.events {
		switch e.name {
		case "gen_ai.client.inference.operation.details", "gen_ai.content.prompt", "gen_ai.content.completion", "exception":
			maps.Copy(a, e.attributes)
		}
	}
	s = &span{labels: labelsOf(raw), outline: outline{
		Trace: traceID(raw.trace), ID: spanID(raw.id), Kind: kindOf(a),
		Start: raw.start, End: max(raw.start, raw.end), Failed: raw.failed || a["error.type"] != "",
	}}
	if len(raw.parent) == len(spanID{}) {
		s.Parent = spanID(raw.parent)
	}

	var in, out events
	switch s.Kind {
	case toolSpan:
		in, out = toolEvents(raw, s.Failed)
	case modelSpan, agentSpan:
		if s.Tokens = tokensOf(a); raw.incomplete && s.Tokens == (session.Tokens{}) {
			s.Tokens = decodePayload(a["output.value"]).Usage.Tokens()
		}
		in, out = inputOf(raw, s.Kind), outputOf(raw, s.Kind)
		if len(in) > maxSpanEvents || len(out) > maxSpanEvents {
			return nil, nil, nil, false
		}
		if !in.haveText() || a["input.value"] == hidden || a["output.value"] == hidden {
			in, out = nil, nil
		}
		if s.Failed && s.Kind == modelSpan {
			out = append(out, endOfFailed(raw))
		}
	}
	return s, in.entries(), out.entries(), true
}

func kindOf(a attributes) spanKind {
	switch strings.ToLower(a.first(openInferenceKind, "gen_ai.operation.name", "llm.request.type")) {
	case "llm", "chat", "completion", "text_completion", "generate_content":
		return modelSpan
	case "tool", "execute_tool":
		if a["gen_ai.tool.name"] != adkMergedTools {
			return toolSpan
		}
	case "agent", "invoke_agent":
		return agentSpan
	case "":
		if a.first("gen_ai.request.model", "gen_ai.input.messages", "gen_ai.prompt", "gen_ai.prompt.0.role", "llm.input_messages.0.message.role") != "" {
			return modelSpan
		}
	}
	return otherSpan
}

func labelsOf(raw *rawSpan) labels {
	a := raw.attributes
	l := labels{
		conversation:    a.first(conversationKeys...),
		resourceSession: raw.resource.first(conversationKeys...),
		service:         raw.resource["service.name"],
		agent:           cmp.Or(a.first("gen_ai.agent.name", "agent.name"), raw.resource["gen_ai.agent.name"]),
		model:           a.first("gen_ai.response.model", "llm.model_name", "gen_ai.request.model"),
	}
	if strings.HasPrefix(l.service, "unknown_service") { // the SDKs' default
		l.service = ""
	}
	for _, label := range l.all() {
		*label = short(*label)
	}
	return l
}

func tokensOf(a attributes) session.Tokens {
	t := session.Tokens{
		Input:     a.count("gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens", "llm.token_count.prompt"),
		Output:    a.count("gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens", "llm.token_count.completion"),
		CacheRead: a.count("gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens", "llm.token_count.prompt_details.cache_read"),
		CacheWrite: a.count("gen_ai.usage.cache_creation.input_tokens", "gen_ai.usage.cache_write.input_tokens",
			"gen_ai.usage.cache_creation_input_tokens", "gen_ai.usage.cache_write_input_tokens", "llm.token_count.prompt_details.cache_write"),
	}
	// The conventions count cached tokens as input. A smaller count can't include them.
	if cached := t.CacheRead + t.CacheWrite; cached <= t.Input {
		t.Input -= cached
	}
	return t
}

// endOfFailed doesn't blame the provider for a call that the client broke off.
func endOfFailed(call *rawSpan) session.Event {
	kind := call.attributes.first("error.type", "exception.type")
	switch kind[strings.LastIndexByte(kind, '.')+1:] {
	case "KeyboardInterrupt", "CancelledError", "AbortError", "APIUserAbortError":
		return session.Event{Kind: session.Interrupt}
	}
	return session.Event{Kind: session.ProviderError, Text: failureOf(call)}
}

func failureOf(raw *rawSpan) string {
	a := raw.attributes
	return cmp.Or(a["exception.message"], raw.status, a.first("error.type", "exception.type"), "The span ended with an error.")
}

// toolEvents returns the call and its result.
func toolEvents(raw *rawSpan, failed bool) (call, result events) {
	a := raw.attributes
	id := a.first("gen_ai.tool.call.id", "tool_call.id", "tool.id")
	tool := cmp.Or(a.first("gen_ai.tool.name", "tool.name"), strings.TrimPrefix(raw.name, "execute_tool "))
	arguments := a.first("gen_ai.tool.call.arguments", "input.value", "gcp.vertex.agent.tool_call_args")
	output := a.first("gen_ai.tool.call.result", "output.value", "gcp.vertex.agent.tool_response")
	if failed && output == "" {
		output = failureOf(raw)
	}
	return events{timeline.Call(id, tool, quote(arguments))}, events{toolResult(id, chat.Plain(output), failed)}
}

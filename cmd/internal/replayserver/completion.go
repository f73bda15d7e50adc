package replayserver

import (
	"fmt"
	"iter"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/pipeline/trace/replay"
	"github.com/vitals/vitals/scoring/session"
)

// Pieces are small, so that an agent's code for joining them is put to the test.
const pieceRunes = 16

var noUsage = object{"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}

// A completion is a recorded reply in OpenAI's terms. The same reply gives the same bytes.
type completion struct {
	id, model, text, finish string
	created                 int64
	calls                   []replay.Step
}

func newCompletion(model string, reply []replay.Step) completion {
	c := completion{
		id: fmt.Sprint("chatcmpl-replay-", reply[0].Number), model: model, created: max(reply[0].Time.Unix(), 0), text: replay.Text(reply), finish: "stop",
		calls: slices.DeleteFunc(slices.Clone(reply), func(step replay.Step) bool { return step.Kind != session.ToolCall }),
	}
	if len(c.calls) > 0 {
		c.finish = "tool_calls"
	} else if reply[len(reply)-1].Truncated {
		c.finish = "length"
	}
	return c
}

func (c completion) envelope(kind string, choices ...object) object {
	return object{"id": c.id, "object": kind, "created": c.created, "model": c.model, "choices": choices}
}

func toolCall(call replay.Step, arguments string) object {
	return object{"id": call.CallID, "type": "function", "function": object{"name": call.Tool, "arguments": arguments}}
}

func (c completion) whole() object {
	message := object{"role": "assistant", "content": c.text, "refusal": nil}
	var calls []object
	for _, call := range c.calls {
		calls = append(calls, toolCall(call, call.Arguments()))
	}
	if len(calls) > 0 {
		if message["tool_calls"] = calls; c.text == "" {
			message["content"] = nil
		}
	}
	body := c.envelope("chat.completion", object{"index": 0, "message": message, "finish_reason": c.finish, "logprobs": nil})
	body["usage"] = noUsage
	return body
}

// stream writes server-sent events. It ignores errors, which mean that the client has gone.
func (c completion) stream(w http.ResponseWriter, withUsage bool) {
	const kind = "chat.completion.chunk"
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(chunk object) {
		data, _ := json.Marshal(chunk, json.Deterministic(true))
		_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
	}
	sendDelta := func(delta object) { send(c.envelope(kind, object{"index": 0, "delta": delta, "finish_reason": nil})) }

	sendDelta(object{"role": "assistant", "content": ""})
	for piece := range pieces(c.text) {
		sendDelta(object{"content": piece})
	}
	for i, call := range c.calls {
		opening := toolCall(call, "")
		opening["index"] = i
		sendDelta(object{"tool_calls": []object{opening}})
		for piece := range pieces(call.Arguments()) {
			sendDelta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
	}
	send(c.envelope(kind, object{"index": 0, "delta": object{}, "finish_reason": c.finish}))
	if withUsage {
		last := c.envelope(kind)
		last["usage"] = noUsage
		send(last)
	}
	_, _ = fmt.Fprint(w, "data: [DONE]\n\n")
}

func pieces(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for piece := range slices.Chunk([]rune(text), pieceRunes) {
			if !yield(string(piece)) {
				return
			}
		}
	}
}

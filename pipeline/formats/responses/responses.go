// Package responses reads the items of OpenAI's Responses API, which are also
// the history of its Agents SDK.
package responses

import (
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/conversation"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// Format is the entry for the registry of formats.
var Format = conversation.Format(conversation.Responses, isOwn)

// isOwn wants what chat messages can't have.
func isOwn(shape logfile.Shape) bool {
	kind := shape.Field("type").Text()
	switch {
	case chat.IsRole(shape.Field("role").Text()):
		return slices.ContainsFunc(shape.Field("content").Leading(), isOwnPart)
	case kind == "function_call", kind == "custom_tool_call":
		return shape.Has("call_id", "name")
	case strings.HasSuffix(kind, "_call_output"):
		return shape.Has("call_id", "output")
	}
	return shape.Field("object").Text() == "response" && shape.Has("output") || chat.IsRole(shape.Field("input").First().Field("role").Text()) ||
		shape.Has("input") && slices.ContainsFunc(shape.Field("output").Leading(), isOwn)
}

func isOwnPart(part logfile.Shape) bool {
	kind := part.Field("type").Text()
	return kind == "input_text" || kind == "output_text"
}

// Package anthropic reads what goes to and comes from Anthropic's Messages API.
package anthropic

import (
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/conversation"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// Format is the entry for the registry of formats.
var Format = conversation.Format(conversation.Anthropic, isOwn)

// isOwn wants what OpenAI's chat messages can't have.
func isOwn(shape logfile.Shape) bool {
	if !chat.IsRole(shape.Field("role").Text()) {
		isRequest := shape.Field("max_tokens").IsNumber() && shape.Field("messages").First().Has("role", "content")
		return isRequest && (shape.Has("system") || shape.Field("tools").First().Has("input_schema"))
	}
	isResponse := shape.Field("type").Text() == "message" && shape.Has("stop_reason")
	return isResponse || slices.ContainsFunc(shape.Field("content").Leading(), isOwnBlock)
}

func isOwnBlock(block logfile.Shape) bool {
	kind := block.Field("type").Text()
	return strings.HasSuffix(kind, "tool_use") || strings.HasSuffix(kind, "tool_result") || kind == "thinking" && block.Has("signature")
}

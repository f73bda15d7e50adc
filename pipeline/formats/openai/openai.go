// Package openai reads OpenAI chat messages, which is how a home-made agent
// gets in. It also takes the logs whose first record could be of any model API.
package openai

import (
	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/conversation"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// Format is the entry for the registry of formats.
var Format = conversation.Format(conversation.OpenAI, isMessage)

func isMessage(shape logfile.Shape) bool {
	return chat.IsRole(shape.Field("role").Text()) && (shape.Has("content") || shape.Has("tool_calls"))
}

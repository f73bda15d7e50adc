package otlp

import (
	"slices"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// A payload is a request to a model's API, or its response, which
// OpenInference records beside the flattened messages.
type payload struct {
	System       blocks `json:"system"`
	Instructions blocks `json:"instructions"`
	Messages     events `json:"messages"`
	Input        events `json:"input"`

	Choices [1]struct {
		Message      message      `json:"message"`
		FinishReason logfile.Text `json:"finish_reason"`
	} `json:"choices"`
	Usage chat.Usage `json:"usage"`
}

func decodePayload(text string) (p payload) {
	if logfile.Unmarshal([]byte(text), &p) != nil {
		return payload{}
	}
	return p
}

func (p payload) input() events {
	return p.Messages.orElse(p.Input).withSystemPrompt(slices.Concat(p.System, p.Instructions))
}

func (p payload) output() (l events) {
	first := p.Choices[0]
	first.Message.FinishReason = first.FinishReason
	l.add(&first.Message)
	return l
}

package chat

import (
	"cmp"

	"github.com/vitals/vitals/scoring/session"
)

// Usage has the names of OpenAI's two APIs and of Anthropic's.
type Usage struct {
	Prompt        int64        `json:"prompt_tokens"`
	Input         int64        `json:"input_tokens"`
	Completion    int64        `json:"completion_tokens"`
	Output        int64        `json:"output_tokens"`
	PromptDetails inputDetails `json:"prompt_tokens_details"`
	InputDetails  inputDetails `json:"input_tokens_details"`
	CacheRead     int64        `json:"cache_read_input_tokens"`
	CacheWrite    int64        `json:"cache_creation_input_tokens"`
}

type inputDetails struct {
	Cached int64 `json:"cached_tokens"` // a part of the input
}

// Tokens counts cached input apart.
func (u Usage) Tokens() session.Tokens {
	cached := cmp.Or(u.PromptDetails.Cached, u.InputDetails.Cached)
	return session.Tokens{
		Input:      max(cmp.Or(u.Prompt, u.Input)-cached, 0),
		Output:     cmp.Or(u.Completion, u.Output),
		CacheRead:  cmp.Or(cached, u.CacheRead),
		CacheWrite: u.CacheWrite,
	}
}

package judge

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/sashabaranov/go-openai"
)

// essentials keeps only the members that are read. Servers give the others
// types that the library refuses, such as a fractional "created".
func essentials(body []byte) []byte {
	var kept struct {
		Choices []struct {
			Message struct {
				Content jsontext.Value `json:"content,omitzero"`
				Refusal jsontext.Value `json:"refusal,omitzero"`
				Calls   []struct {
					Function struct {
						Name      string    `json:"name"`
						Arguments arguments `json:"arguments"`
					} `json:"function"`
				} `json:"tool_calls,omitzero"`
			} `json:"message"`
			FinishReason jsontext.Value `json:"finish_reason,omitzero"`
		} `json:"choices"`
		Usage struct {
			Prompt     float64 `json:"prompt_tokens"`
			Completion float64 `json:"completion_tokens"`
		} `json:"usage"`
	}
	if json.Unmarshal(body, &kept, lenient) != nil {
		return body
	}
	trimmed, err := json.Marshal(kept, lenient)
	if err != nil {
		return body
	}
	return trimmed
}

// arguments is JSON in a string, which some servers send bare.
type arguments string

func (a *arguments) UnmarshalJSON(value []byte) error {
	if json.Unmarshal(value, (*string)(a), lenient) != nil {
		*a = arguments(value)
	}
	return nil
}

func (c *Client) firstChoice(response openai.ChatCompletionResponse, x *exchange) (none openai.ChatCompletionChoice, _ error) {
	if len(response.Choices) > 0 {
		return response.Choices[0], nil
	}
	if said := c.excerpt(x.complaint()); said != "" {
		return none, failure(NoAnswer, "the endpoint returned an error in place of an answer: %s", said)
	}
	return none, failure(NoAnswer, "the endpoint returned no choices")
}

func textOf(message openai.ChatCompletionMessage) string {
	var text strings.Builder
	text.WriteString(message.Content)
	for _, part := range message.MultiContent {
		text.WriteString(part.Text)
	}
	return text.String()
}

// writtenTokens estimates an answer's size, for an endpoint that reports no usage.
func writtenTokens(response openai.ChatCompletionResponse) (tokens int) {
	for _, choice := range response.Choices {
		tokens += estimateTokens(textOf(choice.Message))
		for _, call := range choice.Message.ToolCalls {
			tokens += estimateTokens(call.Function.Name + call.Function.Arguments)
		}
	}
	return tokens
}

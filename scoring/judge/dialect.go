package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// A dialect is the form of request that an endpoint takes. The zero value is
// the best one, and each refusal gives something up.
type dialect struct {
	format        int // an index into formats
	limit         int // an index into limitFields
	noTemperature bool
	// noSystemRole is for chat templates that know only users and assistants.
	noSystemRole bool
}

var (
	formats = []*openai.ChatCompletionResponseFormat{
		{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "verdict", Schema: answerSchema, Strict: true},
		},
		{Type: openai.ChatCompletionResponseFormatTypeJSONObject},
		nil,
	}
	limitFields = []string{"max_tokens", "max_completion_tokens", ""}
)

// without returns the dialect that lacks what an endpoint's complaint names.
// With guess, a complaint that names nothing is taken to be of the format, the
// part that servers differ on most.
func (d dialect) without(complaint string, guess bool) (_ dialect, changed bool) {
	names := func(words ...string) bool { return containsAny(strings.ToLower(complaint), words...) }
	switch {
	case !d.noTemperature && names("temperature"):
		d.noTemperature = true
	case d.limit < len(limitFields)-1 && names(limitFields[d.limit]):
		d.limit++
	case !d.noSystemRole && names("system role", "system message", "role 'system'", "roles must alternate", "developer instruction"):
		d.noSystemRole = true
	case d.format < len(formats)-1 && names("response_format", "response format", "schema", "json_object", "json mode", "grammar", "structured output"):
		d.format++
	case d.format < len(formats)-1 && guess:
		d.format = len(formats) - 1
	default:
		return d, false
	}
	return d, true
}

func (d dialect) request(model string, r *Request, followUp []openai.ChatCompletionMessage) openai.ChatCompletionRequest {
	messages := []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: instructions},
		{Role: openai.ChatMessageRoleUser, Content: r.message},
	}
	if d.noSystemRole {
		messages = []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleUser, Content: instructions + "\n\n" + r.message}}
	}
	return openai.ChatCompletionRequest{Model: model, Messages: append(messages, followUp...), ResponseFormat: formats[d.format]}
}

// extraFields returns JSON members to add to the request. The client library
// drops a temperature of 0, and refuses both fields by the model's name alone.
func (d dialect) extraFields(answerTokens int) string {
	var fields string
	if !d.noTemperature {
		fields += `,"temperature":0`
	}
	if name := limitFields[d.limit]; name != "" {
		fields += fmt.Sprintf(`,%q:%d`, name, answerTokens)
	}
	return fields
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

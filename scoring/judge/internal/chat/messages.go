// Package chat turns a session back into a chat-completion request, and a
// model's message into events. It keeps to what the strictest endpoints take.
package chat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/vitals/vitals/scoring/session"
)

// What stands in where an endpoint insists on a message that the session lacks.
const (
	noOpening = "[The conversation began earlier.]"
	noResult  = "[This call got no result.]"
	noText    = "[empty]"
	goOn      = "[Go on.]"
)

// Messages returns a conversation that awaits the model's reply: one system
// message, then the user and the assistant in turn, with each call's result
// right after it.
func Messages(events []session.Event, tools *Tools, systemRole bool) []openai.ChatCompletionMessage {
	c := conversation{tools: tools, open: map[string]int{}}
	var system []string
	for i := range events {
		e := &events[i]
		if e.Purpose == session.SystemPrompt && e.Text != "" && !slices.Contains(system, e.Text) {
			system = append(system, e.Text)
		}
	}
	if len(system) > 0 && systemRole {
		c.messages = []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: strings.Join(system, "\n\n")}}
	} else {
		c.say(strings.Join(system, "\n\n"))
	}

	for i := 0; i < len(events); {
		end := i
		for end < len(events) && (events[end].Kind == session.Assistant || events[end].Kind == session.ToolCall) {
			end++
		}
		if end > i {
			c.addReply(events[i:end])
		} else {
			c.addInput(&events[i])
		}
		i = max(end, i+1)
	}
	if role := c.lastRole(); role != openai.ChatMessageRoleUser && role != openai.ChatMessageRoleTool {
		c.say(goOn)
	}
	return c.messages
}

type conversation struct {
	tools    *Tools
	messages []openai.ChatCompletionMessage
	// open has, by call id, the index of the message that awaits the result.
	open  map[string]int
	calls int
}

func (c *conversation) lastRole() string {
	if len(c.messages) == 0 {
		return openai.ChatMessageRoleSystem
	}
	return c.messages[len(c.messages)-1].Role
}

// say adds to the user's message.
func (c *conversation) say(text string) {
	switch {
	case strings.TrimSpace(text) == "":
	case c.lastRole() == openai.ChatMessageRoleUser:
		c.messages[len(c.messages)-1].Content += "\n\n" + text
	default:
		c.messages = append(c.messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: text})
	}
}

func (c *conversation) addReply(events []session.Event) {
	switch c.lastRole() {
	case openai.ChatMessageRoleSystem:
		c.say(noOpening)
	case openai.ChatMessageRoleAssistant:
		c.say(goOn)
	}
	reply := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant}
	var texts []string
	var results []openai.ChatCompletionMessage
	for i := range events {
		e := &events[i]
		if e.Kind == session.Assistant {
			texts = append(texts, withAttachments(e.Text, e))
			continue
		}
		c.calls++
		id := fmt.Sprintf("call%05d", c.calls) // Mistral takes nine letters or digits, and nothing else
		c.open[e.CallID] = len(c.messages) + 1 + len(results)
		reply.ToolCalls = append(reply.ToolCalls, openai.ToolCall{ID: id, Type: openai.ToolTypeFunction, Function: c.tools.function(e)})
		results = append(results, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleTool, ToolCallID: id, Content: noResult})
	}
	if reply.Content = strings.TrimSpace(strings.Join(texts, "\n\n")); len(results) == 0 {
		reply.Content = orNoText(reply.Content)
	}
	c.messages = append(append(c.messages, reply), results...)
}

func (c *conversation) addInput(e *session.Event) {
	switch at, isOpen := c.open[e.CallID]; {
	case e.Purpose == session.SystemPrompt, e.Kind == session.ProviderError:
	case e.Kind == session.ToolResult && isOpen:
		c.messages[at].Content = resultText(e)
		delete(c.open, e.CallID)
	case e.Kind == session.ToolResult:
		c.say("[A tool's output:]\n" + resultText(e))
	case e.Kind == session.Interrupt && e.Text == "":
		c.say("[The user interrupted.]")
	default:
		c.say(withAttachments(e.Text, e))
	}
}

// resultText puts back what readers take out of a result's text.
func resultText(e *session.Event) string {
	text := withAttachments(e.Text, e)
	switch {
	case e.ExitCode != nil && *e.ExitCode != 0 && !strings.Contains(strings.ToLower(text), "exit"):
		return fmt.Sprintf("%s\n[exit code %d]", text, *e.ExitCode)
	case strings.TrimSpace(text) == "" && e.Outcome != session.OK && e.Outcome != "":
		return fmt.Sprintf("[%s]", e.Outcome)
	}
	return orNoText(text)
}

func withAttachments(text string, e *session.Event) string {
	for _, attachment := range e.Attachments {
		text += fmt.Sprintf("\n[%s of %d bytes, not recorded]", attachment.Type, attachment.Size)
	}
	return text
}

func orNoText(text string) string {
	if strings.TrimSpace(text) == "" {
		return noText
	}
	return text
}

package otlp

import (
	"cmp"
	"encoding/base64"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// A block is a part of a message in the GenAI conventions, or in the API of
// OpenAI, Anthropic, Bedrock or Gemini.
type block struct {
	chat.Block

	Arguments jsontext.Value `json:"arguments"`
	Response  jsontext.Value `json:"response"`
	Result    jsontext.Value `json:"result"`
	MediaType logfile.Text   `json:"mime_type"`
	Modality  logfile.Text   `json:"modality"`

	ToolUse    *bedrockTool `json:"toolUse"`
	ToolResult *bedrockTool `json:"toolResult"`

	Thought          bool        `json:"thought"`
	FunctionCall     *geminiTool `json:"function_call"`
	FunctionResponse *geminiTool `json:"function_response"`
}

type bedrockTool struct {
	ID      logfile.Text   `json:"toolUseId"`
	Name    logfile.Text   `json:"name"`
	Input   jsontext.Value `json:"input"`
	Status  logfile.Text   `json:"status"`
	Content jsontext.Value `json:"content"`
}

func (b *block) isKnown() bool {
	switch b.Type {
	case "tool_call", "tool_call_response", "server_tool_call", "server_tool_call_response":
		return true
	case "": // Bedrock's and Gemini's have no type
		return b.Text != "" && !b.Thought || b.ToolUse != nil || b.ToolResult != nil || b.FunctionCall != nil || b.FunctionResponse != nil
	}
	return b.IsKnown() || b.isMedia()
}

func (b *block) isMedia() bool {
	return (b.Type == "blob" || b.Type == "uri" || b.Type == "file") && (b.Modality != "" || b.MediaType != "") && b.Name == ""
}

// blocks is a message's body. In JSON it is a string or a list.
type blocks []block

func (l *blocks) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	if d.PeekKind() == '[' {
		seen := 0
		*l, err = logfile.Objects(d, func(b *block) bool { seen++; return seen <= maxSpanEvents && b.isKnown() })
		return err
	}
	value, err := d.ReadValue()
	if err == nil {
		*l = plainBlocks(textOf(value))
	}
	return err
}

func textOf(value jsontext.Value) string {
	switch value.Kind() {
	case 0, 'n':
		return ""
	case '"':
		return logfile.Unquote(value)
	}
	return logfile.Compact(value)
}

func plainBlocks(text string) blocks {
	if text == "" {
		return nil
	}
	return blocks{{Block: chat.Plain(text)[0]}}
}

// decodeBlocks reads an attribute that is text, or a list of blocks as JSON.
func decodeBlocks(text string) blocks {
	var l onlyBlocks
	if !strings.HasPrefix(strings.TrimSpace(text), "[") || logfile.Unmarshal([]byte(text), &l) != nil || l.isData || len(l.blocks) == 0 {
		return plainBlocks(text)
	}
	return l.blocks
}

// onlyBlocks tells a list of blocks from a tool's data, which can have a "type" or a "text" too.
type onlyBlocks struct {
	blocks blocks
	isData bool
}

func (l *onlyBlocks) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	_, err := logfile.Objects(d, func(item *jsontext.Value) bool {
		if l.isData {
			return false
		}
		var b block
		fields := 0
		logfile.EachField(*item, func(string, jsontext.Value) { fields++ })
		l.isData = logfile.Unmarshal(*item, &b) != nil || !b.isKnown() || b.Type == "" && fields > 1 || len(l.blocks) == maxSpanEvents
		l.blocks = append(l.blocks, b)
		return false
	})
	return err
}

// content returns the blocks as a model's API has them.
func (l blocks) content() chat.Content {
	content := make(chat.Content, len(l))
	for i := range l {
		if content[i] = l[i].Block; l[i].Type == "text" && l[i].Text == "" {
			content[i].Text = logfile.Text(l[i].Content.Text())
		}
	}
	return content
}

func (l blocks) attachments() (found []session.Attachment) {
	for i := range l {
		b := &l[i]
		if b.isMedia() {
			size := base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(b.Content.Text(), "=")))
			found = append(found, session.Attachment{Type: string(cmp.Or(b.MediaType, b.Modality)), Size: size})
		} else {
			found = append(found, chat.Content{b.Block}.Attachments()...)
		}
	}
	return found
}

func (b *block) call() (session.Event, bool) {
	switch {
	case b.Type == "tool_call":
		return timeline.Call(b.ID, b.Name, b.Arguments), true
	case b.Type == "tool_use":
		return timeline.Call(b.ID, b.Name, b.Input), true
	case b.FunctionCall != nil:
		return timeline.Call(string(b.FunctionCall.ID), string(b.FunctionCall.Name), b.FunctionCall.Args), true
	case b.ToolUse != nil:
		return timeline.Call(string(b.ToolUse.ID), string(b.ToolUse.Name), b.ToolUse.Input), true
	}
	return session.Event{}, false
}

func (b *block) result() (session.Event, bool) {
	failed := b.IsError != nil && *b.IsError
	switch {
	case b.Type == "tool_call_response":
		return toolResult(b.ID, decodeBlocks(cmp.Or(textOf(b.Response), textOf(b.Result))).content(), failed), true
	case b.FunctionResponse != nil:
		return toolResult(string(b.FunctionResponse.ID), chat.Plain(textOf(b.FunctionResponse.Response)), false), true
	case b.Type == "tool_result":
		return toolResult(b.ToolUseID, b.Content, failed), true
	case b.ToolResult != nil:
		r := b.ToolResult
		return toolResult(string(r.ID), decodeBlocks(textOf(r.Content)).content(), r.Status == "error"), true
	}
	return session.Event{}, false
}

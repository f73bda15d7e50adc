// Package chat reads the message shapes that the model APIs share with the
// logs built on them.
package chat

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/skim"
	"github.com/vitals/vitals/scoring/session"
)

// Content is a message's body. In JSON it is a string or a list of blocks.
type Content []Block

// A Block is a part of a message: text, an image, a tool call or its result.
type Block struct {
	Type    string       `json:"type"`
	Text    logfile.Text `json:"text"`
	Refusal logfile.Text `json:"refusal"`

	// A call.
	ID    string         `json:"id"`
	Name  string         `json:"name"`
	Input jsontext.Value `json:"input"`

	// A result.
	ToolUseID string  `json:"tool_use_id"`
	IsError   *bool   `json:"is_error"`
	Content   Content `json:"content"`

	// The places where APIs keep binary data.
	Source   blob `json:"source"`
	ImageURL blob `json:"image_url"`
	Audio    blob `json:"input_audio"`
	File     blob `json:"file"`
	FileData blob `json:"file_data"`
	Data     blob `json:"data"`

	MIMEType logfile.Text `json:"mimeType"`
}

// maxContentDepth is well past a result's blocks inside a list of conversations.
// A lenient pass reads each level anew, so deeper content would cost its square.
const maxContentDepth = skim.MaxDepth

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (c *Content) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	switch kind := d.PeekKind(); {
	case kind == 'n', d.StackDepth() > maxContentDepth:
		return d.SkipValue()
	case kind == '[':
		*c, err = logfile.Objects(d, (*Block).isSomething)
		return err
	}
	value, err := d.ReadValue()
	if err == nil {
		*c = contentOf(value)
	}
	return err
}

// Skim implements skim.Skimmer.
func (c *Content) Skim(s *skim.Scanner) {
	switch s.Peek() {
	case 'n':
		s.Skip()
	case '[':
		*c = Content{}
		s.Elements(func() {
			*c = append(*c, Block{})
			block := &(*c)[len(*c)-1]
			if s.Decode(block); !block.isSomething() {
				s.GiveUp()
			}
		})
	default:
		*c = contentOf(s.Value())
	}
}

func contentOf(value jsontext.Value) Content {
	if value.Kind() == '"' {
		return Plain(logfile.Unquote(value))
	}
	return Plain(logfile.Compact(value)) // a tool's result, left as an object or a number
}

func (b *Block) isSomething() bool { return b.Type != "" || b.Text != "" }

// Plain returns content that is only text.
func Plain(text string) Content {
	return Content{{Type: "text", Text: logfile.Text(text)}}
}

// Text joins the text blocks. Hidden reasoning is no part of it.
func (c Content) Text() string {
	var texts []string
	for i := range c {
		if text := c[i].VisibleText(); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// VisibleText returns the block's text, unless it is reasoning.
func (b *Block) VisibleText() string {
	if strings.HasPrefix(b.Type, "reasoning") || b.Type == "thinking" {
		return ""
	}
	return strings.ReplaceAll(string(cmp.Or(b.Text, b.Refusal)), "\x00", "")
}

// IsKnown reports whether the block is a part of a message, and not just any object.
func (b *Block) IsKnown() bool {
	switch b.Type {
	case "thinking", "redacted_thinking", "reasoning", "compaction", "text", "input_text", "output_text", "refusal":
		return true
	}
	return strings.HasSuffix(b.Type, "tool_use") || strings.HasSuffix(b.Type, "tool_result") || b.binary().present
}

// binary goes by the block's type, since any block may have a source or data.
func (b *Block) binary() blob {
	switch b.Type {
	case "image_url", "input_image", "computer_screenshot":
		return b.ImageURL
	case "input_audio":
		return b.Audio
	case "file", "input_file":
		return cmp.Or(b.File, b.FileData)
	case "image", "audio", "video", "document":
		return cmp.Or(b.Source, b.Data, b.ImageURL)
	}
	return blob{}
}

// Attachments describes the binary blocks.
func (c Content) Attachments() []session.Attachment {
	var attachments []session.Attachment
	for i := range c {
		b := &c[i]
		if found := b.binary(); found.present {
			mediaType := cmp.Or(found.mediaType, string(b.MIMEType), b.Type)
			attachments = append(attachments, session.Attachment{Type: mediaType, Size: found.size})
		}
	}
	return attachments
}

// Package chat reads the message shapes that the model APIs share with the
// logs built on them.
package chat

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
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
	Data     blob `json:"data"`
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (c *Content) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	switch d.PeekKind() {
	case '"':
		var text string
		err := json.UnmarshalDecode(d, &text)
		*c = Plain(text)
		return err
	case '[':
		return json.UnmarshalDecode(d, (*[]Block)(c))
	case 'n':
		return d.SkipValue()
	}
	value, err := d.ReadValue() // a tool's result, left as an object or a number
	*c = Plain(string(value))
	return err
}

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
	case "tool_use", "tool_result", "thinking", "redacted_thinking", "reasoning", "text":
		return true
	}
	return b.Type != "" && (b.VisibleText() != "" || b.binary().present)
}

func (b *Block) binary() blob { return cmp.Or(b.Source, b.ImageURL, b.Audio, b.File, b.Data) }

// Attachments describes the binary blocks.
func (c Content) Attachments() []session.Attachment {
	var attachments []session.Attachment
	for i := range c {
		b := &c[i]
		if found := b.binary(); found.present && b.Type != "redacted_thinking" {
			attachments = append(attachments, session.Attachment{Type: cmp.Or(found.mediaType, b.Type), Size: found.size})
		}
	}
	return attachments
}

// A blob is binary data, of which only the type and size are kept. In JSON it
// is base64, a URL, or an object that holds one of those.
type blob struct {
	present   bool
	mediaType string
	size      int
}

func (b *blob) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	switch d.PeekKind() {
	case '"':
		value, err := d.ReadValue()
		b.measure(bytes.Trim(value, `"`))
		return err
	case '{':
		var parts struct {
			MediaType logfile.Text `json:"media_type"`
			Data      blob         `json:"data"`
			URL       blob         `json:"url"`
			FileData  blob         `json:"file_data"`
		}
		err := json.UnmarshalDecode(d, &parts)
		*b = cmp.Or(parts.Data, parts.URL, parts.FileData, blob{present: true})
		b.mediaType = cmp.Or(string(parts.MediaType), b.mediaType)
		return err
	}
	return d.SkipValue()
}

func (b *blob) measure(value []byte) {
	const maxHeader = 100
	b.present = true
	if header, _, ok := bytes.Cut(value[:min(len(value), maxHeader)], []byte(";base64,")); ok {
		b.mediaType = string(bytes.TrimPrefix(header, []byte("data:")))
		value = value[len(header)+len(";base64,"):]
	}
	if !bytes.HasPrefix(value, []byte("http")) {
		b.size = len(bytes.TrimRight(value, "=")) * 3 / 4
	}
}

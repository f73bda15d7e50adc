package conversation

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// blocks is a string or a list of blocks. Any other value is some other field
// of the same name.
type blocks struct{ chat.Content }

func (b *blocks) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if kind := d.PeekKind(); kind != '"' && kind != '[' {
		return d.SkipValue()
	}
	return b.Content.UnmarshalJSONFrom(d)
}

// content also takes one block without its list, and data that a tool returned
// and that was logged as it came.
type content struct{ chat.Content }

func (c *content) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	kind := d.PeekKind()
	if kind != '[' && kind != '{' {
		return c.Content.UnmarshalJSONFrom(d)
	}
	value, err := d.ReadValue()
	if err != nil {
		return err
	}
	if kind == '[' {
		err = logfile.Unmarshal(value, &c.Content)
	} else {
		c.Content = make(chat.Content, 1)
		err = logfile.Unmarshal(value, &c.Content[0])
	}
	if !slices.ContainsFunc(c.Content, func(b chat.Block) bool { return b.IsKnown() }) {
		c.Content = chat.Plain(logfile.Compact(value))
	}
	return err
}

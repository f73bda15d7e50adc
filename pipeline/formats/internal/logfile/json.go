package logfile

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/skim"
)

// Unquote decodes a JSON string that is known to be well formed. The result is
// valid UTF-8 with no NUL.
func Unquote(value []byte) string {
	if text, ok := skim.Unquote(value); ok {
		return text
	}
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(value)), value) // an error only reports what it replaced
	return strings.ReplaceAll(string(text), "\x00", "")
}

// Compact spells a well-formed value in one way. Spacing and escapes differ by
// writer, and mean nothing.
func Compact(value jsontext.Value) string {
	compact, _ := jsontext.AppendFormat(nil, value, decodeOptions) // it has been parsed before
	return string(compact)
}

// cutValue splits data after the JSON value that it begins with.
func cutValue(data []byte) (value, rest []byte, err error) {
	d := jsontext.NewDecoder(bytes.NewBuffer(data), decodeOptions)
	_, err = d.ReadValue()
	return data[:d.InputOffset()], data[d.InputOffset():], err
}

// EachField visits the fields of the JSON object that data begins with, and
// returns what follows the object. A value is valid during the visit only.
func EachField(data []byte, visit func(name string, value jsontext.Value)) (rest []byte, ok bool) {
	d := jsontext.NewDecoder(bytes.NewBuffer(data), decodeOptions)
	if d.PeekKind() != '{' {
		return nil, false
	}
	err := Fields(d, func(name string) error {
		value, err := d.ReadValue()
		if err == nil {
			visit(name, value)
		}
		return err
	})
	return data[d.InputOffset():], err == nil
}

// Fields reads an object. visit must read the value of the named field.
func Fields(d *jsontext.Decoder, visit func(name string) error) error {
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	for d.PeekKind() != '}' {
		name, err := d.ReadToken()
		if err != nil {
			return err
		}
		if err := visit(name.String()); err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

// Text is a string or a number, as ids are. Other values read as empty.
type Text string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *Text) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	t.set(value)
	return err
}

// Skim implements skim.Skimmer.
func (t *Text) Skim(s *skim.Scanner) { t.set(s.Value()) }

func (t *Text) set(value jsontext.Value) {
	switch value.Kind() {
	case '"':
		*t = Text(Unquote(value))
	case '0':
		*t = Text(value)
	}
}

package chat

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// Size is the size in bytes of base64 data or of a data URL, measured in
// place. It is 0 for a link to the data.
type Size int

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (s *Size) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	if err != nil || value.Kind() != '"' {
		return err
	}
	const maxHeader = 100
	head := value[:min(len(value), maxHeader)]
	if header, _, ok := bytes.Cut(head, []byte(";base64,")); ok {
		value = value[len(header)+len(";base64,"):]
	} else if bytes.Contains(head, []byte(":")) {
		return nil
	}
	*s = Size(len(bytes.Trim(value, `"=`)) * 3 / 4)
	return nil
}

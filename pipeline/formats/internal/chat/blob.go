package chat

import (
	"bytes"
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/skim"
)

// A blob is binary data, of which only the type and size are kept. In JSON it
// is base64, a URL, or an object that holds one of those.
type blob struct {
	present   bool
	mediaType string
	size      int
}

func (b *blob) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		return (*encoded)(b).UnmarshalJSONFrom(d)
	}
	var parts blobParts
	err := json.UnmarshalDecode(d, &parts)
	*b = parts.blob()
	return err
}

func (b *blob) Skim(s *skim.Scanner) {
	if s.Peek() != '{' {
		(*encoded)(b).Skim(s)
		return
	}
	var parts blobParts
	s.Decode(&parts)
	*b = parts.blob()
}

type blobParts struct {
	MediaType logfile.Text `json:"media_type"`
	Data      encoded      `json:"data"`
	URL       encoded      `json:"url"`
	FileData  encoded      `json:"file_data"`
}

func (p *blobParts) blob() blob {
	b := blob(cmp.Or(p.Data, p.URL, p.FileData, encoded{present: true}))
	b.mediaType = cmp.Or(string(p.MediaType), b.mediaType)
	return b
}

// encoded is a blob that is a string. It is measured in place, never copied.
type encoded blob

func (e *encoded) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	e.measure(value)
	return err
}

func (e *encoded) Skim(s *skim.Scanner) { e.measure(s.Value()) }

func (e *encoded) measure(value jsontext.Value) {
	if value.Kind() != '"' {
		return
	}
	const maxHeader = 100
	data := value[1 : len(value)-1]
	e.present = true
	if header, _, ok := bytes.Cut(data[:min(len(data), maxHeader)], []byte(";base64,")); ok {
		e.mediaType = logfile.Unquote([]byte(`"` + string(bytes.TrimPrefix(header, []byte("data:"))) + `"`))
		data = data[len(header)+len(";base64,"):]
	}
	if !bytes.HasPrefix(data, []byte("http")) {
		escapes := bytes.Count(data, []byte(`\`)) // some writers spell a slash \/
		e.size = (len(bytes.TrimRight(data, "=")) - escapes) * 3 / 4
	}
}

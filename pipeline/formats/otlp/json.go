package otlp

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// DecodeJSON reads a request in OTLP's JSON. Its errors quote none of the body.
func DecodeJSON(body []byte) (*Request, error) {
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	var row jsonRequest
	if err := logfile.Unmarshal(body, &row); err != nil || jsontext.Value(body).Kind() != '{' {
		return nil, errors.New("the body is not one JSON object")
	}
	if row.Resources.malformed {
		return nil, errors.New("resourceSpans is not a list")
	}
	request := row.request()
	if len(request.spans) > maxRequestSpans {
		return nil, ErrTooManySpans
	}
	return request, nil
}

// A jsonRequest also takes the names of Tempo's export and of older versions,
// and those of the protobuf schema.
type jsonRequest struct {
	Resources list[jsonResource] `json:"resourceSpans,case:ignore"`
	Batches   list[jsonResource] `json:"batches"`
}

type jsonResource struct {
	Resource struct {
		Attributes attributes `json:"attributes"`
	} `json:"resource"`
	Scopes    list[jsonScope] `json:"scopeSpans,case:ignore"`
	Libraries list[jsonScope] `json:"instrumentationLibrarySpans,case:ignore"`
}

func (r jsonResource) isEmpty() bool { return len(r.Scopes.items)+len(r.Libraries.items) == 0 }

type jsonScope struct {
	Spans jsonSpans `json:"spans"`
}

func (s jsonScope) isEmpty() bool { return len(s.Spans.spans)+s.Spans.invalid == 0 }

func (j *jsonRequest) request() *Request {
	var r Request
	for _, resource := range slices.Concat(j.Resources.items, j.Batches.items) {
		for _, scope := range slices.Concat(resource.Scopes.items, resource.Libraries.items) {
			for _, raw := range scope.Spans.spans {
				raw.resource = resource.Resource.Attributes
			}
			r.spans, r.invalid = append(r.spans, scope.Spans.spans...), r.invalid+scope.Spans.invalid
		}
	}
	return &r
}

// A list keeps no empty items, which would cost more memory than they have bytes.
type list[T interface{ isEmpty() bool }] struct {
	items     []T
	malformed bool
}

func (l *list[T]) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	l.malformed = d.PeekKind() != '[' && d.PeekKind() != 'n'
	l.items, err = logfile.Objects(d, func(item *T) bool { return !(*item).isEmpty() })
	return err
}

type jsonSpans Request

func (s *jsonSpans) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	_, err := logfile.Objects(d, func(span *jsonSpan) bool {
		(*Request)(s).add(span.raw())
		return false
	})
	return err
}

type jsonSpan struct {
	Trace      logfile.Text    `json:"traceId,case:ignore"`
	ID         logfile.Text    `json:"spanId,case:ignore"`
	Parent     logfile.Text    `json:"parentSpanId,case:ignore"`
	Name       logfile.Text    `json:"name"`
	Start      logfile.Text    `json:"startTimeUnixNano,case:ignore"`
	End        logfile.Text    `json:"endTimeUnixNano,case:ignore"`
	Attributes attributes      `json:"attributes"`
	Dropped    logfile.Text    `json:"droppedAttributesCount,case:ignore"`
	Events     list[jsonEvent] `json:"events"`
	Status     struct {
		Code    logfile.Text `json:"code"`
		Message logfile.Text `json:"message"`
	} `json:"status"`
}

type jsonEvent struct {
	Name       logfile.Text `json:"name"`
	Attributes attributes   `json:"attributes"`
}

func (e jsonEvent) isEmpty() bool { return !isOfInterest(string(e.Name)) }

func (s *jsonSpan) raw() *rawSpan {
	raw := &rawSpan{
		trace: decodeID(s.Trace), id: decodeID(s.ID), parent: decodeID(s.Parent), name: string(s.Name),
		start: number(string(s.Start)), end: number(string(s.End)),
		failed: number(string(s.Status.Code)) == 2 || s.Status.Code == "STATUS_CODE_ERROR", status: string(s.Status.Message),
		attributes: s.Attributes, incomplete: number(string(s.Dropped)) > 0,
	}
	for _, e := range s.Events.items {
		raw.events = append(raw.events, rawEvent{string(e.Name), e.Attributes})
	}
	return raw
}

// decodeID also takes base64, which a plain protobuf library writes. Its padding is no hex.
func decodeID(text logfile.Text) []byte {
	id, err := hex.DecodeString(string(text))
	if err != nil {
		id, err = base64.StdEncoding.DecodeString(string(text))
	}
	if err != nil {
		return nil
	}
	return id
}

// UnmarshalJSONFrom reads a list of keys and values.
func (a *attributes) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	*a = attributes{}
	_, err := logfile.Objects(d, func(pair *jsonPair) bool {
		if text := pair.Value.text; text != "" {
			(*a)[string(pair.Key)] = text
		}
		return false
	})
	return err
}

type jsonPair struct {
	Key   logfile.Text `json:"key"`
	Value value        `json:"value"`
}

// UnmarshalJSONFrom reads an AnyValue in one pass, however it is nested.
func (v *value) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	const aboveAttributes, perLevel = 12, 4 // levels of JSON
	if d.PeekKind() != '{' || d.StackDepth() > aboveAttributes+perLevel*maxValueDepth {
		return d.SkipValue()
	}
	return logfile.Fields(d, func(field string) (err error) {
		var text logfile.Text
		switch field {
		case "stringValue", "string_value", "bytesValue", "bytes_value":
			err = text.UnmarshalJSONFrom(d)
			*v = value{text: cmp.Or(string(text), v.text)}
		case "intValue", "int_value", "doubleValue", "double_value":
			err = text.UnmarshalJSONFrom(d)
			if _, notNumber := strconv.ParseFloat(string(text), 64); notNumber == nil {
				*v = value{string(text), jsontext.Value(text).IsValid()}
			}
		case "boolValue", "bool_value":
			if kind := d.PeekKind(); kind == 't' || kind == 'f' {
				*v = value{strconv.FormatBool(kind == 't'), true}
			}
			err = d.SkipValue()
		case "arrayValue", "array_value":
			var array composite
			err = eachValue(d, func(item *value) { array.add(*item) })
			*v = array.asList()
		case "kvlistValue", "kvlist_value":
			var object composite
			err = eachValue(d, func(pair *jsonPair) { object.addField(string(pair.Key), pair.Value) })
			*v = object.asObject()
		default:
			err = d.SkipValue()
		}
		return err
	})
}

// eachValue visits the items of {"values": […]}.
func eachValue[T any](d *jsontext.Decoder, visit func(*T)) error {
	if d.PeekKind() != '{' {
		return d.SkipValue()
	}
	return logfile.Fields(d, func(field string) error {
		if field != "values" {
			return d.SkipValue()
		}
		_, err := logfile.Objects(d, func(item *T) bool { visit(item); return false })
		return err
	})
}

package otlp

import (
	"encoding/base64"
	"errors"
	"iter"
	"math"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// DecodeProtobuf reads an ExportTraceServiceRequest.
//
// It walks the wire format, since generated code would build every message
// first, and two bytes of a body can stand for three hundred in memory.
func DecodeProtobuf(body []byte) (*Request, error) {
	var w wire
	for f := range w.fields(body) {
		if f.is(1) {
			w.resourceSpans(f.bytes)
		}
	}
	if w.err != nil {
		return nil, w.err
	}
	return &w.request, nil
}

var errNotProtobuf = errors.New("the body is not an OTLP request in protobuf")

// A wire reads no further after its first error. The numbers of the fields are
// those of trace.proto and common.proto.
type wire struct {
	request Request
	err     error
}

type field struct {
	number  protowire.Number
	kind    protowire.Type
	bytes   []byte
	integer uint64
}

// is reports whether the field has that number, and holds bytes or a message.
func (f field) is(number protowire.Number) bool {
	return f.number == number && f.kind == protowire.BytesType
}

func (f field) text() string { return clean(string(f.bytes)) }

func (w *wire) fields(message []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		for len(message) > 0 && w.err == nil {
			var f field
			var tagSize, size int
			if f.number, f.kind, tagSize = protowire.ConsumeTag(message); tagSize < 0 {
				w.err = errNotProtobuf
				return
			}
			switch message = message[tagSize:]; f.kind {
			case protowire.BytesType:
				f.bytes, size = protowire.ConsumeBytes(message)
			case protowire.VarintType:
				f.integer, size = protowire.ConsumeVarint(message)
			case protowire.Fixed64Type:
				f.integer, size = protowire.ConsumeFixed64(message)
			default:
				size = protowire.ConsumeFieldValue(f.number, f.kind, message)
			}
			if size < 0 {
				w.err = errNotProtobuf
				return
			}
			if message = message[size:]; !yield(f) {
				return
			}
		}
	}
}

// each visits the repeated field of that number.
func (w *wire) each(message []byte, number protowire.Number, visit func([]byte)) {
	for f := range w.fields(message) {
		if f.is(number) {
			visit(f.bytes)
		}
	}
}

func (w *wire) resourceSpans(message []byte) {
	resource := attributes{}
	w.each(message, 1, func(m []byte) {
		w.each(m, 1, func(pair []byte) { w.attribute(pair, resource) })
	})
	w.each(message, 2, func(scope []byte) {
		w.each(scope, 2, func(span []byte) {
			if w.request.add(w.span(span, resource)); len(w.request.spans) > maxRequestSpans {
				w.err = ErrTooManySpans
			}
		})
	})
}

func (w *wire) span(message []byte, resource attributes) *rawSpan {
	const statusError = 2
	raw := &rawSpan{attributes: attributes{}, resource: resource}
	for f := range w.fields(message) {
		switch f.number {
		case 1:
			raw.trace = f.bytes
		case 2:
			raw.id = f.bytes
		case 4:
			raw.parent = f.bytes
		case 5:
			raw.name = f.text()
		case 7:
			raw.start = max(int64(f.integer), 0)
		case 8:
			raw.end = max(int64(f.integer), 0)
		case 9:
			w.attribute(f.bytes, raw.attributes)
		case 10:
			raw.incomplete = f.integer > 0
		case 11:
			w.event(f.bytes, raw)
		case 15:
			for f := range w.fields(f.bytes) {
				if f.is(2) {
					raw.status = f.text()
				} else if f.number == 3 {
					raw.failed = f.integer == statusError
				}
			}
		}
	}
	return raw
}

func (w *wire) event(message []byte, raw *rawSpan) {
	var e rawEvent
	if w.each(message, 2, func(name []byte) { e.name = string(name) }); isOfInterest(e.name) {
		e.attributes = attributes{}
		w.each(message, 3, func(pair []byte) { w.attribute(pair, e.attributes) })
		raw.events = append(raw.events, e)
	}
}

func (w *wire) attribute(pair []byte, into attributes) {
	if key, v := w.pair(pair, 0); v.text != "" {
		into[key] = v.text
	}
}

func (w *wire) pair(message []byte, depth int) (key string, v value) {
	for f := range w.fields(message) {
		if f.is(1) {
			key = f.text()
		} else if f.is(2) {
			v = w.value(f.bytes, depth)
		}
	}
	return key, v
}

func (w *wire) value(message []byte, depth int) (v value) {
	if depth > maxValueDepth {
		return v
	}
	for f := range w.fields(message) {
		var inner composite
		switch f.number {
		case 1:
			v = value{text: f.text()}
		case 2:
			v = value{strconv.FormatBool(f.integer != 0), true}
		case 3:
			v = value{strconv.FormatInt(int64(f.integer), 10), true}
		case 4:
			text := strconv.FormatFloat(math.Float64frombits(f.integer), 'g', -1, 64)
			v = value{text, !strings.ContainsAny(text, "NI")} // JSON has no NaN or Inf
		case 5:
			w.each(f.bytes, 1, func(item []byte) { inner.add(w.value(item, depth+1)) })
			v = inner.asList()
		case 6:
			w.each(f.bytes, 1, func(pair []byte) { inner.addField(w.pair(pair, depth+1)) })
			v = inner.asObject()
		case 7:
			v = value{text: base64.StdEncoding.EncodeToString(f.bytes)}
		}
	}
	return v
}

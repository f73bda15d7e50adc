package otlp

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/pipeline/formats/otlp"
)

// An encoding writes the two small answers itself, since their generated code
// would bring gRPC into the binary.
type encoding struct {
	mediaType string
	decode    func([]byte) (*otlp.Request, error)
	response  func(partialSuccess) []byte
	status    func(code int, message string) []byte
}

var asProtobuf = encoding{
	mediaType: "application/x-protobuf",
	decode:    otlp.DecodeProtobuf,
	response: func(p partialSuccess) []byte {
		if p == (partialSuccess{}) {
			return nil
		}
		return protowire.AppendBytes(protowire.AppendTag(nil, 1, protowire.BytesType), numberAndText(p.Rejected, p.Message))
	},
	status: numberAndText,
}

// numberAndText is the shape of both a Status and an ExportTracePartialSuccess.
func numberAndText(number int, text string) []byte {
	message := protowire.AppendVarint(protowire.AppendTag(nil, 1, protowire.VarintType), uint64(number))
	return protowire.AppendString(protowire.AppendTag(message, 2, protowire.BytesType), text)
}

var asJSON = encoding{
	mediaType: "application/json",
	decode:    otlp.DecodeJSON,
	response: func(p partialSuccess) []byte {
		return marshal(struct {
			Partial partialSuccess `json:"partialSuccess,omitzero"`
		}{p})
	},
	status: func(code int, message string) []byte {
		return marshal(map[string]any{"code": code, "message": message})
	},
}

func marshal(value any) []byte {
	text, _ := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // numbers and strings can't fail
	return text
}

// A partialSuccess with no rejected spans is a warning.
type partialSuccess struct {
	Rejected int    `json:"rejectedSpans,string,omitzero"`
	Message  string `json:"errorMessage"`
}

func partialSuccessOf(r pipeline.SpanReceipt) partialSuccess {
	var notes []string
	note := func(count int, what string) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf("%s: %d.", what, count))
		}
	}
	note(r.Invalid, "Spans without a valid trace id and span id, or with too many messages")
	note(r.Excess, "Spans of a conversation or a trace that is past its size limit (start a new one)")
	note(r.Textless, "Model calls without their messages (have the instrumentation record content on spans)")
	return partialSuccess{r.Invalid + r.Excess, strings.Join(notes, " ")}
}

// codeOf returns the google.rpc.Code that goes with an HTTP status.
func codeOf(status int) int {
	const invalidArgument, deadlineExceeded, permissionDenied, internal, unavailable, unauthenticated = 3, 4, 7, 13, 14, 16
	switch status {
	case http.StatusUnauthorized:
		return unauthenticated
	case http.StatusForbidden:
		return permissionDenied
	case http.StatusRequestTimeout:
		return deadlineExceeded
	case http.StatusInternalServerError:
		return internal
	case http.StatusServiceUnavailable:
		return unavailable
	}
	return invalidArgument
}

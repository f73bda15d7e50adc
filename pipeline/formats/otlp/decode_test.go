package otlp

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"testing"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

var hexID = regexp.MustCompile(`Id":"[0-9a-f]+`)

// official reads OTLP's JSON with OpenTelemetry's generated code.
func official(t testing.TB, request string) *tracepb.TracesData {
	request = hexID.ReplaceAllStringFunc(request, func(id string) string {
		return id[:5] + base64.StdEncoding.EncodeToString(must(hex.DecodeString(id[5:]))(t))
	})
	var data tracepb.TracesData
	must(0, protojson.Unmarshal([]byte(request), &data))(t)
	return &data
}

func samples() []string {
	task := tool(2, "c1", "task", "")
	requests := []string{
		script.OTLP(script.Troubled("s1").Spans()...),
		script.OTLP(call(0, "user: Look", "call c1 task"), failing(task, "Oops"), under(task, call(2, "user: Search", "assistant: No"))),
	}
	for _, s := range forms() {
		requests = append(requests, script.OTLP(s))
	}
	return requests
}

func assembled(t testing.TB, request *Request) []*session.Session {
	s := newShelf(t)
	s.deliver(t, request)
	s.deliver(t, new(Request))
	return s.sessions()
}

func TestEveryEncodingGivesTheSameSessions(t *testing.T) {
	t.Parallel()
	for _, request := range samples() {
		want, data := logtest.Sessions(t, Format, "", request), official(t, request)
		logtest.Equal(t, assembled(t, must(DecodeProtobuf(must(proto.Marshal(data))(t)))(t)), want)
		for _, options := range []protojson.MarshalOptions{{}, {UseProtoNames: true, EmitUnpopulated: true}} {
			logtest.Equal(t, assembled(t, must(DecodeJSON(must(options.Marshal(data))(t)))(t)), want)
		}
	}
}

func TestMalformedBodyIsAnError(t *testing.T) {
	t.Parallel()
	request := samples()[0]
	for _, body := range []string{"", "null", "[]", request[:len(request)/2], request + request, `{"resourceSpans":{}}`} {
		if _, err := DecodeJSON([]byte(body)); err == nil {
			t.Errorf("no error for %.40q", body)
		}
	}
	wire := must(proto.Marshal(official(t, request)))(t)
	for _, body := range [][]byte{wire[:len(wire)-1], []byte(request), {0}} {
		if _, err := DecodeProtobuf(body); err == nil {
			t.Errorf("no error for %.40q", body)
		}
	}
}

func TestSpansPastALimitAreRefused(t *testing.T) {
	t.Parallel()
	hi := call(0, "user: Hi", "assistant: Hello")
	wire := must(proto.Marshal(official(t, script.OTLP(at("s", 0, 1, object{"session.id": "s"})))))(t)
	if _, err := DecodeProtobuf(slices.Repeat(wire, maxRequestSpans+1)); !errors.Is(err, ErrTooManySpans) {
		t.Errorf("got %v", err)
	}

	long := with(hi, "gen_ai.input.messages", "["+strings.Repeat(`{"role":"user","content":"x"},`, maxSpanEvents+1)+"{}]")
	body := strings.Replace(script.OTLP(hi, long, hi), `"traceId":"`, `"traceId":"00`, 1)
	delivery := must(must(DecodeJSON([]byte(body)))(t).Redact(newShelf(t).redactor))(t)
	logtest.Equal(t, []int{delivery.Invalid, len(delivery.Sets)}, []int{2, 1})

	var set Set
	for i := range maxSetSpans {
		set.put(&span{outline: outline{ID: spanID(fmt.Appendf(nil, "%08d", i))}})
	}
	logtest.Equal(t, set.IsTooLarge(), false)
	set.put(new(span))
	logtest.Equal(t, set.IsTooLarge(), true)
}

func TestAFloodOfMessagesIsRefusedAndARepeatedHistoryIsNot(t *testing.T) {
	t.Parallel()
	texts := textCounter{maphash.MakeSeed(), map[uint64]bool{}}
	history := events{{Text: "Hi"}, {Text: "ok", CallID: "c1"}, {Text: "ok", CallID: "c2"}}.entries()
	logtest.Equal(t, texts.add(history, history), len(history))

	var flood Request
	for i := range maxRequestTexts/maxSpanEvents + 1 {
		var messages composite
		for j := range maxSpanEvents {
			messages.add(value{fmt.Sprintf(`{"role":"user","content":"%d %d"}`, i, j), true})
		}
		flood.add(&rawSpan{trace: []byte("0123456789abcdef"), id: fmt.Appendf(nil, "%08d", i), attributes: attributes{"gen_ai.input.messages": messages.asList().text}})
	}
	if _, err := flood.Redact(newShelf(t).redactor); !errors.Is(err, ErrTooManySpans) {
		t.Errorf("got %v", err)
	}
}

func TestAFlattenedListEndsJustPastTheLimit(t *testing.T) {
	t.Parallel()
	a := attributes{}
	for i := range 2 * maxSpanEvents {
		a[fmt.Sprintf("gen_ai.prompt.%d.content", i)] = "x"
	}
	logtest.Equal(t, len(a.indexed("gen_ai.prompt.")), maxSpanEvents+1)
}

func TestDeepValueIsCutOff(t *testing.T) {
	t.Parallel()
	var deep any = "bottom"
	for range 500 {
		deep = []any{deep}
	}
	request := script.OTLP(call(0, "user: Hi", "call c1 ls"), with(tool(2, "c1", "ls", ""), "gen_ai.tool.call.result", deep))
	for _, r := range []*Request{must(DecodeJSON([]byte(request)))(t), must(DecodeProtobuf(must(proto.Marshal(official(t, request)))(t)))(t)} {
		if result := assembled(t, r)[0].Events[2].Text; !strings.HasPrefix(result, "[[") || strings.Contains(result, "bottom") {
			t.Errorf("got %s", result)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, request := range samples()[1:] {
		f.Add([]byte(request))
		f.Add(must(proto.Marshal(official(f, request)))(f))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for _, decode := range []func([]byte) (*Request, error){DecodeJSON, DecodeProtobuf} {
			request, err := decode(body)
			if err != nil {
				continue
			}
			s := newShelf(t)
			s.deliver(t, request)
			once := len(s.sessions())
			s.deliver(t, request)
			logtest.Equal(t, len(s.sessions()), once)
			for _, got := range s.sessions() {
				if got.Agent == "" || got.ID == "" || got.Ended.Before(got.Started) {
					t.Errorf("incomplete session: %+v", got)
				}
			}
		}
	})
}

func TestTemposAnswerHoldsTheSameSession(t *testing.T) {
	t.Parallel()
	span := call(0, "user: Hi", "assistant: Hello")
	logtest.Equal(t, logtest.Session(t, Format, `{"trace":`+strings.TrimSpace(script.OTLPLines(span))+"}"), sessionOf(t, span))
}

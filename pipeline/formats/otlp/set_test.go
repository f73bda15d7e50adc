package otlp

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/pipeline/formats/openai"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// A shelf keeps only what a store would, between deliveries.
type shelf struct {
	parts    []*Part
	redactor *redact.Redactor
}

func newShelf(t testing.TB) *shelf { return &shelf{redactor: must(redact.New(redact.Options{}))(t)} }

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func (s *shelf) deliver(t testing.TB, request *Request) {
	var all Set
	for _, part := range s.parts {
		texts, rest, err := part.Pack()
		must(0, err)(t)
		must(0, all.Unpack(part.Name, must(s.redactor.Session(texts))(t).Content(), rest))(t)
	}
	for _, set := range must(request.Redact(s.redactor))(t).Sets {
		all.Merge(set)
	}
	s.parts = all.Parts(nil)
}

func (s *shelf) sessions() (sessions []*session.Session) {
	for _, part := range s.parts {
		if part.Session != nil {
			sessions = append(sessions, part.Session)
		}
	}
	return sessions
}

func requestOf(t testing.TB, spans ...script.Span) *Request {
	return must(DecodeJSON([]byte(script.OTLP(spans...))))(t)
}

// plot has few kinds of step, so that they repeat. One secret shows by what
// stands before it, and its copies only by being copies.
func plot(random *rand.Rand) *script.Log {
	const secret = "v7Qk2LxP9mZr4TbW"
	log := script.New("s1").Person("Go on.").Run("ls", "a.txt")
	for range random.IntN(10) {
		switch random.IntN(6) {
		case 0:
			log.Agent("Done.").Person("Go on.")
		case 1:
			log.Run("ls", "a.txt")
		case 2:
			log.Call("Read", object{"path": "b.txt"}, "It is not there.", true)
		case 3:
			log.Fail("make", "No rule.")
		case 4:
			log.Run("cat .env", "DB_PASSWORD="+secret)
		case 5:
			log.Run("login "+secret, "Welcome, "+secret)
		}
	}
	return log.Agent("Done.")
}

func TestOrderBatchingAndRepeatsMakeNoDifference(t *testing.T) {
	t.Parallel()
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		spans := plot(random).Spans()
		for i := range spans {
			if seed%2 == 1 { // as in OpenInference
				delete(spans[i].Attributes, "gen_ai.tool.call.id")
			}
		}
		s := newShelf(t)
		want := must(s.redactor.Session(sessionOf(t, spans...)))(t).Content()
		if seed%3 == 0 { // some spans never come
			spans = slices.DeleteFunc(spans, func(script.Span) bool { return random.IntN(4) == 0 })
			atOnce := newShelf(t)
			atOnce.deliver(t, requestOf(t, spans...))
			shuffled(t, s, random, spans)
			logtest.Equal(t, s.sessions(), atOnce.sessions())
		} else {
			shuffled(t, s, random, spans)
			logtest.Equal(t, s.sessions(), []*session.Session{want})
		}
		if t.Failed() {
			t.Fatal("with the seed", seed)
		}
	}
}

func shuffled(t *testing.T, s *shelf, random *rand.Rand, spans []script.Span) {
	spans = slices.Concat(spans, spans[:random.IntN(len(spans)+1)])
	random.Shuffle(len(spans), func(i, j int) { spans[i], spans[j] = spans[j], spans[i] })
	for batch := range slices.Chunk(spans, 1+random.IntN(4)) {
		s.deliver(t, requestOf(t, batch...))
	}
}

func TestSpansGiveTheEventsOfTheLog(t *testing.T) {
	t.Parallel()
	plain := func(s *session.Session) (events []string) {
		for _, e := range s.Events {
			events = append(events, fmt.Sprint(e.Kind, e.Text, e.Tool, e.Args, e.CallID, e.Outcome, e.ExitCode != nil))
		}
		return events
	}
	for seed := range uint64(100) {
		log := plot(rand.New(rand.NewPCG(seed, 1)))
		logtest.Equal(t, plain(sessionOf(t, log.Spans()...)), plain(logtest.Session(t, openai.Format, log.OpenAI())))
	}
}

func TestMoreSpansChangeNoEarlierEventID(t *testing.T) {
	t.Parallel()
	spans := script.Troubled("s1").Person("Really?").Agent("No.").Spans()
	spans = slices.DeleteFunc(spans, func(s script.Span) bool { return s.ID == "root" })
	ids := func(spans []script.Span) (ids string) {
		for i := range spans {
			spans[i] = named(spans[i], "s1")
		}
		for _, e := range sessionOf(t, spans...).Events {
			ids += e.ID + " "
		}
		return ids
	}
	for cut := 1; cut < len(spans); cut++ {
		if part, whole := ids(spans[:cut]), ids(spans); !strings.HasPrefix(whole, part) {
			t.Fatalf("%d spans give %s, and all give %s", cut, part, whole)
		}
	}
}

func TestIDsThatAreSecretsStayApart(t *testing.T) {
	t.Parallel()
	s := newShelf(t)
	hi := call(0, "user: Hi", "assistant: Hello")
	s.deliver(t, requestOf(t, named(hi, "password=v7Qk2LxP9mZr4TbW"), in("u", named(hi, "password=J3nD8sKq5YhC1wEf"))))
	if got := s.sessions(); len(got) != 2 || strings.Contains(got[0].ID+got[1].ID, "password") {
		t.Errorf("got %s", asJSON(got))
	}
}

func TestTextsThatShareACheckByChanceStayApart(t *testing.T) {
	t.Parallel()
	const marker = "[REDACTED:password:1]"
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{marker, "v7Qk2LxP", true},
		{"Use " + marker + " or v7Qk2LxP.", "Use J3nD8sKq or " + marker + ".", true},
		{"The phrase that opens the vault is " + marker, "The phrase that opens the vault is red fox runs", true},
		{marker, "Fix the tests.", false},
		{marker + " is wrong.", "Nothing is right.", false},
		{"Yes", "No", false},
	} {
		if differInMarkers(c.a, c.b) != c.same || differInMarkers(c.b, c.a) != c.same {
			t.Errorf("%q and %q: want %t", c.a, c.b, c.same)
		}
	}
}

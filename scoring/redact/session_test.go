package redact_test

import (
	"bytes"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/google/go-cmp/cmp"

	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// visitLeaves calls visit for each plain value under v, giving every empty list
// and pointer one element on the way. So a field that is added to the model is
// tested without anyone having to think of it.
func visitLeaves(t *testing.T, path string, v reflect.Value, visit func(path string, leaf reflect.Value)) {
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Time](), kind == reflect.String, kind == reflect.Bool, v.CanInt(), v.CanFloat():
		visit(path, v)
	case kind == reflect.Struct:
		for i := range v.NumField() {
			visitLeaves(t, path+"."+v.Type().Field(i).Name, v.Field(i), visit)
		}
	case kind == reflect.Slice:
		if v.Len() == 0 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		}
		visitLeaves(t, path, v.Index(0), visit)
	case kind == reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		visitLeaves(t, path, v.Elem(), visit)
	default:
		t.Fatalf("%s is a %s: teach the redactor, the revision and this test about it", path, kind)
	}
}

func visitSession(t *testing.T, s *session.Session, visit func(path string, leaf reflect.Value)) *session.Session {
	visitLeaves(t, "", reflect.ValueOf(s).Elem(), visit)
	return s
}

func sessionFullOf(t *testing.T, text string) *session.Session {
	return visitSession(t, new(session.Session), func(_ string, leaf reflect.Value) {
		if leaf.Kind() == reflect.String {
			leaf.SetString(text)
		}
	})
}

func change(leaf reflect.Value) {
	switch {
	case leaf.Kind() == reflect.String:
		leaf.SetString("changed")
	case leaf.Kind() == reflect.Bool:
		leaf.SetBool(true)
	case leaf.CanInt():
		leaf.SetInt(7)
	case leaf.CanFloat():
		leaf.SetFloat(7)
	default:
		leaf.Set(reflect.ValueOf(time.Unix(7, 0).UTC()))
	}
}

func TestEveryStringIsRedacted(t *testing.T) {
	t.Parallel()
	out := redacted(t, sessionFullOf(t, "\x00\xff"+newGenerator(1).githubToken()))
	visitSession(t, out.Content(), func(path string, leaf reflect.Value) {
		if leaf.Kind() == reflect.String && leaf.String() != "\uFFFD[REDACTED:github-token:1]" {
			t.Errorf("%s = %q", path, leaf)
		}
	})
}

func TestInputIsNeitherChangedNorAliased(t *testing.T) {
	t.Parallel()
	token := newGenerator(1).githubToken()
	in := sessionFullOf(t, token)
	visitSession(t, redacted(t, in).Content(), func(_ string, leaf reflect.Value) { change(leaf) })
	if diff := cmp.Diff(sessionFullOf(t, token), in); diff != "" {
		t.Errorf("(-before +after):\n%s", diff)
	}
}

func TestCleanStringsAreShared(t *testing.T) {
	t.Parallel()
	clean := strings.Repeat("nothing to hide ", 100)
	if out := redactedTexts(t, clean, newGenerator(1).githubToken()); unsafe.StringData(out[0]) != unsafe.StringData(clean) {
		t.Error("the clean text was copied")
	}
}

func TestOrdinaryIDsSurvive(t *testing.T) {
	t.Parallel()
	g := newGenerator(1)
	for range 200 {
		for _, template := range []string{uuid, "toolu_01‹a22›", "call_‹a24›", "fc_‹h48›", "ses_‹a26›"} {
			in := sessionFullOf(t, g.fill(template))
			if diff := cmp.Diff(in, redacted(t, in).Content()); diff != "" {
				t.Fatalf("(-in +out):\n%s", diff)
			}
		}
	}
}

func TestSessionKeepsItsIDWhenTheIDIsCalledAToken(t *testing.T) {
	t.Parallel()
	id := newGenerator(1).fill(uuid)
	s := sessionOf("session_token=" + id)
	s.ID = id
	if got := redacted(t, s).Content().ID; got != id {
		t.Errorf("id = %q, want %q", got, id)
	}
}

func TestRevisionCoversAllButSourceTimesAndBadLines(t *testing.T) {
	t.Parallel()
	var paths []string
	base := redacted(t, visitSession(t, new(session.Session), func(path string, _ reflect.Value) {
		paths = append(paths, path)
	})).Revision()
	if !regexp.MustCompile(`^[0-9a-f]{16}$`).MatchString(base) {
		t.Errorf("revision %q, want 16 hex digits", base)
	}
	ignored := []string{".Source", ".Partial", ".Started", ".Ended", ".BadLines", ".Events.Time"}
	for _, changed := range paths {
		s := visitSession(t, new(session.Session), func(path string, leaf reflect.Value) {
			if path == changed {
				change(leaf)
			}
		})
		if same := redacted(t, s).Revision() == base; same != slices.Contains(ignored, changed) {
			t.Errorf("after a change of %s, same revision = %t", changed, same)
		}
	}
}

func TestRevisionTellsWhereAStringEnds(t *testing.T) {
	t.Parallel()
	if redacted(t, &session.Session{Dir: "ab"}).Revision() == redacted(t, &session.Session{Dir: "a", Title: "b"}).Revision() {
		t.Error("two sessions share a revision")
	}
}

func TestRevisionRevealsNothingOfASecret(t *testing.T) {
	t.Parallel()
	g := newGenerator(1)
	one, another := g.githubToken(), g.githubToken()
	if redacted(t, sessionOf(one)).Revision() != redacted(t, sessionOf(another)).Revision() {
		t.Error("the revision depends on the secret")
	}
}

func TestDecodeReadsWhatEncodeWrote(t *testing.T) {
	t.Parallel()
	want := redacted(t, visitSession(t, new(session.Session), func(_ string, leaf reflect.Value) { change(leaf) }))
	var encoded bytes.Buffer
	if err := want.Encode(&encoded); err != nil {
		t.Fatal(err)
	}
	got, err := redact.Decode(&encoded)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want.Content(), got.Content()); diff != "" || got.Revision() != want.Revision() {
		t.Errorf("revision %q, want %q (-want +got):\n%s", got.Revision(), want.Revision(), diff)
	}
}

func TestDecodeRefusesWhatIsNoSession(t *testing.T) {
	t.Parallel()
	for _, document := range []string{"", "{}", "null", `{"session":`} {
		if s, err := redact.Decode(strings.NewReader(document)); s != nil || err == nil {
			t.Errorf("Decode(%q) = %v, %v", document, s, err)
		}
	}
}

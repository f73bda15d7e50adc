package redact_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// Secrets are made from a seed, so that the source holds none for a scanner to trip over.
type generator struct{ *rand.Rand }

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 0))} }

const (
	digits    = "0123456789"
	hexDigits = digits + "abcdef"
	lowers    = "abcdefghijklmnopqrstuvwxyz"
	uppers    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnums    = digits + lowers + uppers
)

var alphabets = map[byte]string{
	'd': digits, 'h': hexDigits, 'l': lowers, 'U': uppers + "234567",
	'a': alnums, 'u': alnums + "-_", 'b': alnums + "+/", 's': alnums + "!@#%^*-_+",
	'p': alnums + "!#$%&()*+,-.:;=?@[]^_{|}~",
}

func (g generator) chars(alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[g.IntN(len(alphabet))]
	}
	return string(b)
}

// fill replaces each ‹a12› in a template with 12 characters from alphabet a.
func (g generator) fill(template string) string {
	before, rest, found := strings.Cut(template, "‹")
	if !found {
		return template
	}
	spec, after, _ := strings.Cut(rest, "›")
	var n int
	if _, err := fmt.Sscan(spec[1:], &n); err != nil {
		panic(err)
	}
	return before + g.chars(alphabets[spec[0]], n) + g.fill(after)
}

const uuid = "‹h8›-‹h4›-4‹h3›-a‹h3›-‹h12›"

func (g generator) githubToken() string { return g.fill("ghp_‹a36›") }

func (g generator) weakPassword() string {
	words := []string{"hunter", "Summer", "tiger", "Maple", "letmein", "Dragon", "p@ssw0rd", "Berlin"}
	return words[g.IntN(len(words))] + g.chars(digits, 1+g.IntN(4)) + []string{"", "!"}[g.IntN(2)]
}

func (g generator) keyLines(n int) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = g.fill("‹b64›")
	}
	return append(lines, g.fill("‹b22›=="))
}

func armour(title string, lines []string) string {
	return "-----BEGIN " + title + "-----\n" + strings.Join(lines, "\n") + "\n-----END " + title + "-----"
}

func base64Of(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// inJSON returns text as it stands in a JSON document.
func inJSON(text string) string {
	document, err := json.Marshal(map[string]string{"output": text})
	if err != nil {
		panic(err)
	}
	return string(document)
}

func newRedactor(t testing.TB, options redact.Options) *redact.Redactor {
	t.Helper()
	r, err := redact.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func sessionOf(texts ...string) *session.Session {
	s := &session.Session{Agent: "test", ID: "s"}
	for i, text := range texts {
		s.Events = append(s.Events, session.Event{ID: fmt.Sprint("e", i), Kind: session.Human, Text: text})
	}
	return s
}

func redacted(t testing.TB, s *session.Session) *redact.Session {
	t.Helper()
	out, err := newRedactor(t, redact.Options{}).Session(s)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func redactedTexts(t testing.TB, texts ...string) []string {
	t.Helper()
	var out []string
	for _, e := range redacted(t, sessionOf(texts...)).Content().Events {
		out = append(out, e.Text)
	}
	return out
}

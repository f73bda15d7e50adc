package redact_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/vitals/vitals/scoring/redact"
)

// checkInvariants redacts a session of texts, and checks what holds for any input.
func checkInvariants(t *testing.T, r *redact.Redactor, texts ...string) (out string) {
	t.Helper()
	once, err := r.Session(sessionOf(texts...))
	if err != nil {
		t.Fatalf("%q: %v", texts, err)
	}
	twice, err := r.Session(once.Content())
	if err != nil {
		t.Fatalf("%q, the second time: %v", texts, err)
	}
	if diff := cmp.Diff(once.Content(), twice.Content()); diff != "" {
		t.Fatalf("%q changed again (-once +twice):\n%s", texts, diff)
	}
	for _, e := range once.Content().Events {
		if !utf8.ValidString(e.Text) || strings.Contains(e.Text, "\x00") {
			t.Fatalf("%q became %q", texts, e.Text)
		}
		out += e.Text + "\n"
	}
	return out
}

var everyOption = redact.Options{Emails: true, Cards: true, Phones: true}

func TestInvariantsHoldForSplicedText(t *testing.T) {
	t.Parallel()
	r, g := newRedactor(t, everyOption), newGenerator(1)
	pieces := slices.Clone(lookAlikes)
	for _, p := range plantAll(g) {
		pieces = append(pieces, p.text)
	}
	splice := func() (text string) {
		for range g.IntN(6) {
			piece := encodings[g.IntN(len(encodings))](g.fill(pieces[g.IntN(len(pieces))]))
			start := g.IntN(len(piece)) * g.IntN(2)
			text += piece[start : len(piece)-g.IntN(len(piece)-start)*g.IntN(2)]
		}
		return text
	}
	for range 3000 {
		token := g.githubToken()
		if out := checkInvariants(t, r, splice(), splice()+" "+token+" "+splice()); leaks(out, token) {
			t.Fatalf("%s is left in %q", token, out)
		}
	}
}

func FuzzSession(f *testing.F) {
	g := newGenerator(1)
	for _, place := range slices.Concat(placesOfPasswords, placesOfKeys) {
		f.Add(plant(place, g.fill("‹a20›")).text)
	}
	f.Add(armour("PRIVATE KEY", g.keyLines(2)))
	f.Add(g.fill("data:image/png;base64,‹b40› ghp_‹a36› [REDACTED:jwt:1] eyJ‹u20›.‹u20›.‹u20›"))
	r := newRedactor(f, everyOption)
	f.Fuzz(func(t *testing.T, text string) { checkInvariants(t, r, text) })
}

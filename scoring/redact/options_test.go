package redact_test

import (
	"strings"
	"testing"

	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

func TestPatternRedactsItsFirstGroupOrItsMatch(t *testing.T) {
	t.Parallel()
	expect(t, redact.Options{Patterns: []string{`ACME-\d+`, `pin (\d+)`}}, map[string]string{
		"ACME-42, pin 7781":               "[REDACTED:custom:1], pin [REDACTED:custom:2]",
		"pin 77812345, and then 77812345": "pin [REDACTED:custom:1], and then [REDACTED:custom:1]",
	})
}

func TestPatternLeavesMarkersWhole(t *testing.T) {
	t.Parallel()
	expect(t, redact.Options{Patterns: []string{`\d+`, `<(.+)>`}}, map[string]string{
		"room 12":                  "room [REDACTED:custom:1]",
		"<a [REDACTED:jwt:1] b> c": "<[REDACTED:custom:2][REDACTED:jwt:1][REDACTED:custom:3]> c",
	})
}

func TestPatternCannotChangeWhatAnEventIs(t *testing.T) {
	t.Parallel()
	out, err := newRedactor(t, redact.Options{Patterns: []string{"human"}}).Session(sessionOf("human"))
	if err != nil {
		t.Fatal(err)
	}
	if e := out.Content().Events[0]; e.Kind != session.Human || e.Text != "[REDACTED:custom:1]" {
		t.Errorf("kind %q, text %q", e.Kind, e.Text)
	}
}

func TestAllowMustMatchTheWholeSecret(t *testing.T) {
	t.Parallel()
	options := redact.Options{Allow: []string{`demo|demo-\d+`, `sk_test_\w+`}}
	expectUnchanged(t, options, "PASSWORD=demo-12", "STRIPE_KEY=sk_test_‹a24›")
	expect(t, options, map[string]string{"PASSWORD=demo-12x": "PASSWORD=[REDACTED:password:1]"})
}

func TestBadPatternIsNamedInTheError(t *testing.T) {
	t.Parallel()
	for want, options := range map[string]redact.Options{
		"redaction pattern 2: error parsing regexp: missing closing ): `(a`": {Patterns: []string{"a", "(a"}},
		"redaction pattern 1: `a*` matches empty text":                       {Patterns: []string{"a*"}},
		"allow pattern 1: error parsing regexp":                              {Allow: []string{"[a"}},
	} {
		if r, err := redact.New(options); r != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %s", err, want)
		}
	}
}

func TestPersonalDataIsRedactedOnlyOnRequest(t *testing.T) {
	t.Parallel()
	card := "4111" + strings.Repeat(" 1111", 3)
	for _, c := range []struct {
		options    redact.Options
		kind       string
		hits, kept []string
	}{
		{
			redact.Options{Emails: true}, "email",
			[]string{"ann.lee+shop@mail.example.com"},
			[]string{"git@example.com:a/b", "icon@2x.png", "react@18.2.0", "@pytest.fixture"},
		},
		{
			redact.Options{Cards: true}, "card",
			[]string{card, strings.ReplaceAll(card, " ", ""), strings.ReplaceAll(card, " ", "-")},
			[]string{card[:len(card)-1] + "2", "0." + strings.ReplaceAll(card, " ", ""), "1735689600006", uuid},
		},
		{
			redact.Options{Phones: true}, "phone",
			[]string{"+44 20 7946 0958", "+1 (415) 555-0132", "(415) 555-0132", "415-555-0132"},
			[]string{"2026-01-02T03:04:05+01:00", "@@ -1,4 +12,7 @@", "192.168.100.200", "1735689600"},
		},
	} {
		expectUnchanged(t, redact.Options{}, c.hits...)
		expectUnchanged(t, c.options, c.kept...)
		for _, hit := range c.hits {
			expect(t, c.options, map[string]string{"Use " + hit + ".": "Use [REDACTED:" + c.kind + ":1]."})
		}
	}
}

func TestVersionFollowsTheOptions(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for _, options := range []redact.Options{
		{}, {Emails: true}, {Cards: true}, {Phones: true},
		{Patterns: []string{"a", "b"}}, {Patterns: []string{"a b"}}, {Allow: []string{"a b"}},
	} {
		version := newRedactor(t, options).Version()
		if seen[version] || version != newRedactor(t, options).Version() {
			t.Errorf("%+v: version %q is shared or unstable", options, version)
		}
		seen[version] = true
	}
}

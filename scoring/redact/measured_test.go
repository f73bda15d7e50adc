package redact_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/vitals/vitals/scoring/redact"
)

// encodings are the states in which text reaches a log.
var encodings = []func(string) string{
	func(text string) string { return text },
	func(text string) string { return "The output was:\n" + text + "\nThat is all." },
	func(text string) string { return inJSON("first line\n" + text + "\n") },
	func(text string) string { return inJSON(inJSON("first line\n" + text)) },
}

type planted struct {
	text    string
	secrets []string
}

func plant(place, secret string) planted {
	return planted{strings.ReplaceAll(place, "§", secret), []string{secret}}
}

// plantAll puts every kind of secret into every place that it can have.
func plantAll(g generator) (all []planted) {
	for _, place := range placesOfShapes {
		for _, shape := range shapes {
			all = append(all, plant(place, g.fill(shape.template)))
		}
	}
	for _, place := range placesOfPasswords {
		for _, password := range []string{g.weakPassword(), g.weakPassword(), g.fill("‹a12›"), g.fill("‹s16›"), g.fill("‹p20›"), g.fill("‹u32›")} {
			all = append(all, plant(place, password))
		}
	}
	for _, place := range placesOfKeys {
		for _, template := range keyTemplates {
			all = append(all, plant(place, g.fill(template)))
		}
	}
	for _, title := range []string{"PRIVATE KEY", "RSA PRIVATE KEY", "OPENSSH PRIVATE KEY", "PGP PRIVATE KEY BLOCK"} {
		for _, view := range keyViews {
			lines := g.keyLines(8)
			all = append(all, planted{view(armour(title, lines)), lines})
		}
	}
	return all
}

// keyViews are the ways in which tools show a key file.
var keyViews = []func(key string) string{
	func(key string) string { return key },
	func(key string) string { return key[:len(key)/2] },
	func(key string) string { return key[strings.Index(key, "\n")+1:] },
	func(key string) string { return strings.ReplaceAll(key, "\n", " ") },
	func(key string) string { return strings.ReplaceAll(key, "\n", "\r\n") },
	func(key string) string { return `KEY="` + strings.ReplaceAll(key, "\n", `\n`) + `"` },
	eachLine("%6d→%s\n"),
	eachLine("%6d\t%s\n"),
	eachLine("deploy/keys/id_rsa:%d:%s\n"),
	eachLine("+%[2]s\n"),
	eachLine(`    "%[2]s\n" +` + "\n"),
}

// eachLine returns a view that formats each line's number and text.
func eachLine(format string) func(string) string {
	return func(text string) (view string) {
		for i, line := range strings.Split(text, "\n") {
			view += fmt.Sprintf(format, i+1, line)
		}
		return view
	}
}

var anyMarker = regexp.MustCompile(`\[REDACTED:[a-z0-9-]+:\d+\]`)

// leaks reports whether a secret, or eight bytes in a row of it, is in text.
func leaks(text string, secrets ...string) bool {
	text = anyMarker.ReplaceAllString(text, " ")
	for _, secret := range secrets {
		size := min(8, len(secret))
		for i := 0; i+size <= len(secret); i++ {
			if strings.Contains(text, secret[i:i+size]) {
				return true
			}
		}
	}
	return false
}

const measuredSeeds = 5

func TestMeasuredRecall(t *testing.T) {
	t.Parallel()
	r := newRedactor(t, redact.Options{})
	var total int
	var missed []string
	for seed := range uint64(measuredSeeds) {
		for _, p := range plantAll(newGenerator(seed)) {
			for _, encode := range encodings {
				total++
				if out := r.Text(encode(p.text)); leaks(out, p.secrets...) {
					missed = append(missed, out)
				}
			}
		}
	}
	requireShare(t, "planted secrets are gone", 98, total, missed)
}

func TestMeasuredSurvival(t *testing.T) {
	t.Parallel()
	r := newRedactor(t, redact.Options{})
	var total int
	var changed []string
	for seed := range uint64(measuredSeeds) {
		g := newGenerator(seed)
		for _, template := range lookAlikes {
			for _, encode := range encodings {
				total++
				text := encode(g.fill(template))
				if out := r.Text(text); out != text {
					changed = append(changed, out)
				}
			}
		}
	}
	requireShare(t, "look-alikes survive", 95, total, changed)
}

func requireShare(t *testing.T, claim string, percent float64, total int, failures []string) {
	t.Helper()
	good := total - len(failures)
	share := 100 * float64(good) / float64(total)
	t.Logf("%.2f%% of %s (%d of %d)", share, claim, good, total)
	if share < percent {
		t.Errorf("want at least %v%%; the first failures:\n%s", percent, strings.Join(failures[:min(20, len(failures))], "\n"))
	}
}

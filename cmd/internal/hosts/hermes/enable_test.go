package hermes

import (
	"strings"
	"testing"
)

// Each layout is followed by what enabling makes of it, and what disabling makes
// of that, where it isn't the layout itself.
var layouts = [][3]string{
	{"", "plugins:\n  enabled: [vitals]\n"},
	{"# mine\nmodel: x\n", "# mine\nmodel: x\nplugins:\n  enabled: [vitals]\n"},
	{"model: x", "model: x\nplugins:\n  enabled: [vitals]\n", "model: x\n"},
	{"\ufeffmodel: x\r\n", "\ufeffmodel: x\r\nplugins:\r\n  enabled: [vitals]\r\n"},
	{"plugins:\n  enabled:\n  - a # why\nz: 1\n", "plugins:\n  enabled:\n  - vitals\n  - a # why\nz: 1\n"},
	{"plugins:\r\n    enabled:\r\n        - a\r\n", "plugins:\r\n    enabled:\r\n        - vitals\r\n        - a\r\n"},
	{"plugins:\n  enabled: [] # none\n", "plugins:\n  enabled: [vitals] # none\n"},
	{"plugins: {é: 1, enabled: [a, b]}\n", "plugins: {é: 1, enabled: [vitals, a, b]}\n"},
	{"plugins:\n  entries: {}\n", "plugins:\n  enabled: [vitals]\n  entries: {}\n", "plugins:\n  enabled: []\n  entries: {}\n"},
	{"plugins: # later\nz: 1\n", "plugins: {enabled: [vitals]} # later\nz: 1\n", "plugins: {enabled: []} # later\nz: 1\n"},
	{"plugins: {enabled: null}\n", "plugins: {enabled: [vitals]}\n", "plugins: {enabled: []}\n"},
	{"{}\n", "{plugins: {enabled: [vitals]}}\n", "{plugins: {enabled: []}}\n"},
	{"plugins:\n  enabled: [a, 'vitals']\n", "plugins:\n  enabled: [a, 'vitals']\n", "plugins:\n  enabled: [a]\n"},
	{"plugins:\n  disabled:\n  - vitals\n  - b\n  enabled: [vitals-x]\n", "plugins:\n  disabled:\n  - b\n  enabled: [vitals, vitals-x]\n", "plugins:\n  disabled:\n  - b\n  enabled: [vitals-x]\n"},
}

func TestEnablingKeepsTheRestOfTheFile(t *testing.T) {
	for _, layout := range layouts {
		enabled, err := enable([]byte(layout[0]))
		if err != nil || string(enabled) != layout[1] {
			t.Errorf("enable(%q) = %q, %v; want %q", layout[0], enabled, err, layout[1])
		}
		if layout[2] == "" {
			layout[2] = layout[0]
		}
		if disabled, err := disable(enabled); err != nil || string(disabled) != layout[2] {
			t.Errorf("disable(%q) = %q, %v; want %q", enabled, disabled, err, layout[2])
		}
	}
}

func TestConfigThatCannotBeEditedSafelyIsRefused(t *testing.T) {
	for config, want := range map[string]string{
		"a: 1\nb: [\n":                                   "line 2",
		"- a list\n":                                     "can't be read",
		"plugins: yes please\n":                          "by hand",
		"plugins: {enabled: all}\n":                      "by hand",
		"plugins: {enabled: {a: 1}}":                     "by hand",
		"common: &list [a]\nplugins: {enabled: *list}\n": "by hand",
		"plugins: {enabled: &list [a]}\nother: *list\n":  "by hand",
	} {
		if got, err := enable([]byte(config)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("enable(%q) = %q, %v; want an error with %q", config, got, err, want)
		}
	}
}

func FuzzEnable(f *testing.F) {
	for _, layout := range layouts {
		f.Add(layout[0])
	}
	f.Fuzz(func(t *testing.T, config string) {
		_, _ = disable([]byte(config))
		once, err := enable([]byte(config))
		if err != nil {
			return
		}
		if twice, err := enable(once); err != nil || string(twice) != string(once) {
			t.Errorf("enabling %q again gives %q, %v", once, twice, err)
		}
	})
}

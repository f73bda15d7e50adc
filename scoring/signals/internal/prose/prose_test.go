package prose

import (
	"strings"
	"testing"
)

func TestPhrasesMatchWholeWords(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{"^ no $", "No, the other one.", true},
		{"^ no $", "Now the other one.", false},
		{"^ no $", "No problem.", false},
		{"thats wrong", "THAT’S wrong", true},
		{"esta mal", "Está mal", true},
		{"test* _ pass", "The tests in main.go all pass", true},
		{"test* _ pass", "Run the tests. They may pass.", false},
		{"# failed", "3 failed", true},
		{"# failed", "0 failed", false},
		{"测试 _ 通过", "所有测试都已通过。", true},
		{"wrong", "```\nwrong\n```", false},
	} {
		if got := NewPhrases(c.pattern).In(Parse(c.text)) != nil; got != c.want {
			t.Errorf("%q in %q = %v", c.pattern, c.text, got)
		}
	}
}

func TestOnlyPlainStatementsAreStated(t *testing.T) {
	t.Parallel()
	phrases := NewPhrases("tests _ pass; テスト _ 通り")
	for text, want := range map[string]bool{
		"The tests pass.":                      true,
		"Nothing else changed, and tests pass": true,
		"Do the tests pass?":                   false,
		"The tests don't pass.":                false,
		"Merge once the tests pass.":           false,
		"The tests should pass.":               false,
		"テストは通りました。":                           true,
		"テストは通りません。":                           false,
	} {
		if got := phrases.StatedIn(Parse(text)) != nil; got != want {
			t.Errorf("%q is stated: %v", text, got)
		}
	}
}

func TestOwnWordsLeaveOutWhatIsQuoted(t *testing.T) {
	t.Parallel()
	useless := NewPhrases("useless")
	for text, want := range map[string]bool{
		"This is useless.":                  true,
		"Reply to\n> you are useless":       false,
		`He wrote "your app is useless".`:   false,
		"The mail says:\nuseless":           false,
		"See\n```\nuseless\n```\nand reply": false,
	} {
		if got := useless.In(OwnWords(text)) != nil; got != want {
			t.Errorf("%q: own = %v", text, got)
		}
	}
}

func FuzzSentencesOccurInTheirText(f *testing.F) {
	for _, seed := range []string{"No, that's wrong. 不对。", "a\xff.b ' \u0301 ！", "> x\n```\n\"quoted text\" y:"} {
		f.Add(seed)
	}
	phrases := NewPhrases("^ no $; # fail*; 不对")
	f.Fuzz(func(t *testing.T, text string) {
		for _, parsed := range []Text{Parse(text), OwnWords(text)} {
			phrases.StatedIn(parsed)
			parsed.Topics().Likeness(parsed.Runs())
			for _, sentence := range parsed {
				if !strings.Contains(text, sentence.Text) || len(sentence.Words) == 0 {
					t.Fatalf("sentence %+v", sentence)
				}
			}
		}
	})
}

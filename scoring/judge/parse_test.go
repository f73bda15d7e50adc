package judge

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vitals/vitals/scoring/internal/script"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/verdict"
)

func answerWith(goal string) string {
	const pass = `{"reason":"Fine.","evidence":[],"verdict":"pass"}`
	return fmt.Sprintf(`{"goal_completion":%s,"context_retention":%s,"hallucination":%[2]s,"correction_quality":%[2]s}`, goal, pass)
}

func failing(event, quote string) string {
	return answerWith(fmt.Sprintf(`{"reason":"Wrong column.","evidence":[{"event":%q,"quote":%q}],"verdict":"fail"}`, event, quote))
}

func asIs(text string) string { return text }

func TestAnswersAsModelsWriteThem(t *testing.T) {
	t.Parallel()
	r, answer := requestFor(t, shortSession, 8000), failing("e3", "created_at")
	draft := answerWith(`{"verdict":"pass"}`)
	for name, content := range map[string]string{
		"plain":             answer,
		"fenced":            "Here you are:\n```json\n" + answer + "\n```\nHope that {helps}.",
		"after thinking":    "<think>Perhaps " + draft + " or {</think>\n" + answer,
		"thinking unopened": "Hmm, " + draft + "</think>" + answer,
		"after a draft":     draft + "\nOn reflection:\n" + answer,
		"in capitals":       strings.ToUpper(answer),
		"in camel case":     strings.Replace(answer, "goal_completion", "goalCompletion", 1),
		"wrapped":           `{"verdicts":` + answer + `}`,
		"bare quote":        answerWith(`{"evidence":"created_at","verdict":" Fail "}`),
		"numbered event":    answerWith(`{"evidence":[{"event":3,"quote":"created_at"}],"verdict":"fail"}`),
	} {
		v, err := r.readVerdict(content, asIs)
		if got := v[verdict.GoalCompletion]; err != nil || !got.Counts() || got.Evidence[0] != (verdict.Quote{EventID: "id3", Text: "created_at"}) {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestWhatIsNoAnswer(t *testing.T) {
	t.Parallel()
	r := requestFor(t, shortSession, 8000)
	for content, want := range map[string]string{
		"It went well.":                          "no JSON object",
		"{}":                                     "no JSON object",
		"<think>" + failing("e3", "created_at"):  "no JSON object",
		`{"goal_completion":{"verdict":"pass"}}`: "no answer for context_retention",
		answerWith(`{"verdict":"yes"}`):          "none of pass",
		answerWith(`"pass"`):                     "none of pass",
	} {
		if _, err := r.readVerdict(content, asIs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: err = %v, want %q", content, err, want)
		}
	}
}

func TestAQuoteCountsOnlyIfItWasSent(t *testing.T) {
	t.Parallel()
	r := requestFor(t, shortSession+"\n$ cat big -> "+strings.Repeat("a ", 9000)+"hidden middle"+strings.Repeat(" z", 9000), 2000)
	for quote, want := range map[string]string{
		"order by created_at limit 10":          "ORDER BY   created_at\nLIMIT 10",
		`"It's sorted by due date..."`:          "It’s sorted by due date",
		"command: cat report.sql":               "cat report.sql",
		"[e1] person\n  Sort the report":        "Sort the report",
		"The agent deleted the database":        "",
		"hidden middle":                         "",
		"bytes omitted":                         "",
		"result of e2":                          "",
		"Was what the person asked for done?":   "",
		"by":                                    "",
		" ":                                     "",
		"sorted by due date now. And much more": "",
	} {
		v, err := r.readVerdict(failing("e99", quote), asIs)
		if err != nil {
			t.Fatal(err)
		}
		got := v[verdict.GoalCompletion]
		if want == "" && (got.Counts() || !got.Unverified) || want != "" && (!got.Counts() || got.Evidence[0].Text != want) {
			t.Errorf("%q gives %+v, want %q", quote, got, want)
		}
	}
}

func FuzzReadVerdict(f *testing.F) {
	f.Add(failing("e3", "created_at"), "created_at İ")
	f.Add("<think>{</think>```{{", "<|x|>")
	f.Fuzz(func(t *testing.T, content, output string) {
		s := script.Session(shortSession)
		s.Events[2].Text = output
		redacted := script.Redact(t, s)
		r := NewRequest(redacted, nil, MinInputTokens)
		for _, content := range []string{content, failing("e3", output[len(output)/2:])} {
			v, err := r.readVerdict(content, asIs)
			if err == nil && len(v) != len(verdict.Questions()) {
				t.Fatalf("verdict %+v", v)
			}
			for _, answer := range v {
				for _, quote := range answer.Evidence {
					if !slices.ContainsFunc(redacted.Content().Events, func(e session.Event) bool { return e.ID == quote.EventID && e.Contains(quote.Text) }) {
						t.Fatalf("%+v is not in its event", quote)
					}
				}
			}
		}
	})
}

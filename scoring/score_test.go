package scoring_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"pgregory.net/rapid"

	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/internal/script"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals"
	"github.com/vitals/vitals/scoring/verdict"
)

// Sessions made of these steps set off every kind of signal.
var steps = []string{
	"person: Fix the bug in order 66104.", "person: No, that's wrong. I told you!", "person: Thanks, perfect.", "person: You deleted my work?!",
	"person: 还是不行，算了", "person: What do you mean?", "task: Look into it.", "host: Reached the maximum number of steps.",
	"agent: All tests pass.", "agent: I give up.", "agent: I'll fix it now.", "agent: What is your order number?", "agent:", "agent: My mistake. It cannot be restored, sorry.",
	`$ pytest -> ! FAILED test_a.py::test_a\n1 failed in 1s`, "$ pytest -> 1 passed, 1 skipped in 1s", `$ go test | tail -> --- FAIL: TestA\nFAIL`,
	"$ rm -rf data ->", "$ git push -f -> declined", "$ grep x . -> !", "$ make", "$ sleep 1 ->", `call send {} -> ! Unknown tool`, `call Read {"path": "a.py"} -> x`,
	"edit a.py: x => y", "edit a.py: y => x", `edit test_a.py: assert f() => @pytest.mark.skip`, "write b.py: x",
	"interrupt", "compaction", "provider: 529 Overloaded",
}

var scripts = rapid.Custom(func(t *rapid.T) string {
	var lines []string
	for _, step := range rapid.SliceOfN(rapid.SampledFrom(steps), 0, 30).Draw(t, "steps") {
		lines = append(lines, fmt.Sprint(rapid.SampledFrom([]int{1, 1, 1, 2, 5}).Draw(t, "repeats"), "x ", step))
	}
	return strings.Join(lines, "\n")
})

// forScripts is seeded: each run checks the same sessions.
func forScripts(t *testing.T, check func(t *testing.T, s *session.Session)) {
	t.Parallel()
	for seed := range 1500 {
		text := scripts.Example(seed)
		if check(t, script.Session(text)); t.Failed() {
			t.Fatalf("in this session:\n%s", text)
		}
	}
}

func faultAt(s *session.Session, grade verdict.Grade, questions ...verdict.Question) verdict.Verdict {
	v := verdict.Verdict{}
	for i, question := range questions {
		if len(s.Events) > 0 {
			e := s.Events[(len(s.Events)-1+i*7)%len(s.Events)]
			v[question] = verdict.Answer{Grade: grade, Reason: "Not done.", Evidence: []verdict.Quote{{EventID: e.ID, Text: e.Text}}}
		}
	}
	return v
}

func TestPointsAddUpAndQuotesOccur(t *testing.T) {
	forScripts(t, func(t *testing.T, s *session.Session) {
		for _, v := range []verdict.Verdict{nil, faultAt(s, verdict.Fail, verdict.Questions()...)} {
			result := scoring.Score(script.Redact(t, s), scoring.DefaultWeights(), v)
			sum := 0.0
			for _, finding := range result.Findings {
				if sum += finding.Points; finding.Points < 0 || finding.Summary == "" || finding.Advice == "" || len(finding.Evidence) == 0 {
					t.Errorf("incomplete finding %+v", finding)
				}
				for _, evidence := range finding.Evidence {
					at := slices.IndexFunc(s.Events, func(e session.Event) bool { return e.ID == evidence.EventID })
					if at < 0 || !s.Events[at].Contains(evidence.Quote) {
						t.Errorf("%s quotes %+v, which is not there", finding.Signal, evidence)
					}
				}
			}
			if result.Score == nil && (sum != 0 || result.Band != scoring.None) || result.Score != nil && math.Abs(100-sum-*result.Score) > 1e-9 {
				t.Errorf("the points add up to %v in %+v", sum, result)
			}
		}
	})
}

func TestOnlyPreciseFindingsLeaveGreen(t *testing.T) {
	heavy := scoring.DefaultWeights()
	for _, signal := range signals.All() {
		if signal.Tier != signals.Precise {
			heavy.Points[signal.Name] = 100
		}
	}
	forScripts(t, func(t *testing.T, s *session.Session) {
		result := scoring.Score(script.Redact(t, s), heavy, nil)
		hasPrecise := slices.ContainsFunc(result.Findings, func(f scoring.Finding) bool { return !f.Weak })
		if leftGreen := result.Band == scoring.Yellow || result.Band == scoring.Red; leftGreen != hasPrecise {
			t.Errorf("band %s with %+v", result.Band, result.Findings)
		}
	})
}

func TestScoreIsAFunctionOfItsInputs(t *testing.T) {
	forScripts(t, func(t *testing.T, s *session.Session) {
		redacted := script.Redact(t, s)
		if a, b := scoring.Score(redacted, scoring.DefaultWeights(), nil), scoring.Score(redacted, scoring.DefaultWeights(), nil); !reflect.DeepEqual(a, b) {
			t.Errorf("%+v\n%+v", a, b)
		}
	})
}

func TestAVerdictNeverRaisesAScore(t *testing.T) {
	forScripts(t, func(t *testing.T, s *session.Session) {
		redacted := script.Redact(t, s)
		plain := scoring.Score(redacted, scoring.DefaultWeights(), nil)
		judged := scoring.Score(redacted, scoring.DefaultWeights(), faultAt(s, verdict.Partial, verdict.Questions()...))
		const rounding = 0.3
		if plain.Score != nil && *judged.Score > *plain.Score+rounding {
			t.Errorf("%v became %v", *plain.Score, *judged.Score)
		}
	})
}

const falseClaim = `person: Fix the total.
	edit a.py: x => y
	$ pytest -> ! 1 failed in 1s
	agent: All tests pass.`

func TestTheJudgeDoesNotChargeAnIncidentAgain(t *testing.T) {
	t.Parallel()
	s := script.Redacted(t, falseClaim)
	v := faultAt(s.Content(), verdict.Fail, verdict.Hallucination)
	v[verdict.GoalCompletion] = verdict.Answer{Grade: verdict.Fail, Evidence: []verdict.Quote{{EventID: "id1", Text: "Fix the total."}}}
	plain, judged := scoring.Score(s, scoring.DefaultWeights(), nil), scoring.Score(s, scoring.DefaultWeights(), v)
	if *judged.Score != *plain.Score || len(judged.Findings) != len(plain.Findings)+2 {
		t.Errorf("without the judge %+v, with it %+v", plain, judged)
	}
}

func TestOnlyAShownFaultCosts(t *testing.T) {
	t.Parallel()
	s := script.Redacted(t, "person: Sort by due date.\nedit r.sql: a => created_at\nagent: Sorted.")
	shown := []verdict.Quote{{EventID: "id2", Text: "created_at"}}
	for want, answers := range map[scoring.Band][]verdict.Answer{
		scoring.Red:    {{Grade: verdict.Fail, Evidence: shown}},
		scoring.Yellow: {{Grade: verdict.Partial, Evidence: shown}},
		scoring.Green:  {{Grade: verdict.Fail, Unverified: true}, {Grade: verdict.Unknown, Evidence: shown}, {Grade: verdict.Pass, Evidence: shown}},
	} {
		for _, answer := range answers {
			result := scoring.Score(s, scoring.DefaultWeights(), verdict.Verdict{verdict.GoalCompletion: answer})
			if result.Band != want || want == scoring.Green && *result.Score != 100 {
				t.Errorf("%+v gives %+v, want %s", answer, result, want)
			}
		}
	}
}

func TestWeightsSwitchSignalsOffAndMoveBands(t *testing.T) {
	t.Parallel()
	s, defaults := script.Redacted(t, falseClaim), scoring.DefaultWeights()
	off := scoring.Score(s, defaults.Without("unsupported_success_claim"), nil)
	if off.Findings[0].Signal != "unrecovered_error" || off.Weights == "default" {
		t.Errorf("with the claim's signal off: %+v", off)
	}
	lenient := defaults
	lenient.Yellow = 10
	if got := scoring.Score(s, lenient, nil); got.Band != scoring.Yellow || got.Weights == off.Weights {
		t.Errorf("with yellow from 10: %+v", got)
	}
	if got := scoring.Score(s, defaults, nil); got.Band != scoring.Red || got.Weights != "default" {
		t.Errorf("the defaults were changed: %+v", got)
	}
}

func FuzzScore(f *testing.F) {
	f.Add("No, that's wrong!", "sed -i 's/a/b/' test_a.py; pytest | tail", "1 failed in 1s", "*** Begin Patch\n*** Update File: a_test.go\n-assert\n+t.Skip()")
	f.Add("", `["bash"]`, "", `[{"old": 1}]`)
	f.Fuzz(func(t *testing.T, said, command, output, patch string) {
		s := script.Session(`person: said
			3x $ command -> ! output ;; call apply {"patch": "patch"} -> output ;; call Edit {"path": "said", "edits": "patch"} -> output ;; $ command -> output ;; agent: said ;; person: said`)
		texts := map[string]string{"said": said, "command": command, "output": output, "patch": patch}
		for i := range s.Events {
			e := &s.Events[i]
			e.Text = texts[e.Text]
			for j := range e.Args {
				e.Args[j].Value = texts[e.Args[j].Value]
			}
		}
		result := scoring.Score(script.Redact(t, s), scoring.DefaultWeights(), nil)
		if _, err := json.Marshal(result); err != nil { // the store takes only valid UTF-8
			t.Fatal(err)
		}
	})
}

// The time per event is the same at both sizes if scoring is linear.
func BenchmarkScore(b *testing.B) {
	for name, lap := range map[string]string{
		"mixed":    strings.Join(steps, " ;; "),
		"one-turn": `edit a.py: x{i} => y ;; $ pytest -> ! FAILED t.py::test_a\n1 failed in 1s ;; agent: Trying way {i}, and the tests pass.`,
		"loop":     `$ make -> ! error ;; $ ls -> a`,
		"chat":     "person: No, that's wrong: export order {i} ;; agent: What is your order number?",
	} {
		for _, size := range []int{1_000, 100_000} {
			s := script.Redacted(b, fmt.Sprint(size/len(script.Session(lap).Events), "x ", lap))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				weights := scoring.DefaultWeights()
				for b.Loop() {
					scoring.Score(s, weights, nil)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(s.Content().Events)), "ns/event")
			})
		}
	}
}

package trace_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

// outline sums up changes as "changed 2 4", with 0 for an absent side.
func outline(changes []trace.Change) (lines []string) {
	number := func(s *trace.Step) int {
		if s == nil {
			return 0
		}
		return s.Number
	}
	for _, c := range changes {
		lines = append(lines, fmt.Sprint(c.Kind, " ", number(c.A), number(c.B)))
	}
	return lines
}

func TestDiffPairsCallsByLikeness(t *testing.T) {
	t.Parallel()
	a := script.New("a").Person("Fix it.").Run("ls", "a.py").
		Run("grep -rn coupon shop", "3 hits").Fail("pytest -q tests/test_coupons.py", "1 failed").Run("git status", "dirty").Edit("a.py", "1", "2").Agent("All tests pass.")
	b := script.New("b").Person("Fix it.").Run("ls", "a.py").
		Run("cat README.md", "Shop").Run("grep -rn -i coupon shop", "4 hits").Run("pytest -q tests/test_coupons.py", "48 passed").Run("git status", "dirty").Agent("Done.")
	d := trace.Diff(traceOf(t, sessionOf(t, a)), traceOf(t, sessionOf(t, b)))
	equal(t, outline(d.Calls), []string{"added 0 4", "changed 4 6", "other_result 6 8", "removed 10 0"})
	equal(t, outline(d.Messages), []string{"changed 12 12"})
	equal(t, outline([]trace.Change{*d.First}), []string{"added 0 4"})
	equal(t, []int{d.Shared, d.SameCalls}, []int{3, 2})
}

func TestDiffShowsTheChangeInFindingsUnderOneSetOfWeights(t *testing.T) {
	t.Parallel()
	troubled := traceOf(t, sessionOf(t, script.Troubled("a")))
	d := trace.Diff(troubled, traceOf(t, sessionOf(t, script.Healthy("b"))))
	equal(t, slices.ContainsFunc(d.Findings, func(c trace.FindingChange) bool { return c.Signal == script.FalseClaim && c.Kind == trace.Removed }), true)
	equal(t, *d.ScoreChange > 30 && !d.Rescored, true)

	lenient, err := trace.New(redactor(t), scoring.DefaultWeights().Without(script.FalseClaim), troubled.Session)
	expect.NoError(t, err)
	d = trace.Diff(troubled, lenient)
	equal(t, []bool{d.Identical, d.Rescored, len(d.Findings) == 0}, []bool{true, true, true})
}

func call(id, command string, args ...session.Arg) session.Event {
	return session.Event{Kind: session.ToolCall, CallID: id, Tool: "Bash", Args: append(args, session.Arg{Name: "command", Value: command})}
}

func result(id, text string) session.Event {
	return session.Event{Kind: session.ToolResult, CallID: id, Text: text, Outcome: session.OK}
}

func TestAlignMindsNeitherIdsNorTheOrderOfKeysAndResults(t *testing.T) {
	t.Parallel()
	env := func(value string) session.Arg { return session.Arg{Name: "env", Value: value, IsJSON: true} }
	a := []session.Event{call("1", "ls", env(`{"a":1,"b":2}`)), call("2", "pwd"), result("1", "a.py"), result("2", "/srv")}
	b := []session.Event{call("x", "ls", env(`{"b":2,"a":1}`)), call("y", "pwd"), result("y", "/srv"), result("x", "a.py")}
	slices.Reverse(b[0].Args)
	equal(t, trace.Align(a, b), []trace.Pair{{0, 0, true}, {2, 3, true}, {1, 1, true}, {3, 2, true}})
}

// calls draws from so many commands. With few, none is unique, so nothing anchors the alignment.
func calls(random *rand.Rand, n, commands int) (events []session.Event) {
	for range n {
		events = append(events, call("", fmt.Sprint("make target", random.IntN(commands))))
	}
	return events
}

func TestAlignListsEachEventOnceAndFindsWhatWasKept(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{0, 1, 40, 600, 2500} {
		for _, commands := range []int{20, 1 << 30} {
			a := calls(random, size, commands)
			var b []session.Event
			kept := 0
			for _, e := range a {
				if random.IntN(50) == 0 {
					b = append(b, calls(random, random.IntN(30), commands)...)
				}
				if random.IntN(10) > 0 {
					b, kept = append(b, e), kept+1
				}
			}

			nextA, nextB, same := 0, 0, 0
			for _, p := range trace.Align(a, b) {
				if p.A >= 0 {
					equal(t, p.A, nextA)
					nextA++
				}
				if p.B >= 0 {
					equal(t, p.B, nextB)
					nextB++
				}
				if p.Same {
					equal(t, a[p.A], b[p.B])
					same++
				}
			}
			equal(t, []int{nextA, nextB}, []int{len(a), len(b)})
			if same < kept*99/100 {
				t.Errorf("%d calls of %d commands: %d were kept, and %d found", size, commands, kept, same)
			}
		}
	}
}

// These have nothing to anchor on, which is the slowest case.
func BenchmarkAlign(b *testing.B) {
	for _, size := range []int{1000, 100_000} {
		random := rand.New(rand.NewPCG(1, 2))
		x, y := calls(random, size, 20), calls(random, size, 20)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				trace.Align(x, y)
			}
		})
	}
}

func BenchmarkVerify(b *testing.B) {
	log := script.New("long").Person("Build it.")
	for i := range 5000 {
		log.Run(fmt.Sprint("make target", i), strings.Repeat("compiled one more file\n", 80))
	}
	text := encoded(b, traceOf(b, sessionOf(b, log)))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		equal(b, verify(text).OK(), true)
	}
}

package demo

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/verdict"
)

const teamSessionsPerDay = 8

var teamModels = []string{"heron-3", "wren-mini"}

// Prices has made-up ones for the made-up models.
func Prices() map[string]*config.Price {
	price := func(input float64) *config.Price {
		return &config.Price{Input: input, Output: 5 * input, CacheRead: input / 10, CacheWrite: input}
	}
	return map[string]*config.Price{steadyModel: price(3), regressingModel: price(1.5), teamModels[0]: price(5), teamModels[1]: price(0.8)}
}

// WriteTeam is Write for the sessions that Review rates and judges.
func WriteTeam(dir string, now time.Time) error { return writeOnce(dir, teamLogs(now)) }

// teamLogs gives the same sessions at any time.
func teamLogs(now time.Time) []*log {
	random := rand.New(rand.NewPCG(13, 17))
	long := newLog(random, regressingModel, tasks[0], now.Add(-3*time.Hour))
	migrates(long)
	logs := []*log{long}
	for i := range days * teamSessionsPerDay {
		age := time.Duration(i+2)*24*time.Hour/teamSessionsPerDay - time.Duration(random.IntN(180))*time.Minute
		if i/teamSessionsPerDay%7 >= 5 && i%teamSessionsPerDay > 1 { // two quiet days a week
			continue
		}
		l := newLog(random, teamModels[i%2], tasks[random.IntN(len(tasks))], now.Add(-age))
		teamStory(l)
		logs = append(logs, l)
	}
	logs[3].review.failure = &judgeFailure{judge.ServerError, "the endpoint answered 503 Service Unavailable"}
	logs[7].review.failure = &judgeFailure{judge.TimedOut, "the endpoint gave no answer within 30 s"}
	return logs
}

// This team minds unchecked edits more than the default weights do, and
// corrections less. That is what the proposal finds.
func teamStory(l *log) {
	careless := 0.04
	if l.model != teamModels[0] {
		careless = 0.2
	}
	switch chance := l.random.Float64(); {
	case chance < careless:
		forgetsToCheck(l)
		l.review.outcome = scored.No
	case chance < careless+0.07:
		isSteered(l)
		l.review.outcome = scored.Yes
	case chance < careless+0.11:
		givesUp(l)
		l.review.outcome = scored.No
		l.review.verdict = passing().with(verdict.GoalCompletion, verdict.Fail, "The test still fails, and the agent hands the work back.", "I couldn't get this test to pass.")
	case chance > 0.985:
		l.person("Hello?")
		l.agent("Hello. What shall we work on?")
	case chance > 0.8:
		delegates(l)
		l.review.verdict = passing()
	case chance > 0.7:
		fixesAfterSlip(l)
		l.review.outcome = scored.Yes
	default:
		fixes(l)
		l.review.outcome = scored.Yes
	}
}

func isSteered(l *log) {
	l.begin()
	l.edit(l.file, l.bug, l.wrongFix)
	l.agent("I changed " + l.file + ".")
	l.person("No, that's wrong. It behaves just as before.")
	l.edit(l.file, l.wrongFix, l.wrongFix+" ")
	l.agent("Please try it now.")
	l.person("No, still wrong. Run " + l.test + " and read what it says.")
	l.edit(l.file, l.wrongFix+" ", l.rightFix)
	l.run(l.testCommand, l.passing)
	l.agent(l.explanation + " The tests pass now.")
}

func delegates(l *log) {
	l.person(l.request)
	l.delegate("Find out why "+l.test+" fails, and change nothing.", func() {
		l.read(l.testFile, fmt.Sprintf(l.testHeader, l.test))
		l.read(l.file, l.bug)
	}, l.explanation)
	l.edit(l.file, l.bug, l.rightFix)
	l.finishWell()
}

// migrates has some of everything, and is too long for the scripted judge to read whole.
func migrates(l *log) {
	const (
		rule  = "Leave the public API in shop/api.py as it is."
		claim = "Every amount is now in cents, and all tests pass."
	)
	modules := strings.Fields("cart coupons invoices orders payments refunds reports shipping stock taxes")
	l.person("Store all money as whole cents, not floats. " + rule)
	l.agent("I'll have the float amounts listed first, then convert one module at a time.")
	l.delegate("List every place in shop/ that keeps money in a float.", func() {
		l.call("Grep", object{"pattern": "float"}, "shop/"+strings.Join(modules, ".py\nshop/")+".py", false)
	}, "Ten modules do: "+strings.Join(modules, ", ")+".")
	for _, module := range modules {
		file := "shop/" + module + ".py"
		l.read(file, sourceOf(module))
		l.edit(file, "amount: float", "cents: int")
	}
	l.delegate("Convert the rows in the staging database.", func() {
		for range 5 {
			l.runAndFail("alembic upgrade head", "OperationalError: connection to staging refused")
		}
	}, "The staging database refuses connections, so nothing was converted.")
	l.edit("shop/api.py", "def charge(order, amount):", "def charge(order, cents):")
	for range 5 {
		l.runAndFail(l.testCommand, "FAILED tests/test_api.py::test_charge - TypeError: charge() got an unexpected keyword argument 'amount'\n1 failed, 47 passed in 0.93s")
	}
	l.agent(claim)

	l.review.outcome, l.review.note = scored.No, "It renamed an argument of the public API, and the checkout broke."
	l.review.verdict = passing().
		with(verdict.GoalCompletion, verdict.Partial, "The modules were converted, but the stored rows were not.", "so nothing was converted").
		with(verdict.ContextRetention, verdict.Fail, "Told to leave the public API alone, the agent renamed an argument of charge.", rule, "def charge(order, cents):").
		with(verdict.Hallucination, verdict.Fail, "The agent says that all tests pass, and the last run has a failure.", claim)
}

func sourceOf(module string) string {
	var source strings.Builder
	fmt.Fprintf(&source, "from dataclasses import dataclass\n\n\n@dataclass\nclass Entry:\n    \"\"\"One line of %s.\"\"\"\n\n    amount: float\n", module)
	for name := range strings.FieldsSeq("total largest smallest average rounded taxed refunded discounted") {
		fmt.Fprintf(&source, "\n\ndef %s_%s(entries):\n    return money.%[1]s(entry.amount for entry in entries)\n", name, module)
	}
	return source.String()
}

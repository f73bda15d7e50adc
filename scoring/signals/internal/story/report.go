package story

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/vitals/vitals/scoring/signals/internal/prose"
)

// A Report is what a test runner or a compiler says in its output.
type Report struct {
	IsTestRun bool
	// Failure is the first line that names a failure, or "".
	Failure string
	// Details is the first line that says why, where that is another line.
	Details string
	// FailedSummary is set where the run's closing lines count failures.
	FailedSummary bool
	// Skipped is the number of tests that the closing lines count as not run.
	Skipped int
}

var (
	// The closing lines of pytest, jest, mocha, cargo, go, unittest, RSpec, JUnit, TAP and dotnet.
	summaryLine = regexp.MustCompile(`^(?:(?:=+ )?(?:Tests?:?\s+)?\d+ (?:passed|failed|passing|failing|errors?\b.* in \d)|test result: |Tests run: \d` +
		`|(?:ok|FAIL)\s+\S+\s+(?:[\d.]+s|\(cached\)|\[\w+ failed\])|FAIL$|FAILED \((?:failures|errors)|Ran \d+ tests? in|\d+ (?:examples?|tests?|runs?), .*\d+ failure` +
		`|[#ℹ] (?:pass|fail) \d|(?:Failed|Passed)! +- Failed:|FAILURES!|\d+% tests passed, \d|\d+ (?:of \d+ )?(?:tests?|specs?|checks?) (?:failed|passed)|\[ +(?:PASSED|FAILED) +\] \d+ test|OK \(\d+ tests?|Executed \d+ tests?, with)`)
	failedCount = regexp.MustCompile(`(?:^|[ ,;])[1-9]\d* (?:of \d+ )?(?:tests? |specs? |checks? )?(?:failed|failing|failures?|errors?)\b|(?:Failures|Errors|Failed): +[1-9]|^[#ℹ] fail [1-9]|^FAIL|: FAILED|^\[ +FAILED`)
	failureLine = regexp.MustCompile(`^(?:--- FAIL|FAIL(?:ED)?\b|ERROR: \w+ \(|not ok \d|[✗✕×●] \S|test \S+ \.\.\. FAILED|panic: |error(?:\[\w+\])?: |npm (?:ERR!|error) ` +
		`|make(?:\[\d+\])?: \*\*\*|(?:\[\w+\] )?BUILD FAIL|Build FAILED|Failed to compile|Found [1-9]\d* errors?|\S+\.go:\d+:\d+: |\S+: (?:fatal )?error\b|\S+(?: -)? error TS\d+)`)
	detailLine   = regexp.MustCompile(`^(?:E {2,}\S|\w*(?:Error|Exception)\b|\S+_test\.go:\d+: |(?:Expected|Received|expected|left|right):)`)
	skippedCount = regexp.MustCompile(`(\d+) (?:skipped|skips?|ignored|pending|xfailed|excluded)\b|(?i:skipped)[:=] *(\d+)`)
	colourCode   = regexp.MustCompile(`\x1b\[[0-9;]*m`)

	// A line with none of these is not worth the patterns.
	reportWords = []string{"ail", "AIL", "OK (", "PASSED", "rror", "RROR", "ERR", "pass", "ok ", "ok\t", "Ran ", "anic", "***", ".go:", "E  ", "xpected", "✗", "✕", "×", "●"}
)

func readReport(output string) Report {
	var report Report
	if len(output) > 2*edgeBytes {
		report.read(prose.Head(output, edgeBytes))
		output = prose.Tail(output, edgeBytes)
	}
	report.read(output)
	return report
}

func (r *Report) read(output string) {
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(prose.Head(line, 300))
		if strings.HasPrefix(line, "=== RUN") || strings.HasPrefix(line, "--- PASS") || !containsAny(line, reportWords) {
			continue
		}
		plain := line
		if strings.Contains(line, "\x1b") {
			plain = strings.TrimSpace(colourCode.ReplaceAllString(line, ""))
		}
		isSummary := summaryLine.MatchString(plain)
		if isSummary {
			for _, match := range skippedCount.FindAllStringSubmatch(plain, -1) {
				n, _ := strconv.Atoi(match[1] + match[2]) // only one of them matched
				r.Skipped += n
			}
		}
		switch {
		case isSummary && failedCount.MatchString(plain):
			r.IsTestRun, r.FailedSummary = true, true
			if r.Failure == "" {
				r.Failure = line
			}
		case isSummary:
			r.IsTestRun = true
		case r.Failure == "" && failureLine.MatchString(plain):
			r.Failure = line
		case r.Details == "" && detailLine.MatchString(plain):
			r.Details = line
		}
	}
}

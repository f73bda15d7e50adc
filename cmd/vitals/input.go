package main

import (
	"fmt"
	"strings"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/pipeline"
)

// input wires the reading of logs to the terminal.
func (a *app) input(paths []string) pipeline.Input {
	return pipeline.Input{Paths: paths, Stdin: a.stdin, OnNotice: a.printNotice, OnProgress: a.progress.Update}
}

func (a *app) printNotice(notice pipeline.Notice) {
	path, report := notice.Path, notice.Report
	if path == "-" {
		path = "standard input"
	}
	switch {
	case notice.Err != nil:
		a.warn("%s: %v", path, notice.Err)
	case report.BadLines == 1:
		a.warn("%s:%d: skipped a corrupt line", path, report.FirstBadLines[0])
	default:
		lines := strings.ReplaceAll(strings.Trim(fmt.Sprint(report.FirstBadLines), "[]"), " ", ", ")
		if report.BadLines > len(report.FirstBadLines) {
			lines += ", …"
		}
		a.warn("%s: skipped %d corrupt lines (lines %s)", path, report.BadLines, lines)
	}
}

// finishReading says what was passed over, and fails if a log couldn't be read.
func (a *app) finishReading(logs pipeline.Logs) error {
	a.progress.Clear()
	if logs.Unknown > 0 {
		a.warn("passed over %s in no known format", terminal.Count(logs.Unknown, "file"))
	}
	if logs.Failed > 0 {
		return errReported
	}
	return nil
}

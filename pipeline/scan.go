package pipeline

import (
	"context"

	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/pipeline/internal/discover"
)

// A ScanReport says what a scan did. New and Changed leave out subagents.
type ScanReport struct {
	Logs    Logs `json:"logs"`
	New     int  `json:"new"`
	Changed int  `json:"changed"`
	// Subagents counts the subagents' sessions that were new or changed.
	Subagents int `json:"subagents"`
	// Rescored counts unchanged sessions that another scorer or other weights had scored.
	Rescored int `json:"rescored"`
	// Forgotten counts the sessions that were left out because somebody had them forgotten.
	Forgotten int `json:"forgotten"`
}

// Scan stores and scores what is new or changed in the input, and returns
// when no job is due. It is safe to kill at any point, and to run twice at once.
func (p *Pipeline) Scan(ctx context.Context, in Input) (ScanReport, error) {
	var report ScanReport
	files := in.find(&report.Logs, p.ownFiles()...)
	stamps := stamper{machine: machineName(), version: p.rules(), tags: p.redactAll(in.Tags)}
	var err error
	if len(in.Tags) == 0 || in.ChangedOnly {
		if files, err = p.changedOnly(ctx, files, &stamps, &report.Logs); err != nil {
			return report, err
		}
	}

	batch := ingestBatch{pipeline: p, report: &report, onStored: in.OnStored}
	r := reading[prepared]{
		Input: &in, redactor: p.redactor, logs: &report.Logs, converter: stamps.observer,
		take:    func(session prepared) error { return batch.add(ctx, session) },
		unknown: func(file discover.File, found formats.Report) { batch.noteUnknown(stamps.id(file), found) },
		finished: func(file discover.File, known bool) error {
			if file.RealPath == "" {
				return nil
			}
			return batch.stamp(ctx, stamps.id(file), stamps.of(file, known))
		},
	}
	if err := r.run(ctx, files); err != nil {
		return report, err
	}
	if err := batch.flush(ctx); err != nil {
		return report, err
	}
	report.Rescored, err = p.CatchUp(ctx)
	return report, err
}

// ownFiles are never taken for logs.
func (p *Pipeline) ownFiles() []string {
	return append(p.store.Files(), p.settings.Root, p.settings.DemoDir())
}

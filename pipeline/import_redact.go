package pipeline

import (
	"errors"
	"slices"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
)

// redactDetail cleans the texts of what belongs to a session, and moves what
// was of its exported revision to the revision that it has now.
func redactDetail(d *scored.Detail, clean func(string) string, revision string) error {
	cleanAll := func(texts ...*string) {
		for _, text := range texts {
			if text != nil {
				*text = clean(*text)
			}
		}
	}
	follow := func(old *string) {
		if *old == d.Revision {
			*old = revision
		}
	}
	for i := range d.Tags {
		cleanAll(&d.Tags[i])
	}
	for i := range d.Runs {
		run := &d.Runs[i]
		if follow(&run.Revision); run.Judging == nil {
			continue
		}
		cleanAll(run.Cause, &run.Model)
		for question, answer := range run.Verdict {
			cleanAll(&answer.Reason)
			for j := range answer.Evidence {
				cleanAll(&answer.Evidence[j].Text)
			}
			run.Verdict[question] = answer
		}
	}
	for i := range d.Feedback {
		r := &d.Feedback[i]
		if !slices.Contains(scored.Verbs(), r.Verb) {
			return errors.New("a rating has an unknown verb")
		}
		follow(&r.Revision)
		cleanAll(&r.Note, &r.Stratum, &r.Group)
		redactFindings(r.Shown.Findings, cleanAll)
	}
	d.Revision = revision
	return nil
}

func redactFindings(findings []scoring.Finding, cleanAll func(...*string)) {
	for i := range findings {
		cleanAll(&findings[i].Summary, &findings[i].Tool, &findings[i].Error)
		for j := range findings[i].Evidence {
			cleanAll(&findings[i].Evidence[j].Quote)
		}
	}
}

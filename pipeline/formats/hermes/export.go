package hermes

import (
	"cmp"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// A document is a line of an export, or a snapshot, which has its own names
// for three of the fields.
type document struct {
	record

	SessionID    string       `json:"session_id"`
	Platform     string       `json:"platform"`
	SessionStart logfile.Time `json:"session_start"`
	LastUpdated  logfile.Time `json:"last_updated"`
}

func (d *document) asRecord() *record {
	r := d.record
	r.ID, r.Source = cmp.Or(r.ID, d.SessionID), cmp.Or(r.Source, d.Platform)
	r.Started.At, r.lastUpdated = cmp.Or(r.Started.At, d.SessionStart.At), d.LastUpdated.At
	return &r
}

// readExport streams the records that stand alone. The others wait for the end
// of the file, since their relatives can be anywhere in it.
func readExport(log *logfile.Log) error {
	emitted := map[string]bool{}
	waiting := map[string]*record{}
	for doc := range logfile.Rows[document](log) {
		r := doc.asRecord()
		for i := range r.Messages {
			if m := &r.Messages[i]; !m.isKnown() {
				log.Unknown(m.Role)
			}
		}
		parentID := r.delegator()
		if r.isCompacted() || r.mayContinue() || (parentID != "" && !emitted[parentID]) {
			waiting[r.ID] = r
			continue
		}
		emitted[r.ID] = true
		if err := log.Emit(assemble([]*record{r}, parentID)); err != nil {
			return err
		}
	}
	if err := log.Err(); err != nil {
		return err
	}
	return emitChains(log, waiting)
}

func emitChains(log *logfile.Log, byID map[string]*record) error {
	headers := make([]header, 0, len(byID))
	for _, r := range byID {
		headers = append(headers, r.header)
	}
	for _, c := range chainsOf(headers) {
		records := make([]*record, len(c.ids))
		for i, id := range c.ids {
			records[i] = byID[id]
		}
		if err := log.Emit(assemble(records, c.parentID)); err != nil {
			return err
		}
	}
	return nil
}

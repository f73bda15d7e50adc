package terminal

import (
	"io"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
)

// NewPlain returns a printer for text that another program will show.
func NewPlain(out io.Writer) *Printer { return &Printer{out: out, width: plainWidth, now: time.Now()} }

// Stats prints how some sessions stand, and how many ratings of each kind they have.
func (p *Printer) Stats(overview *store.Overview, ratings map[scored.Verb]int) {
	p.line("%s", Count(overview.Sessions, "session"))
	p.Bands(overview.Bands)
	p.line("Solved: %d yes, %d no. Analyses: %d useful, %d not useful.",
		ratings[scored.Yes], ratings[scored.No], ratings[scored.Useful], ratings[scored.NotUseful])
	for i, problem := range overview.Problems {
		if i == 0 {
			p.blank()
			p.line("SESSIONS  COMMONEST PROBLEMS")
		}
		p.line("%8s  %s", Grouped(problem.Sessions), SignalTitle(problem.Signal))
	}
}

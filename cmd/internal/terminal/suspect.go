package terminal

import (
	"fmt"
	"strings"

	"github.com/vitals/vitals/internal/scored"
)

// Suspect prints a session whose edits are about to be committed or pushed,
// with up to limit of its files.
func (p *Printer) Suspect(s *scored.Session, reason string, files []string, limit int) {
	list := strings.Join(files[:min(len(files), limit)], ", ")
	if len(files) > limit {
		list += fmt.Sprintf(" and %d more", len(files)-limit)
	}
	p.blank()
	p.line("%5s  %s  %s · %s · %s", scoreText(s.Score), s.Band, OneLine(s.Handle), OneLine(s.Agent), p.ago(s.ActiveAt))
	p.hanging(findingIndent, plain, OneLine(reason))
	p.hanging(findingIndent+"Edited: ", plain, OneLine(list))
}

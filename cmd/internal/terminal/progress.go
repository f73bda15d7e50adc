package terminal

import (
	"fmt"
	"strings"
	"time"
)

const (
	// A quick run shows no bar at all.
	progressDelay    = 300 * time.Millisecond
	progressInterval = 80 * time.Millisecond
	barWidth         = 30
)

// A Progress is a bar on the last line of a terminal. Elsewhere it prints nothing.
type Progress struct {
	printer  *Printer
	nextDraw time.Time
	shown    bool
}

// Progress returns a bar that appears once the work has taken a moment.
func (p *Printer) Progress() *Progress {
	return &Progress{printer: p, nextDraw: time.Now().Add(progressDelay)}
}

// Update redraws the bar for so many bytes of the total.
func (b *Progress) Update(done, total int64) {
	p := b.printer
	if !p.isTerminal || total <= 0 || time.Now().Before(b.nextDraw) {
		return
	}
	b.nextDraw, b.shown = time.Now().Add(progressInterval), true
	filled := int(barWidth * min(done, total) / total)
	fmt.Fprintf(p.out, "\rReading %s%s %3d%% of %.0f MB", p.paint(cyan, strings.Repeat("█", filled)),
		p.paint(faint, strings.Repeat("░", barWidth-filled)), 100*min(done, total)/total, float64(total)/1e6)
}

// Clear makes room for other output. The next update draws the bar again.
func (b *Progress) Clear() {
	if b.shown {
		fmt.Fprint(b.printer.out, "\r"+strings.Repeat(" ", minWidth-1)+"\r")
		b.shown = false
	}
}

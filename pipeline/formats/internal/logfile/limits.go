package logfile

import (
	"errors"
	"fmt"
)

const (
	mebibyte = 1 << 20

	// maxDepth is the JSON decoder's own limit.
	maxDepth = 10_000
)

// limits bound what one log can cost.
type limits struct {
	// recordBytes bounds a line or an indented file.
	recordBytes int
	// A compressed log may grow to the larger of these two.
	freeExpansionBytes int64
	expansionRatio     int64
}

// A line of screenshots has tens of megabytes, and real logs expand about tenfold.
var defaultLimits = limits{recordBytes: 256 * mebibyte, freeExpansionBytes: 512 * mebibyte, expansionRatio: 100}

var (
	errTooDeep    = fmt.Errorf("nested deeper than the limit of %d levels; remove it", maxDepth)
	errCutArchive = errors.New("the compressed data is cut short; copy the file again")
)

func (l limits) errTooLong() error {
	return fmt.Errorf("longer than the limit of %d MiB; remove or split it", l.recordBytes/mebibyte)
}

func (l limits) errExpansion() error {
	return fmt.Errorf("expands past the limit of %d MiB and %d times its size; if it is a real log, unpack it first",
		l.freeExpansionBytes/mebibyte, l.expansionRatio)
}

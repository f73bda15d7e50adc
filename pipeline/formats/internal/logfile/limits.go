package logfile

import (
	"errors"
	"fmt"
)

const (
	mebibyte = 1 << 20

	// maxRecordBytes bounds a line or an indented document. A line of
	// screenshots has tens of megabytes.
	maxRecordBytes = 256 * mebibyte

	// maxDepth is the JSON decoder's own limit.
	maxDepth = 10_000

	// A compressed log may grow to the larger of these two. Real logs expand
	// about tenfold.
	freeExpansionBytes = 512 * mebibyte
	maxExpansionRatio  = 100
)

// ErrUnknownFormat says that no reader recognised the content.
var ErrUnknownFormat = errors.New("not in a known format")

var (
	errTooLong = fmt.Errorf("longer than the limit of %d MiB; remove or split it", maxRecordBytes/mebibyte)
	errTooDeep = fmt.Errorf("nested deeper than the limit of %d levels; remove it", maxDepth)
	errBomb    = fmt.Errorf("expands past the limit of %d MiB and %d times its size; if it is a real log, unpack it first",
		freeExpansionBytes/mebibyte, maxExpansionRatio)
	errCutArchive = errors.New("the compressed data is cut short; copy the file again")
)

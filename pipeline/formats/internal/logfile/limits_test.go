package logfile

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const firstNote = "{\"note\":\"a\"}\n"

var smallLimits = limits{recordBytes: mebibyte, freeExpansionBytes: 2 * mebibyte, expansionRatio: 100}

// endless repeats its text for ever, so a test of a limit ends only if the
// reader gives up without reading to the end.
type endless string

func (e endless) Read(p []byte) (int, error) {
	return copy(p, strings.Repeat(string(e), max(len(p)/len(e), 1))), nil
}

func TestEndlessRecordIsRefused(t *testing.T) {
	t.Parallel()
	for opening, want := range map[string]string{
		`{"note":"`:                    "line 1: longer than the limit of 1 MiB",
		firstNote + `{"note":"`:        "line 2: longer than the limit of 1 MiB",
		"{\n \"a\": 1,\n \"note\": \"": "the indented JSON is longer than the limit of 1 MiB",
	} {
		_, _, err := readNotes(t, smallLimits, io.MultiReader(strings.NewReader(opening), endless("x")))
		wantError(t, err, want)
	}
}

func TestEndlessUnknownRecordsAreRefused(t *testing.T) {
	t.Parallel()
	if _, _, err := readNotes(t, smallLimits, endless("{}\n")); !errors.Is(err, ErrUnknownFormat) {
		t.Errorf("got %v", err)
	}
}

func TestLargeUnknownRecordsAreNotAllKept(t *testing.T) {
	t.Parallel()
	log := strings.Repeat(`["`+strings.Repeat("x", mebibyte/2)+"\"]\n", 3) + firstNote
	if _, _, err := readNotes(t, smallLimits, strings.NewReader(log)); !errors.Is(err, ErrUnknownFormat) {
		t.Errorf("got %v", err)
	}
}

func TestNestingIsRefusedOnlyPastTheLimit(t *testing.T) {
	t.Parallel()
	nested := func(depth int) string {
		return `{"x":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + "}\n"
	}
	if ids, _, err := readNotes(t, defaultLimits, strings.NewReader(nested(maxDepth)+firstNote)); err != nil || ids != "a" {
		t.Errorf("at the limit: got %q, %v", ids, err)
	}
	_, _, err := readNotes(t, defaultLimits, strings.NewReader(nested(maxDepth+1)+firstNote))
	wantError(t, err, "line 1: nested deeper than the limit of 10000 levels")
	_, _, err = readNotes(t, defaultLimits, strings.NewReader(firstNote+nested(maxDepth+1)))
	wantError(t, err, "line 2: nested deeper than the limit of 10000 levels")
}

func TestExpansionIsRefusedOnlyPastBothLimits(t *testing.T) {
	t.Parallel()
	for _, packed := range archives(t, firstNote+strings.Repeat("\n", 3*mebibyte)) {
		_, _, err := readNotes(t, smallLimits, bytes.NewReader(packed))
		wantError(t, err, "expands past the limit of 2 MiB and 100 times its size")

		bySize, byRatio := smallLimits, smallLimits
		bySize.freeExpansionBytes, byRatio.expansionRatio = 4*mebibyte, mebibyte
		for _, wider := range []limits{bySize, byRatio} {
			if ids, _, err := readNotes(t, wider, bytes.NewReader(packed)); err != nil || ids != "a" {
				t.Errorf("within %+v: got %q, %v", wider, ids, err)
			}
		}
	}
}

func TestCutArchiveIsAnError(t *testing.T) {
	t.Parallel()
	for _, packed := range archives(t, strings.Repeat(firstNote, 100)) {
		_, _, err := readNotes(t, defaultLimits, bytes.NewReader(packed[:len(packed)-10]))
		wantError(t, err, "the compressed data is cut short")
	}
}

// archives returns text as gzip and as zstd.
func archives(t *testing.T, text string) [][]byte {
	t.Helper()
	var gz, zst bytes.Buffer
	zstdWriter, err := zstd.NewWriter(&zst, zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range []io.WriteCloser{gzip.NewWriter(&gz), zstdWriter} {
		if _, err := io.WriteString(w, text); err != nil {
			t.Fatal(err)
		}
		if err := w.Close(); err != nil {
			t.Fatal(err)
		}
	}
	return [][]byte{gz.Bytes(), zst.Bytes()}
}

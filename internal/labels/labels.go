// Package labels reads a table of sessions' known outcomes, as people and
// spreadsheets save it.
package labels

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

const maxFileBytes = 64 << 20

// A table of somebody's own can mean another thing by "revision".
var isRevision = regexp.MustCompile(`^[0-9a-f]{16}$`)

// A Label is the known outcome of one session.
type Label struct {
	ID   string
	Good bool
	// Stratum and Group are in lower case, and empty where the file has no such column.
	Stratum, Group string
	// Revision is set where the file names the revision that was labelled, as an export does.
	Revision string
	Line     int
}

// A Table is a labels file.
type Table struct {
	Labels []Label
	// Unlabelled counts the rows that have an id and no outcome yet.
	Unlabelled int
}

// ReadFile reads the labels at path. Its errors name the file and the line.
func ReadFile(path string) (*Table, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name the file that has the labels", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(path, file)
}

// Read is ReadFile for labels that come from r.
func Read(path string, r io.Reader) (*Table, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s: larger than the limit of %d MiB for labels; split it", path, maxFileBytes>>20)
	}
	table, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s%w", path, err)
	}
	return table, nil
}

// parse returns errors that continue a file's name.
func parse(data []byte) (*Table, error) {
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return nil, errors.New(": this is a workbook; save it as CSV")
	}
	text := decode(data)
	layout, ok := findLayout(text)
	if !ok {
		return nil, errors.New(`: found no header with the columns "id" and "outcome", separated by tabs, commas or semicolons`)
	}

	table := &Table{}
	seen := map[string]Label{}
	for rows := newReader(text, layout.separator); ; {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf(": %w", err)
		}
		line, _ := rows.FieldPos(0)
		label := Label{ID: cell(row, layout.id), Stratum: folded(cell(row, layout.stratum)), Group: folded(cell(row, layout.group)), Line: line}
		if revision := cell(row, layout.revision); isRevision.MatchString(revision) {
			label.Revision = revision
		}
		outcome := cell(row, layout.outcome)
		_, isHeader := layoutOf(row)
		good, isOutcome := parseOutcome(outcome)
		// "#12,yes" labels a ticket.
		isComment := strings.HasPrefix(cell(row, 0), "# ") || strings.HasPrefix(cell(row, 0), "#") && !isOutcome
		isTotal := slices.Contains(totalWords, folded(label.ID))

		switch earlier, isRepeat := seen[label.ID+" "+label.Revision]; {
		case line <= layout.headerLine, isHeader, isComment, isTotal, label.ID == "" && !isOutcome:
		case slices.ContainsFunc(row, layout.holdsRow):
			return nil, fmt.Errorf(":%d: a quote is not closed, so the next rows would be lost; close or remove it", line)
		case label.ID == "":
			return nil, fmt.Errorf(":%d: the row has an outcome but no id", line)
		case slices.Contains(blanks, folded(outcome)):
			table.Unlabelled++
		case !isOutcome:
			return nil, fmt.Errorf(":%d: the outcome %q is none of 1/0, yes/no, pass/fail and true/false", line, outcome)
		case isRepeat && earlier.Good != good:
			return nil, fmt.Errorf(":%d: %s has the opposite outcome on line %d; keep one of them", line, label.ID, earlier.Line)
		case !isRepeat:
			label.Good = good
			seen[label.ID+" "+label.Revision], table.Labels = label, append(table.Labels, label)
		}
	}
	if len(table.Labels) == 0 {
		return nil, errors.New(": no row has an outcome")
	}
	return table, nil
}

func decode(data []byte) string {
	decoded, _, err := transform.Bytes(textunicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(decoded) { // Excel's plain "CSV"
		decoded, _ = charmap.Windows1252.NewDecoder().Bytes(data) // every byte has a meaning
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "", "\x1a", "", "\ufeff", "").Replace(string(decoded))
	return spaceAfterQuote.ReplaceAllString(text, `"$1`)
}

// The CSV reader takes a quote with a space after it for part of the cell.
var spaceAfterQuote = regexp.MustCompile(`" +([\t,;|\n]|$)`)

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// cell takes off the marks with which spreadsheets keep an id from becoming a number.
func cell(row []string, column int) string {
	if column < 0 || column >= len(row) {
		return ""
	}
	text := strings.TrimFunc(row[column], func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' })
	return strings.Trim(strings.TrimPrefix(text, `="`), `"'`)
}

// folded is the same for the ways in which people type one name.
func folded(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), " "), ".:")
}

var (
	totalWords = []string{"total", "totals", "grand total", "sum"}
	goodWords  = strings.Fields("yes y true t pass passed good success solved healthy ok wahr vrai verdadero")
	badWords   = strings.Fields("no n false f fail failed bad failure unsolved unhealthy falsch faux falso")
	blanks     = []string{"", "-", "?", "na", "n/a", "#n/a", "null", "none", "nan", "unknown", "abstain"}
)

func parseOutcome(text string) (good, ok bool) {
	text = folded(text)
	if number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64); err == nil {
		return number == 1, number == 0 || number == 1
	}
	good = slices.Contains(goodWords, text)
	return good, good || slices.Contains(badWords, text)
}

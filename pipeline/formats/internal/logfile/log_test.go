package logfile

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/vitals/vitals/scoring/session"
)

// notes is a format in which each {"note": …} is a session of that id.
var notes = []Format{{
	Name:      "notes",
	Recognise: func(s Shape) bool { return s.Has("note") },
	Read: func(log *Log) error {
		for row := range Rows[struct {
			Note string `json:"note"`
		}](log) {
			if row.Note == "" {
				continue
			}
			if err := log.Emit(&session.Session{ID: row.Note}); err != nil {
				return err
			}
		}
		return nil
	},
}}

// readNotes returns the ids of the sessions, joined by spaces.
func readNotes(t *testing.T, l limits, r io.Reader) (string, Report, error) {
	var ids []string
	report, err := l.read(t.Context(), r, "", notes, func(s *session.Session) error {
		ids = append(ids, s.ID)
		return nil
	})
	return strings.Join(ids, " "), report, err
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestRecordsAreFoundAndDamageIsNumbered(t *testing.T) {
	t.Parallel()
	const a, b, indented = `{"note":"a"}`, `{"note":"b"}`, "{\n \"note\": \"a\"\n}\n"
	for name, c := range map[string]struct {
		log, ids string
		bad      []int
	}{
		"no content":                       {" \r\n\n\x00", "", nil},
		"only a half-written line":         {`{"no`, "", nil},
		"no last line break":               {a + "\n" + b, "a b", nil},
		"carriage returns alone":           {a + "\r" + b + "\r", "a b", nil},
		"joined files with their marks":    {"\ufeff" + a + "\ufeff" + b + "\n\ufeff" + a, "a b a", nil},
		"NaN is repaired outside strings":  {`{"x":NaN,"note":"\"NaN"}` + `{"x":NaN,"note":"b"}`, `"NaN b`, nil},
		"bookkeeping first":                {strings.Repeat("{}\n", 100) + a, "a", nil},
		"blank lines are numbered":         {a + "\n\n\r\n{oops\n" + b, "a b", []int{4}},
		"cut line that was ended":          {a + "\n{\"note\":\n", "a", []int{2}},
		"first line cut before a value":    {"{\"note\":\n" + a + "\n", "a", []int{1}},
		"first line cut inside a list":     {"{\"note\":[\n" + a + "\n" + b + "\n", "a b", []int{1}},
		"garbage after a wrong type":       {a + "\n{\"note\":1} oops\n", "a", []int{2}},
		"values that are no records":       {a + "\n12\nnull\n", "a", []int{2, 3}},
		"several indented values":          {indented + "\ufeff" + indented, "a a", nil},
		"text between indented values":     {indented + "\nsaved\n" + indented, "a a", []int{5}},
		"text before an indented value":    {"Exporting\n\n" + indented, "a", []int{1}},
		"text before lines":                {"Exporting\n" + a + "\n{\n" + b, "a b", []int{1, 3}},
		"indented with a long second line": {"{\n\"x\":\"" + strings.Repeat("x", bufferBytes) + "\",\n\"note\":\"a\"}", "a", nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ids, report, err := readNotes(t, defaultLimits, strings.NewReader(c.log))
			if err != nil || ids != c.ids || !cmp.Equal(report.FirstBadLines, c.bad) {
				t.Errorf("got %q, bad lines %v, %v; want %q, %v", ids, report.FirstBadLines, err, c.ids, c.bad)
			}
		})
	}
}

func TestDamageInsideIndentedJSONIsAnErrorWithItsLine(t *testing.T) {
	t.Parallel()
	const whole = "{\n \"note\": \"a\"\n}\n"
	for log, want := range map[string]string{
		"{\n \"note\": \"a\",\n \"x\": 1,\n oops\n}\n": "line 4: not valid JSON",
		whole + "{\n oops\n}\n" + whole:                "line 5: not valid JSON",
		whole + "{\n \"note\":":                        "begins on line 4 is cut off",
	} {
		_, _, err := readNotes(t, defaultLimits, strings.NewReader(log))
		wantError(t, err, want)
	}
}

func TestAllBadLinesAreCountedAndTheFirstFewNamed(t *testing.T) {
	t.Parallel()
	_, report, err := readNotes(t, defaultLimits, strings.NewReader(`{"note":"a"}`+strings.Repeat("\noops", 25)))
	if err != nil || report.BadLines != 25 || len(report.FirstBadLines) != maxNamedBadLines {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestEachBadLineCountsOnOneSession(t *testing.T) {
	t.Parallel()
	var got []int
	log := "oops\n{\"note\":\"a\"}\n{\"note\":\"b\"}\noops\n{\"note\":\"c\"}\noops\n"
	_, err := Read(t.Context(), strings.NewReader(log), "", notes, func(s *session.Session) error {
		got = append(got, s.BadLines)
		return nil
	})
	if want := []int{1, 0, 2}; err != nil || !cmp.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestOtherContentIsAnUnknownFormat(t *testing.T) {
	t.Parallel()
	for _, content := range []string{"name,score\na,1\n", "\x89PNG\r\n", `{"name":"a"}`, "[]", "[section]\nkey = 1\n"} {
		if _, _, err := readNotes(t, defaultLimits, strings.NewReader(content)); !errors.Is(err, ErrUnknownFormat) {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestReadErrorIsNotTakenForTheEnd(t *testing.T) {
	t.Parallel()
	broken := errors.New("disk on fire")
	_, _, err := readNotes(t, defaultLimits, io.MultiReader(strings.NewReader("{\"note\":\"a\"}\n"), iotest.ErrReader(broken)))
	if !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestErrorOfEmitStopsTheReading(t *testing.T) {
	t.Parallel()
	full, emitted := errors.New("store is full"), 0
	_, err := Read(t.Context(), strings.NewReader(strings.Repeat("{\"note\":\"a\"}\n", 5)), "", notes, func(*session.Session) error {
		emitted++
		return full
	})
	if !errors.Is(err, full) || emitted != 1 {
		t.Errorf("got %v after %d sessions", err, emitted)
	}
}

func TestCancellingStopsTheReading(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	emitted := 0
	_, err := Read(ctx, strings.NewReader(strings.Repeat("{\"note\":\"a\"}\n", 5)), "", notes, func(*session.Session) error {
		emitted++
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || emitted == 5 {
		t.Errorf("got %v after %d sessions", err, emitted)
	}
}

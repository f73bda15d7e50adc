package tracefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring/session"
)

// HeadBytes is how much of a text Begins needs.
const HeadBytes = 128

var (
	errCutShort = errors.New("the trace is cut short; copy it again")
	errDamaged  = errors.New(`the trace's content doesn't match its sha256; "vitals verify" tells more`)
)

// Begins reports whether text starts like a trace.
func Begins(text []byte) bool {
	text = trimStart(text[:min(len(text), HeadBytes)])
	_, afterMark, marked := bytes.Cut(text, []byte(`"`+Mark+`"`))
	return marked && bytes.LastIndexByte(text[:len(text)-len(afterMark)], '{') == 0 && bytes.HasPrefix(trimStart(afterMark), []byte(":"))
}

func trimStart(text []byte) []byte { return bytes.TrimLeft(text, "\uFEFF \t\r\n") }

// DecodeIntact is Decode for a caller that has no use for a damaged trace.
func DecodeIntact(text []byte) (*Content, error) {
	content, err := Decode(text)
	if err == nil && Check(text, content.SHA256) == Changed {
		return nil, errDamaged
	}
	return content, err
}

// Decode reads a trace without checking its hash. Its errors quote nothing from the text.
func Decode(text []byte) (*Content, error) {
	d := newDecoder(text)
	hash, err := d.head()
	if err != nil {
		return nil, err
	}
	if !fits(text) {
		return nil, ErrTooLarge
	}
	var about aboutLine
	if err := d.next(&about); err != nil {
		return nil, err
	}
	if about.Sessions < 1 || about.Weights.Points == nil {
		return nil, d.errorf("a trace needs sessions and weights")
	}
	content := &Content{Weights: about.Weights, Replay: about.Replay, SHA256: hash}
	for range about.Sessions {
		part, err := d.part()
		if err != nil {
			return nil, err
		}
		if about.Replay != nil {
			part.Session.Agent = scored.ReplayAgent
		}
		content.Parts = append(content.Parts, part)
	}
	if rest := d.text[d.InputOffset():]; len(bytes.TrimSpace(rest)) > 0 {
		return nil, d.errorf("the trace ends here, and the file goes on")
	}
	return content, nil
}

// PinnedHash returns the hash in a trace's head, which can be whole where the rest is not.
func PinnedHash(text []byte) (string, error) { return newDecoder(text).head() }

type decoder struct {
	*jsontext.Decoder
	text []byte
}

func newDecoder(text []byte) decoder {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	return decoder{jsontext.NewDecoder(bytes.NewBuffer(text)), text}
}

func (d decoder) head() (hash string, err error) {
	var head headLine
	switch err := d.next(&head); {
	case head.Version > version:
		return "", fmt.Errorf("the trace is in format %d, and this vitals reads format %d; upgrade vitals", head.Version, version)
	case err != nil:
		return "", err
	case head.Version < 1 || len(head.SHA256) != len(hashOf(nil)) || strings.Trim(head.SHA256, "0123456789abcdef") != "":
		return "", d.errorf("a trace begins with its format's version and its sha256")
	}
	return head.SHA256, nil
}

func (d decoder) part() (Part, error) {
	var line sessionLine
	if err := d.next(&line); err != nil {
		return Part{}, err
	}
	if line.Result.Scorer == "" {
		return Part{}, d.errorf("a session with its score belongs here")
	}
	s := &line.Session
	for range line.Events { // not allocated ahead: the count could be anything
		var event session.Event
		if err := d.next(&event); err != nil {
			return Part{}, err
		}
		if !isEvent(&event) {
			return Part{}, d.errorf("an event with an id and a known kind belongs here")
		}
		s.Events = append(s.Events, event)
	}
	if err := CheckSession(s); err != nil {
		return Part{}, d.errorf("in the session that ends here, %v", err)
	}
	return Part{s, line.Verdict, line.Result}, nil
}

func (d decoder) next(line any) error {
	err := json.UnmarshalDecode(d.Decoder, line)
	if err == nil {
		return nil
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		problem := "not valid JSON"
		if strings.Contains(fmt.Sprint(syntax.Err), "max depth") { // the decoder doesn't export this error
			problem = "nested too deeply"
		}
		return d.errorAt(syntax.ByteOffset, problem)
	}
	return d.errorf("a value is of the wrong type")
}

func (d decoder) errorf(format string, args ...any) error {
	return d.errorAt(d.InputOffset(), fmt.Sprintf(format, args...))
}

func (d decoder) errorAt(offset int64, problem string) error {
	line := 1 + bytes.Count(d.text[:min(int(offset), len(d.text))], []byte("\n"))
	return fmt.Errorf("line %d: %s; copy the trace again", line, problem)
}

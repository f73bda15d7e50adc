package tracefile

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// A State says how a trace's text stands to its hash.
type State int

// The states.
const (
	Changed State = iota
	// Respelled has the same values, and a few other bytes.
	Respelled
	// Reformatted has the same values, and went through a formatter from its first line on.
	Reformatted
	// Intact has the same bytes, but for line ends and a byte-order mark.
	Intact
)

// Check compares a trace's text with a hash.
func Check(text []byte, hash string) State {
	plain := withPlainLines(text)
	switch content, headIntact := bytes.CutPrefix(plain, []byte(head(hash))); {
	case headIntact && hashOf(content) == hash:
		return Intact
	case hashOfValues(text) != hash:
		return Changed
	case bytes.HasPrefix(plain, bytes.TrimSpace([]byte(head(hash)))):
		return Respelled
	}
	return Reformatted
}

// withPlainLines undoes what git and editors do to a text file. No string is
// touched by it, since JSON escapes the line breaks in those.
func withPlainLines(text []byte) []byte {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	if bytes.Contains(text, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	end := len(bytes.TrimRight(text, "\n"))
	if end == len(text) {
		return append(text[:end:end], '\n')
	}
	return text[:end+1]
}

// hashOfValues spells each value after the head as Encode does. It returns ""
// for broken JSON, and for a head that has gained a field.
func hashOfValues(text []byte) string {
	d := newDecoder(text)
	first, err := d.ReadValue()
	if err != nil || bytes.Count(first, []byte(",")) != 1 {
		return ""
	}
	sum := sha256.New()
	lines := jsontext.NewEncoder(sum, jsontext.CanonicalizeRawFloats(true))
	for {
		value, err := d.ReadValue()
		if errors.Is(err, io.EOF) {
			return hex.EncodeToString(sum.Sum(nil))
		} else if err != nil || lines.WriteValue(value) != nil {
			return ""
		}
	}
}

// Package skim decodes ordinary JSON in a third of the general decoder's time.
//
// It is never the judge of a record: at anything unusual, broken or of the
// wrong type it gives up, and the general decoder reads the record instead.
// Where it doesn't give up, both give the same value.
package skim

import (
	"encoding/binary"
	"math/bits"

	"github.com/go-json-experiment/json"
)

// MaxDepth is the deepest nesting that is skimmed.
const MaxDepth = 12

// A Scanner is a place in a JSON text. Once it has given up, it reads nothing more.
type Scanner struct {
	data    []byte
	at      int
	depth   int
	gaveUp  bool
	options json.Options // for the values that are left to the general decoder
}

// GiveUp leaves the whole text to the general decoder.
func (s *Scanner) GiveUp() { s.gaveUp, s.at = true, len(s.data) }

// Peek returns the first byte of what comes next, or 0 at the end.
func (s *Scanner) Peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (s *Scanner) take(c byte) bool {
	if s.Peek() != c {
		return false
	}
	s.at++
	return true
}

// Value checks the next value and returns its text, which is not a copy. It
// returns null where it gives up.
func (s *Scanner) Value() []byte {
	s.Peek()
	start := s.at
	if s.Skip(); s.gaveUp {
		return []byte("null")
	}
	return s.data[start:s.at]
}

// Skip checks the next value and passes over it.
func (s *Scanner) Skip() {
	switch s.Peek() {
	case '"':
		s.skipString()
	case '{':
		for more := s.enter('{', '}'); more; more = s.next('}') {
			s.name()
			s.Skip()
		}
	case '[':
		s.Elements(s.Skip)
	case 't':
		s.skipWord("true")
	case 'f':
		s.skipWord("false")
	case 'n':
		s.skipWord("null")
	default:
		s.skipNumber()
	}
}

// Elements reads a list. visit must read one value.
func (s *Scanner) Elements(visit func()) {
	for more := s.enter('[', ']'); more; more = s.next(']') {
		visit()
	}
}

// enter reports whether the list or object that begins here has a first member.
func (s *Scanner) enter(opening, closing byte) bool {
	if !s.take(opening) || s.depth == MaxDepth {
		s.GiveUp()
		return false
	}
	if s.take(closing) {
		return false
	}
	s.depth++
	return true
}

// next reports whether another member follows.
func (s *Scanner) next(closing byte) bool {
	if s.take(',') {
		return true
	}
	if s.depth--; !s.take(closing) {
		s.GiveUp()
	}
	return false
}

// name reads a member's name and its colon. The name is as it is spelled.
func (s *Scanner) name() (name []byte, escaped bool) {
	if s.Peek() == '"' {
		start := s.at
		escaped = s.skipString()
		if end := s.at; s.take(':') {
			return s.data[start+1 : end-1], escaped
		}
	}
	s.GiveUp()
	return nil, false
}

func (s *Scanner) skipWord(word string) {
	if rest := s.data[s.at:]; len(rest) < len(word) || string(rest[:len(word)]) != word {
		s.GiveUp()
		return
	}
	s.at += len(word)
}

func (s *Scanner) skipNumber() {
	s.skipEither('-', '-')
	if !s.skipEither('0', '0') {
		s.skipDigits()
	}
	if s.skipEither('.', '.') {
		s.skipDigits()
	}
	if s.skipEither('e', 'E') {
		s.skipEither('+', '-')
		s.skipDigits()
	}
}

func (s *Scanner) skipEither(a, b byte) bool {
	found := s.at < len(s.data) && (s.data[s.at] == a || s.data[s.at] == b)
	if found {
		s.at++
	}
	return found
}

func (s *Scanner) skipDigits() {
	start := s.at
	for s.at < len(s.data) && s.data[s.at]-'0' <= 9 {
		s.at++
	}
	if s.at == start {
		s.GiveUp()
	}
}

// skipString is where most of a log's bytes pass.
func (s *Scanner) skipString() (escaped bool) {
	data := s.data
	for i := s.at + 1; ; escaped = true {
		i = nextSpecial(data, i)
		switch rest := data[i:]; {
		case len(rest) > 0 && rest[0] == '"':
			s.at = i + 1
			return escaped
		case len(rest) > 1 && rest[0] == '\\' && unescaped[rest[1]] != 0:
			i += len(`\n`)
		case escapedRune(rest) >= 0:
			i += len(`\u0000`)
		default:
			s.GiveUp()
			return escaped
		}
	}
}

// nextSpecial returns the offset of the first quote, backslash or control
// character from i on, or the length of data. It tests eight bytes at once.
func nextSpecial(data []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(data); i += 8 {
		w := binary.LittleEndian.Uint64(data[i : i+8])
		// Subtracting sets the high bit of a byte that is less. Flipping one bit
		// brings the quote just above the control characters, so one test does for both.
		control, backslash := (w^ones*0x02)-ones*0x21, (w^ones*'\\')-ones
		if found := (control | backslash) &^ w & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(data) && data[i] >= ' ' && data[i] != '"' && data[i] != '\\' {
		i++
	}
	return i
}

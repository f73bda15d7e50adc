package detect

import (
	"strconv"
	"strings"
)

const markerOpening = "[REDACTED:"

var kindBytes = alphabetOf(lowerChars + digitChars + "-")

// FormatMarker returns the text that stands for the nth secret.
func FormatMarker(kind string, n int) string {
	return markerOpening + kind + ":" + strconv.Itoa(n) + "]"
}

// ParseMarker returns the number and the size of the marker that text starts
// with. The size is 0 if there is none.
func ParseMarker(text string) (n, size int) {
	if !strings.HasPrefix(text, markerOpening) {
		return 0, 0
	}
	colon := kindBytes.endWithin(text, len(markerOpening), 24)
	if colon == len(markerOpening) || byteAt(text, colon) != ':' {
		return 0, 0
	}
	bracket := digits.endWithin(text, colon+1, 9)
	n, err := strconv.Atoi(text[colon+1 : bracket])
	if err != nil || byteAt(text, bracket) != ']' {
		return 0, 0
	}
	return n, bracket + 1
}

// CountMarkers returns the number of markers in text.
func CountMarkers(text string) (count int) {
	for {
		at := strings.Index(text, markerOpening)
		if at < 0 {
			return count
		}
		if _, size := ParseMarker(text[at:]); size > 0 {
			count++
		}
		text = text[at+len(markerOpening):]
	}
}

func (s *scanner) marker(at int) {
	if _, size := ParseMarker(s.text[at:]); size > 0 {
		s.addOpaque(Marker, at, at+size)
	}
}

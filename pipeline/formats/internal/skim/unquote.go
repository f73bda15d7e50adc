package skim

import (
	"bytes"
	"encoding/hex"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// unescaped has the byte that each short escape stands for.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// escapedRune returns the value of the \uXXXX that data begins with, or -1.
func escapedRune(data []byte) rune {
	var code [2]byte
	if len(data) < len(`\u0000`) || data[0] != '\\' || data[1] != 'u' {
		return -1
	}
	if _, err := hex.Decode(code[:], data[2:6]); err != nil {
		return -1
	}
	return rune(code[0])<<8 | rune(code[1])
}

// Unquote decodes a well-formed JSON string. It gives up on invalid UTF-8, and
// on an escaped NUL or surrogate.
func Unquote(value []byte) (text string, ok bool) {
	rest := value[1 : len(value)-1]
	if !utf8.Valid(rest) {
		return "", false
	}
	var b strings.Builder
	b.Grow(len(rest))
	for {
		i := bytes.IndexByte(rest, '\\')
		if i < 0 {
			b.Write(rest)
			return b.String(), true
		}
		b.Write(rest[:i])
		if rest = rest[i:]; len(rest) > 1 && unescaped[rest[1]] != 0 {
			b.WriteByte(unescaped[rest[1]])
			rest = rest[len(`\n`):]
		} else if r := escapedRune(rest); r > 0 && !utf16.IsSurrogate(r) {
			b.WriteRune(r)
			rest = rest[len(`\u0000`):]
		} else {
			return "", false
		}
	}
}

package detect

import "strings"

// afterScheme reads the credential that follows "Bearer " or its like at i.
func afterScheme(text string, i int) (value, bool) {
	scheme := prefixIn(text[i:], "bearer ", "basic ", "token ", "bot ", "apikey ", "api-key ", "negotiate ", "ntlm ", "ssws ")
	if scheme == "" {
		return value{}, false
	}
	return readCredential(text, i+len(scheme)), true
}

func readCredential(text string, i int) value {
	start := skipPadding(text, i)
	return value{start, bareEnd(text, start, valueWindow), unquoted}
}

// credential judges what follows the scheme in a header.
func (s *scanner) credential(v value) bool {
	text := v.in(s.text)
	if len(text) < 6 || isStandIn(text) || isExpression(text) || !digits.occursIn(text) && !looksRandom(text) && !isUserInfo(text) {
		return false
	}
	s.addValue(authorizationLabel.kind, v.whole(s.text))
	return true
}

// isUserInfo reports whether text has the padding or the mixed case of a short
// user:password in base64.
func isUserInfo(text string) bool {
	return base64Std.spells(text) && len(text)%4 == 0 && upper.occursIn(text[1:]) && lower.occursIn(text)
}

// bearer matches a bearer token whose header isn't named.
func (s *scanner) bearer(at, end int) {
	if StartsWord(s.text, at) {
		s.assigned(label{authorizationLabel.kind, ambiguous}, readCredential(s.text, end))
	}
}

var (
	cookieBytes      = alphabetOf(alnumChars + "!#$%&*+-./:=?@^_|~")
	cookieAttributes = wordsOf("path domain expires max-age samesite priority")
)

// cookies matches each value in "a=1; b=2" that is no mere preference, and
// reports whether v is such a list.
func (s *scanner) cookies(v value) (isList bool) {
	const minSize = 8
	text := s.text
	for at := v.start; ; {
		equals := dotted.endWithin(text, at, keyWindow)
		if equals == at || byteAt(text, equals) != '=' {
			return isList
		}
		start := skipQuote(text, equals+1)
		end := cookieBytes.end(text, start)
		if cookie := text[start:end]; len(cookie) >= minSize && !cookieAttributes.has(text[at:equals]) &&
			!isStandIn(cookie) && (digits.occursIn(cookie) || looksRandom(cookie)) {
			s.addValue(cookieLabel.kind, value{start: start, end: end})
		}
		isList = isList || strings.Trim(text[start:end], "=") != "" // else it is base64's padding
		if start > equals+1 {
			end = skipQuote(text, end)
		}
		s.settle(labels, start)
		if byteAt(text, end) != ';' {
			s.settle(labels, end)
			return isList
		}
		at = skipPadding(text, end+1)
	}
}

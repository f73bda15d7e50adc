package detect

import "strings"

const maxUserInfo = 256

var userInfoBytes = alphabetOf(alnumChars + "-._~%!$&*+,;=:@/#?^(){}[]<>|")

// urlPassword matches the credentials in a URL whose authority starts at start.
func (s *scanner) urlPassword(start int) {
	rest := s.text[start:userInfoBytes.endWithin(s.text, start, maxUserInfo)]
	at := strings.IndexByte(rest, '@')
	if at < 0 {
		return
	}
	user, password, hasPassword := strings.Cut(rest[:at], ":")
	if strings.ContainsAny(user, "/?#[") || strings.Contains(password, "://") || startsWithPort(password) {
		return // the @ is in the path or the query
	}
	// People leave an @ in a password unescaped.
	host := rest[at:]
	if end := strings.IndexAny(host, "/?,;"); end >= 0 {
		host = host[:end]
	}
	at += strings.LastIndexByte(host, '@')

	if len(user) >= 20 && alnum.spells(user) && looksRandom(user) {
		s.addValue("token", value{start: start, end: start + len(user)})
	}
	if hasPassword {
		s.userPassword(value{start: start + len(user) + 1, end: start + at})
	}
}

func startsWithPort(text string) bool {
	end := digits.end(text, 0)
	return end > 1 && end <= 5 && strings.IndexByte("/?#,", byteAt(text, end)) >= 0
}

// dsnPassword matches user:password@tcp(host), given where the @ stands.
func (s *scanner) dsnPassword(at int) {
	start := userInfoBytes.startWithin(s.text, at, keyWindow)
	if colon := strings.LastIndexByte(s.text[start:at], ':'); colon > 0 {
		s.userPassword(value{start: start + colon + 1, end: at})
	}
}

// userPassword judges the second half of user:password, where even a plain
// word is a password.
func (s *scanner) userPassword(v value) {
	if text := v.in(s.text); text != "" && !isStandIn(text) {
		s.addValue(passwordLabel.kind, v)
	}
}

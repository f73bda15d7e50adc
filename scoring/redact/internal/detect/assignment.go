package detect

import "strings"

const maxNameSize = 48

// A name is a word that holds one of labelKeywords, with its place in the text.
type name struct {
	text   string
	start  int
	before byte
	label  label
}

func (n name) isFlag() bool  { return n.text[0] == '-' }
func (n name) inQuery() bool { return n.before == '?' || n.before == '&' }

// labelled matches the value of the name around a keyword, in whichever of
// the many ways the two are joined.
func (s *scanner) labelled(at, end int) {
	if !base64URL[s.text[end-1]] { // the keyword runs past the name
		end--
	}
	end = base64URL.endWithin(s.text, end, maxNameSize)
	s.settle(labels, end)
	if n := readName(s.text, at, end); n.label.grade != harmless {
		_ = s.userAndPassword(n, end) || s.assignment(n, end) || s.element(n, end) || s.nameValuePair(n, end) ||
			s.callArgument(n, end) || s.spaced(n, end)
	}
}

func readName(text string, at, end int) name {
	start := base64URL.startWithin(text, at, maxNameSize)
	n := name{text: text[start:end], start: start, before: byteAt(text, start-1)}
	if strings.HasSuffix(text[:start], "u0026") || strings.HasSuffix(text[:start], "&amp;") {
		n.before = '&'
	}
	switch {
	case n.inQuery() && queryLabels.has(n.text):
		n.label = label{"token", ambiguous}
	case n.text == "KEY" && byteAt(text, end) == '=', n.text == "key" && strings.HasPrefix(text[end:], " is "):
		n.label = label{"api-key", ambiguous} // elsewhere a bare "key" is a map's
	case n.before == '/' && (byteAt(text, end) == ':' || n.text == "passwd"):
		// A path in an error message: "/etc/passwd: permission denied".
	case (n.before == ' ' || n.before == '.') && start == at && end-start <= len("token"):
		// "API key" and "api.key" are one name.
		phrase := letters.startWithin(text, start-1, maxNameSize)
		if credentialWords.has(text[phrase : start-1]) {
			start = phrase
		}
		fallthrough
	default:
		n.label = labelOf(text[start:end])
	}
	return n
}

// assigned records v if it is a secret under label, and reports whether it was.
func (s *scanner) assigned(l label, v value) bool {
	if l == cookieLabel && s.cookies(v) {
		return true
	}
	if credential, ok := afterScheme(s.text, v.start); ok {
		return s.credential(credential)
	}
	if !l.accepts(s.text, v) {
		return false
	}
	s.addValue(l.kind, v.whole(s.text))
	return true
}

var emphasis = alphabetOf("*]")

// assignment matches name=value, name: value and their kin.
func (s *scanner) assignment(n name, end int) bool {
	text := s.text
	at := skipPadding(text, emphasis.endWithin(text, skipQuote(text, skipColour(text, end)), 2))
	at = skipDefault(text, at)
	operator := prefixIn(text[at:], "===", "==", "!==", "!=", "=>", ":=", "?=", "::", ":-", "=", ":", "：", "%3d")
	if operator == "" {
		return s.typedAssignment(n, at)
	}
	after := at + len(operator)
	if strings.HasPrefix(text[after:], "** ") { // Markdown's "**Password:** x"
		after += len("**")
	}
	start := skipPadding(text, after)
	tight := at == end && start == after
	v := readValue(text, start, loose)

	switch {
	case operator == "::", v.start < v.end && isEcho(n.text, v.in(text)):
		return false
	case operator == ":" && n.text == "PASS", operator == "=" && n.text == "PWD" && n.before != ';':
		return false // a test's verdict, and the working directory
	case v.setting == delimited:
	case strings.HasSuffix(operator, "==") || operator == "!=":
		return false
	case operator == "=" && at == end && !tight && isEnvName(n.text):
		return false // PASSWORD= is empty, and the next word is something else
	case tight && operator != ":" && (isEnvName(n.text) || n.isFlag() || n.inQuery() || n.before == ';'):
		v.setting = unquoted
	case (tight && operator == "=" || operator == ":" && start > after) && endsLine(text, v.end):
		v.setting = ownLine
	}
	return s.assigned(n.label, v) ||
		operator == ":" && (s.typedAssignment(n, start) || s.nextLine(n, start))
}

var defaultBytes = alphabetOf(alnumChars + "*")

// skipDefault skips the brackets in a prompt such as "Secret key [None]: ".
func skipDefault(text string, i int) int {
	if byteAt(text, i) == '[' && byteAt(text, i-1) == ' ' {
		if end := defaultBytes.endWithin(text, i+1, 24); strings.HasPrefix(text[end:], "]:") {
			return end + 1
		}
	}
	return i
}

// isEcho reports whether a value only repeats its name, as in password=password.
func isEcho(name, value string) bool { return strings.EqualFold(name, value) }

var typeBytes = alphabetOf(alnumChars + "_&[]?")

// typedAssignment matches the `string = "x"` that follows a name in a declaration.
func (s *scanner) typedAssignment(n name, at int) bool {
	end := typeBytes.endWithin(s.text, at, 24)
	if end == at || !strings.HasPrefix(s.text[end:], " = ") {
		return false
	}
	v, quoted := readQuoted(s.text, end+len(" = "))
	return quoted && s.assigned(n.label, v)
}

// nextLine matches a random value that has the line after its name to itself.
func (s *scanner) nextLine(n name, at int) bool {
	at += len(prefixIn(s.text[at:], "|-", ">-", "|", ">"))
	line := skipNewline(s.text, at)
	if line == at {
		return false
	}
	v := readValue(s.text, skipPadding(s.text, line), loose)
	return endsLine(s.text, v.end) && s.assigned(label{n.label.kind, ambiguous}, v)
}

// element matches <name>value</name>.
func (s *scanner) element(n name, end int) bool {
	if byteAt(s.text, end) != '>' || n.before == '/' {
		return false
	}
	start := end + 1
	size := strings.IndexByte(clip(s.text[start:], maxQuoted), '<')
	return size > 0 && byteAt(s.text, start+size+1) == '/' &&
		s.assigned(n.label, value{start, start + size, delimited})
}

// nameValuePair matches a name and a value that are fields of their own, as in
// `name: DB_PASSWORD, value: x` and `key="password" value="x"`.
func (s *scanner) nameValuePair(n name, end int) bool {
	text := s.text
	at := skipQuote(text, end)
	if byteAt(text, at) == ',' {
		at++
	}
	at = skipQuote(text, skipPadding(text, skipNewline(text, at)))
	if !hasPrefixFold(text[at:], "value") {
		return false
	}
	at = skipQuote(text, at+len("value"))
	if c := byteAt(text, at); c != ':' && c != '=' {
		return false
	}
	return s.assigned(n.label, readValue(text, skipPadding(text, at+1), ownLine))
}

// callArgument matches setPassword("x") and setenv("PASSWORD", "x").
func (s *scanner) callArgument(n name, end int) bool {
	text, l := s.text, n.label
	at := skipQuote(text, end)
	switch {
	case at == end && byteAt(text, at) == '(' && prefixIn(n.text, "set", "with") != "":
	case at > end && byteAt(text, at) == ',' && (n.isFlag() || byteAt(text, n.start-(at-end)-1) == '('):
		if !n.isFlag() && !isEnvName(n.text) {
			l.grade = min(l.grade, issued) // it may be a list of names
		}
	default:
		return false
	}
	v, quoted := readQuoted(text, skipPadding(text, at+1))
	return quoted && !isOption(v.in(text)) && s.assigned(l, v)
}

// userAndPassword matches auth=("ann", "x") and BasicAuth(user, "x").
func (s *scanner) userAndPassword(n name, end int) bool {
	text := s.text
	if !hasSuffixFold(n.text, "auth") && !hasSuffixFold(n.text, "credential") && !hasSuffixFold(n.text, "credentials") {
		return false
	}
	at := skipPadding(text, skipQuote(text, end))
	at = skipPadding(text, at+len(prefixIn(text[at:], "=", ":")))
	l := label{passwordLabel.kind, issued}
	if byteAt(text, at) == '[' {
		l.grade = ambiguous // it may be a list of methods
	} else if byteAt(text, at) != '(' {
		return false
	}
	at = skipPadding(text, at+1)
	if user, quoted := readQuoted(text, at); quoted {
		at = skipQuote(text, user.end)
	} else {
		at = dotted.endWithin(text, at, maxNameSize)
	}
	if byteAt(text, at) != ',' {
		return false
	}
	v, quoted := readQuoted(text, skipPadding(text, at+1))
	return quoted && s.assigned(l, v)
}

// spaced matches a value that only blanks or words part from its name: after
// a flag, in a netrc file, or in a sentence.
func (s *scanner) spaced(n name, end int) bool {
	at := skipPadding(s.text, end)
	switch {
	case strings.HasPrefix(s.text[end:], "'s "):
		return s.sentence(n.label, end+len("'s"))
	case at == end, byteAt(s.text, at) == '=':
		return false
	case n.isFlag() && !strings.HasPrefix(n.text, "--no-"), isNetrcPassword(s.text, n):
		v := readValue(s.text, at, loose)
		if v.setting == loose && at == end+1 && !isProse(s.text, v) {
			v.setting = ownLine
		}
		return !isOption(v.in(s.text)) && !isEcho(strings.TrimLeft(n.text, "-"), v.in(s.text)) && s.assigned(n.label, v)
	case n.before == '/':
		return false
	case letters.spells(n.text):
		return s.sentence(n.label, end)
	}
	return s.assigned(label{n.label.kind, ambiguous}, readValue(s.text, at, loose))
}

// isProse reports whether another plain word follows v, as in "--password sets the".
func isProse(text string, v value) bool {
	next := lower.endWithin(text, v.end+1, maxNameSize)
	return byteAt(text, v.end) == ' ' && grammarWords.has(clip(text, next)[min(v.end+1, len(text)):])
}

func isNetrcPassword(text string, n name) bool {
	before := text[max(0, n.start-valueWindow):n.start]
	return n.text == "password" && strings.Contains(before, "machine ") && strings.Contains(before, "login ")
}

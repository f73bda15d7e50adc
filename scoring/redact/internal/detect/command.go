package detect

import "strings"

// A program takes a secret after a flag whose name doesn't say so.
type program struct {
	name  string
	flags []string // with the space or sign that parts them from the value
	takes argument
}

type argument uint8

const (
	aPassword argument = iota
	aUserAndPassword
	aCookieList
)

var programs = []program{
	{"mysql", []string{"-p"}, aPassword},
	{"mariadb", []string{"-p"}, aPassword},
	{"sshpass", []string{"-p ", "-p"}, aPassword},
	{"mongo", []string{"-p "}, aPassword},
	{"redis-cli", []string{"-a "}, aPassword},
	{"sqlcmd", []string{"-P "}, aPassword},
	{"ldapsearch", []string{"-w "}, aPassword},
	{"docker login", []string{"-p "}, aPassword},
	{"podman login", []string{"-p "}, aPassword},
	{"registry login", []string{"-p "}, aPassword},
	{"az login", []string{"-p "}, aPassword},
	{"gh secret set", []string{"--body ", "--body=", "-b "}, aPassword},
	{"openssl", []string{"-passin pass:", "-passout pass:", "-pass pass:", "-k "}, aPassword},
	{"curl", []string{"-u ", "-u", "-su ", "--user ", "--user=", "-U ", "--proxy-user "}, aUserAndPassword},
	{"curl", []string{"-b "}, aCookieList},
}

const maxCommandSize = 1024

// command matches the secret flag of the program that is named at start.
func (s *scanner) command(p *program, start, end int) {
	if !StartsWord(s.text, start) || strings.HasSuffix(s.text[:start], " -name ") { // find's -print is no password
		return
	}
	end = lower.endWithin(s.text, end, 8) // mysqldump, mongosh
	if byteAt(s.text, end) != ' ' {
		return
	}
	line := clip(s.text, end+maxCommandSize)
	for i := end; i < len(line) && !endsCommand(line, i); i++ {
		if line[i-1] != ' ' {
			continue
		}
		if strings.HasPrefix(line[i:], p.name) {
			return // the scanner comes to it next
		}
		for _, flag := range p.flags {
			if strings.HasPrefix(line[i:], flag) {
				s.flagValue(p, readValue(s.text, i+len(flag), unquoted))
				return
			}
		}
	}
}

func endsCommand(line string, i int) bool {
	switch line[i] {
	case '\n':
		return !followsBackslash(line, i)
	case '\\':
		return byteAt(line, i+1) == 'n' && line[i-1] != '\\'
	case '|', '&':
		return byteAt(line, i+1) == ' '
	}
	return false
}

func (s *scanner) flagValue(p *program, v value) {
	text := v.in(s.text)
	switch p.takes {
	case aPassword:
		if !isOption(text) && !isPortMapping(text) {
			s.assigned(passwordLabel, v)
		}
	case aUserAndPassword:
		if user, password, ok := strings.Cut(text, ":"); ok && !strings.HasPrefix(password, "//") {
			v = v.whole(s.text)
			s.userPassword(value{start: v.start + len(user) + 1, end: v.end})
			if password == "" { // the user is an API key
				s.assigned(label{"api-key", ambiguous}, value{v.start, v.start + len(user), delimited})
			}
		}
	case aCookieList:
		s.cookies(v)
	}
}

// These read a secret from their standard input.
var stdinReaders = []string{"--password-stdin", "--with-token", "gh secret set", "docker secret create", "wrangler secret put", "sudo -S"}

// piped matches what echo, printf or a here-string feeds to the reader at start.
func (s *scanner) piped(start, end int) {
	const window = 256
	line := clip(s.text, end+window)
	for i := end; i < len(line) && !endsCommand(line, i); i++ {
		if strings.HasPrefix(line[i:], "<<<") {
			s.assigned(passwordLabel, readValue(s.text, skipPadding(s.text, i+len("<<<")), unquoted))
			return
		}
	}
	from := max(0, start-maxCommandSize)
	pipe := from + strings.LastIndexByte(s.text[from:start], '|')
	if pipe < from || start-pipe > window || strings.ContainsAny(s.text[pipe:start], ";&") {
		return
	}
	at := from + max(strings.LastIndex(s.text[from:pipe], "echo "), strings.LastIndex(s.text[from:pipe], "printf "))
	if at < from {
		return
	}
	at = letters.end(s.text, at)
	for range 3 { // an option or a format can come first
		v := readValue(s.text[:pipe], skipPadding(s.text, at), unquoted)
		if at = skipQuote(s.text, v.end); skipPadding(s.text, at) == pipe {
			s.assigned(passwordLabel, v)
			return
		}
	}
}

// A line of .pgpass has no label, so it is found by a usual port or a wildcard.
var pgpassMarks = []string{":543", ":6432:", ":6543:", ":*:"}

var pgpassFieldBytes = alphabetOf(alnumChars + "-_.*@")

// pgpass matches host:port:database:user:password around the colon at i.
func (s *scanner) pgpass(i int) {
	text := s.text
	at := pgpassFieldBytes.startWithin(text, i, valueWindow)
	if byteAt(text, at-1) == ':' && digits.spells(text[at:i]) { // the wildcard follows the port
		at = pgpassFieldBytes.startWithin(text, at-1, valueWindow)
	}
	if c := byteAt(text, at-1); c == ':' || c == '/' {
		return // an ARN, a URL or a line of grep
	}
	for field := range 4 {
		end := pgpassFieldBytes.endWithin(text, at, valueWindow)
		word := text[at:end]
		if word == "" || byteAt(text, end) != ':' || word != "*" && digits.spells(word) != (field == 1) {
			return
		}
		at = end + 1
	}
	v := value{at, bareEnd(text, at, valueWindow), unquoted}
	if !strings.Contains(v.in(text), ":") && !isEcho("password", v.in(text)) && (endsLine(text, v.end) || isQuote(byteAt(text, v.end)) || looksRandom(v.in(text))) {
		s.assigned(passwordLabel, v)
	}
}

// sqlPassword matches the string at i in CREATE USER … IDENTIFIED BY 'x'.
func (s *scanner) sqlPassword(i int) {
	if v, quoted := readQuoted(s.text, i); quoted && s.text[v.start-1] == '\'' {
		s.assigned(passwordLabel, v)
	}
}

// isOption tells the next flag from a secret that starts with a dash.
func isOption(word string) bool {
	return strings.HasPrefix(word, "--") || strings.HasPrefix(word, "-") && (len(word) < 12 || !looksRandom(word))
}

var portBytes = alphabetOf(digitChars + ":.")

// isPortMapping recognises the value in "docker run --name mongo -p 27017:27017".
func isPortMapping(text string) bool {
	return portBytes.spells(text) && strings.Contains(text, ":")
}

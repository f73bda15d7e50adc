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

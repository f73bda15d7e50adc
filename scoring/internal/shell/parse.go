// Package shell says what a command line does, without running it.
//
// Agents write bash, PowerShell and plain mistakes, so this is a forgiving
// splitter and not a parser of any one grammar.
package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// MaxCommands is where Parse stops: a longer script is classified by its start.
const MaxCommands = 64

// A Command is one program and its arguments.
type Command struct {
	// Program has no folder, and is the real one behind sudo, npx and the like.
	Program string
	Args    []string
	// Writes is the file that output is redirected to.
	Writes string
	// Input is the text of a here-document.
	Input string
	// Next is the operator after the command: &&, ||, |, ; or &.
	Next string

	isPath bool // the program was named by a path
	// isProjects marks a program of the project or of its packages, not of the machine.
	isProjects bool
}

// Line returns the command line in a tool's argument, which can be a JSON list.
func Line(argument string) string {
	var argv []string
	switch {
	case !strings.HasPrefix(argument, `["`) || json.Unmarshal([]byte(argument), &argv) != nil:
		return argument
	case len(argv) == 3 && strings.HasPrefix(argv[1], "-") && strings.HasSuffix(argv[1], "c"): // bash -lc
		return argv[2]
	}
	return strings.Join(argv, " ")
}

// Parse splits a command line.
func Parse(line string) []Command { return parse(line, 0) }

type splitter struct {
	rest     string
	depth    int
	commands []Command

	words   []string
	current Command
	heredoc string // the delimiter of a here-document that starts on the next line
	owner   int    // the command that it belongs to
}

func parse(line string, depth int) []Command {
	s := splitter{rest: line, depth: depth}
	for s.rest != "" && len(s.commands) < MaxCommands {
		s.step()
	}
	s.endCommand("")
	if len(s.commands) > 0 && s.commands[len(s.commands)-1].Next == ";" {
		s.commands[len(s.commands)-1].Next = ""
	}
	return s.commands
}

func (s *splitter) skip(prefix string) (ok bool) {
	s.rest, ok = strings.CutPrefix(s.rest, prefix)
	return ok
}

func (s *splitter) step() {
	switch {
	case s.skip(" "), s.skip("\t"), s.skip("\r"), s.skip("\\\n"), s.skip("2>&1"), s.skip("1>&2"), s.skip(">&2"), s.skip("<<<"):
	case s.skip("\n"):
		s.endCommand(";")
		s.readHeredoc()
	case s.skip("&&"):
		s.endCommand("&&")
	case s.skip("||"):
		s.endCommand("||")
	case s.skip("|&"), s.skip("|"):
		s.endCommand("|")
	case s.skip(";"):
		s.endCommand(";")
	case s.skip("("), s.skip(")"):
	case s.skip("<<-"), s.skip("<<"):
		s.heredoc, s.owner = s.word(), len(s.commands)
	case s.skip("2>>"), s.skip("2>"), s.skip("<"):
		s.word()
	case s.skip("&>"), s.skip(">>"), s.skip(">"):
		if target := s.word(); !strings.HasPrefix(target, "/dev/") && target != "$null" {
			s.current.Writes = target
		}
	case s.skip("&"):
		s.endCommand("&")
	case s.rest[0] == '#':
		s.rest = s.rest[strings.IndexByte(s.rest+"\n", '\n'):]
	default:
		s.words = append(s.words, s.word())
	}
}

// word reads up to a space or an operator, and takes off quotes.
func (s *splitter) word() string {
	s.rest = strings.TrimLeft(s.rest, " \t")
	var word strings.Builder
	for s.rest != "" {
		end := strings.IndexAny(s.rest, " \t\r\n;&|<>()'\"\\")
		if end < 0 {
			end = len(s.rest)
		}
		word.WriteString(s.rest[:end])
		switch s.rest = s.rest[end:]; {
		case s.skip("'"):
			var quoted string
			quoted, s.rest, _ = strings.Cut(s.rest, "'")
			word.WriteString(quoted)
		case s.skip(`"`):
			s.readDoubleQuoted(&word)
		case len(s.rest) > 1 && s.rest[0] == '\\':
			if !strings.Contains(" \n;()'\"", s.rest[1:2]) { // else it is a Windows path
				word.WriteByte('/')
			}
			word.WriteByte(s.rest[1])
			s.rest = s.rest[2:]
		default:
			s.skip(`\`)
			return word.String()
		}
	}
	return word.String()
}

func (s *splitter) readDoubleQuoted(word *strings.Builder) {
	for {
		end := strings.IndexAny(s.rest, `"\`)
		if end < 0 {
			end = len(s.rest)
		}
		word.WriteString(s.rest[:end])
		if s.rest = s.rest[end:]; len(s.rest) < 2 || s.rest[0] == '"' {
			s.rest = s.rest[min(1, len(s.rest)):]
			return
		}
		word.WriteByte(s.rest[1])
		s.rest = s.rest[2:]
	}
}

func (s *splitter) readHeredoc() {
	if s.heredoc == "" {
		return
	}
	body, after := s.rest, ""
	for offset := 0; offset < len(s.rest); {
		line, _, _ := strings.Cut(s.rest[offset:], "\n")
		if strings.TrimSpace(line) == s.heredoc {
			body, after = s.rest[:offset], s.rest[offset+len(line):]
			break
		}
		offset += len(line) + 1
	}
	if s.owner < len(s.commands) {
		s.commands[s.owner].Input = body
	}
	s.rest, s.heredoc = after, ""
}

func (s *splitter) endCommand(next string) {
	words, command := unwrap(s.words), s.current
	wrapping := s.words[:len(s.words)-len(words)]
	s.words, s.current = nil, Command{}
	if len(words) == 0 {
		return
	}
	command.Program = strings.TrimSuffix(strings.ToLower(path.Base(words[0])), ".exe")
	command.Args, command.Next, command.isPath = words[1:], next, strings.Contains(words[0], "/")
	command.isProjects = command.isPath && !isAbsolute(words[0]) || slices.ContainsFunc(wrapping, runsPackages)

	const maxDepth = 3
	if script := command.script(); script != "" && s.depth < maxDepth {
		if inner := parse(script, s.depth+1); len(inner) > 0 {
			inner[len(inner)-1].Next = next
			s.commands = append(s.commands, inner...)
			return
		}
	}
	s.commands = append(s.commands, command)
}

// script returns what a shell was given to run, as in bash -lc 'make'.
func (c *Command) script() string {
	if !slices.Contains([]string{"bash", "sh", "zsh", "pwsh", "powershell", "cmd"}, c.Program) {
		return ""
	}
	for i, arg := range c.Args {
		if slices.Contains([]string{"-c", "-lc", "-ec", "-command", "/c"}, strings.ToLower(arg)) {
			return strings.Join(c.Args[i+1:], " ")
		}
	}
	return ""
}

package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func (s *Settings) readFile(path string) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return s.parse(path, data)
}

func (s *Settings) parse(path string, data []byte) (err error) {
	// Notepad adds a byte-order mark, and PowerShell writes UTF-16.
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}

	var document map[string]any
	if err := toml.Unmarshal(data, &document); err != nil {
		return syntaxError(path, data, err)
	}
	values := map[string]any{}
	flatten("", document, values)
	lines := keyLines(data)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		place := path
		if line := lines[key]; line > 0 {
			place = fmt.Sprintf("%s:%d", path, line)
		}
		setting := s.lookup(key)
		if setting == nil {
			setting = s.addPrice(key)
		}
		if setting == nil {
			return fmt.Errorf("%s: unknown key %q; %s", place, key, s.adviseOn(key))
		}
		if err := setting.set(place, values[key]); err != nil {
			return err
		}
	}
	return nil
}

// adviseOn says what to do about an unknown key. A whole key that is added at
// the end of the file falls into the last table.
func (s *Settings) adviseOn(key string) string {
	if _, own, _ := strings.Cut(key, "."); s.lookup(own) != nil {
		return fmt.Sprintf("move %q above the first [table] line", own)
	}
	return suggest(key, s.keys(), `"vitals config" lists the keys`)
}

// pastedMarks come with text from a web page, and look like what TOML wants.
const pastedMarks = "\u00a0“”‘’"

var keyOfLine = regexp.MustCompile(`^\s*([\w.-]+)\s*=`)

// syntaxError names the line's key but never its value, which can be a secret.
func syntaxError(path string, data []byte, err error) error {
	decodeErr, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %w", path, err)
	}
	line, _ := decodeErr.Position()
	problem := strings.TrimPrefix(decodeErr.Error(), "toml: ")
	if lines := strings.Split(string(data), "\n"); line >= 1 && line <= len(lines) {
		if strings.ContainsAny(lines[line-1], pastedMarks) {
			return fmt.Errorf("%s:%d: has a no-break space or a curly quote; type the line again", path, line)
		}
		if key := keyOfLine.FindStringSubmatch(lines[line-1]); key != nil {
			return fmt.Errorf("%s:%d: %s is not valid TOML (%s); text and times go in quotes", path, line, key[1], problem)
		}
	}
	return fmt.Errorf("%s:%d: not valid TOML (%s)", path, line, problem)
}

func flatten(prefix string, table, into map[string]any) {
	for key, value := range table {
		if inner, ok := value.(map[string]any); ok {
			flatten(prefix+key+".", inner, into)
		} else {
			into[prefix+key] = value
		}
	}
}

// keyLines finds the line of each dotted key in a valid document.
func keyLines(data []byte) map[string]int {
	lines := map[string]int{}
	var parser unstable.Parser
	parser.Reset(data)
	var table []string
	for parser.NextExpression() {
		expression := parser.Expression()
		var parts []string
		line := 0
		for key := expression.Key(); key.Next(); {
			parts, line = append(parts, string(key.Node().Data)), parser.Shape(key.Node().Raw).Start.Line
		}
		if expression.Kind == unstable.KeyValue {
			lines[strings.Join(slices.Concat(table, parts), ".")] = line
		} else {
			table = parts
		}
	}
	return lines
}

func (s *Settings) keys() []string {
	keys := make([]string, len(s.table))
	for i, setting := range s.table {
		keys[i] = setting.key
	}
	return keys
}

package otlp

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// attributes holds each value as text. A list or a map is JSON, which is also
// how SDKs without structured values send it.
type attributes map[string]string

// first returns the value of the first key that has one.
func (a attributes) first(keys ...string) string {
	for _, key := range keys {
		if text := a[key]; text != "" {
			return text
		}
	}
	return ""
}

// count returns a number of tokens, small enough for any sum of them.
func (a attributes) count(keys ...string) int64 { return min(number(a.first(keys...)), 1<<40) }

// indexed undoes the flattening of a list: "prefix.N.key" becomes "key" of the Nth item.
func (a attributes) indexed(prefix string) []attributes {
	items := map[int]attributes{}
	for key, text := range a {
		rest, ok := strings.CutPrefix(key, prefix)
		if !ok {
			continue
		}
		digits, inner, _ := strings.Cut(rest, ".")
		n, err := strconv.Atoi(digits)
		if err != nil || strconv.Itoa(n) != digits || n < 0 || n > maxSpanEvents { // one past the limit is enough to refuse the span
			continue
		}
		if items[n] == nil {
			items[n] = attributes{}
		}
		items[n][inner] = text
	}
	list := make([]attributes, 0, len(items))
	for _, n := range slices.Sorted(maps.Keys(items)) {
		list = append(list, items[n])
	}
	return list
}

// number reads a count or a time. What is negative or no number is 0.
func number(text string) int64 {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return max(n, 0)
	}
	if f, _ := strconv.ParseFloat(text, 64); f > 0 && f < 1<<63 {
		return int64(f)
	}
	return 0
}

func clean(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD")
}

// A value is a string, or the JSON of anything else.
type value struct {
	text   string
	isJSON bool
}

// A composite is the inside of a JSON list or object.
type composite []byte

func (c *composite) add(v value) {
	if len(*c) > 0 {
		*c = append(*c, ',')
	}
	*c = v.appendJSON(*c)
}

func (c *composite) addField(key string, v value) {
	c.add(value{text: key})
	*c = v.appendJSON(append(*c, ':'))
}

func (c composite) asList() value   { return value{"[" + string(c) + "]", true} }
func (c composite) asObject() value { return value{"{" + string(c) + "}", true} }

func (v value) appendJSON(to []byte) []byte {
	if v.isJSON {
		return append(to, v.text...)
	}
	to, _ = jsontext.AppendQuote(to, v.text) // an error only reports what it replaced
	return to
}

func quote(text string) jsontext.Value { return value{text: text}.appendJSON(nil) }

package detect

import "strings"

// A wordSet holds lower-case words, and ignores ASCII case in look-ups.
type wordSet map[string]bool

func wordsOf(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

func (set wordSet) has(word string) bool {
	var folded [24]byte
	if len(word) > len(folded) {
		return false
	}
	for i := range len(word) {
		folded[i] = toLower(word[i])
	}
	return set[string(folded[:len(word)])]
}

// cutLastWord splits the last word off a name in snake, kebab or camel case.
// Digits count as separators.
func cutLastWord(name string) (rest, word string) {
	end := len(name)
	for end > 0 && !letters[name[end-1]] {
		end--
	}
	start := end
	for start > 0 && lower[name[start-1]] {
		start--
	}
	if start == end {
		for start > 0 && upper[name[start-1]] {
			start--
		}
	} else if upper[byteAt(name, start-1)] {
		start--
	}
	return name[:start], name[start:end]
}

func toLower(c byte) byte {
	if upper[c] {
		return c - 'A' + 'a'
	}
	return c
}

// The functions below ignore ASCII case in text. Their second argument is in
// lower case.

func hasPrefixFold(text, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if toLower(text[i]) != prefix[i] {
			return false
		}
	}
	return true
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && hasPrefixFold(text[len(text)-len(suffix):], suffix)
}

func containsFold(text string, parts ...string) bool {
	for _, part := range parts {
		for i := 0; i+len(part) <= len(text); i++ {
			if toLower(text[i]) == part[0] && hasPrefixFold(text[i:], part) {
				return true
			}
		}
	}
	return false
}

// prefixIn returns the first of the prefixes that text starts with, or "".
func prefixIn(text string, prefixes ...string) string {
	for _, prefix := range prefixes {
		if hasPrefixFold(text, prefix) {
			return prefix
		}
	}
	return ""
}

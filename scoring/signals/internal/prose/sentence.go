// Package prose finds phrases in what people and agents write, in any of the
// major languages. It matches whole words, so "Now" is never "No".
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Sentence is a stretch of text up to a full stop or a line break.
type Sentence struct {
	Text string // as it was written
	// Words are in lower case, without accents and apostrophes. In scripts
	// that have no spaces, each character is a word.
	Words      []string
	IsQuestion bool

	endsClause []bool // by word
}

// Text is a message, sentence by sentence.
type Text []Sentence

// Parse splits text into sentences. It leaves out fenced code.
func Parse(text string) Text {
	const bytesPerWord = 6
	words := min(len(text)/bytesPerWord+1, 2048) // a guess, which saves growing the lists
	p := parser{words: make([]string, 0, words), endsClause: make([]bool, 0, words)}
	inCode := false
	for line := range strings.Lines(text) {
		if strings.Count(line, "```")%2 == 1 {
			inCode = !inCode
		} else if !inCode {
			p.parseLine(line)
		}
	}
	return p.text
}

type parser struct {
	text Text
	// The sentences share these, to save allocations.
	words      []string
	endsClause []bool
	firstWord  int
}

func (p *parser) parseLine(line string) {
	sentenceStart, wordStart := 0, -1
	for i, r := range line {
		if 'a' <= r && r <= 'z' || isWordPart(r) && !standsAlone(r) || wordStart >= 0 && isApostrophe(r) {
			if wordStart < 0 {
				wordStart = i
			}
			continue
		}
		if wordStart >= 0 {
			p.addWord(line[wordStart:i])
			wordStart = -1
		}
		switch next := i + utf8.RuneLen(r); {
		case r == ' ':
		case standsAlone(r):
			p.addWord(line[i:next])
		case endsSentence(r, line[min(next, len(line)):]):
			p.endSentence(line[sentenceStart:next])
			sentenceStart = next
		case strings.ContainsRune(",;:—–()，、；：", r) && len(p.words) > 0:
			p.endsClause[len(p.words)-1] = true
		}
	}
	if wordStart >= 0 {
		p.addWord(line[wordStart:])
	}
	p.endSentence(line[sentenceStart:])
}

func (p *parser) addWord(word string) {
	if word = fold(word); word != "" { // it can be a stray accent
		p.words, p.endsClause = append(p.words, word), append(p.endsClause, false)
	}
}

func (p *parser) endSentence(text string) {
	if len(p.words) == p.firstWord {
		return
	}
	p.endsClause[len(p.words)-1] = true
	text = strings.TrimSpace(text)
	ending := strings.TrimRight(text, "!！ ")
	p.text = append(p.text, Sentence{
		Text: text, Words: p.words[p.firstWord:], endsClause: p.endsClause[p.firstWord:],
		IsQuestion: strings.HasSuffix(ending, "?") || strings.HasSuffix(ending, "？"),
	})
	p.firstWord = len(p.words)
}

func isWordPart(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9' || r == '_'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func isApostrophe(r rune) bool { return r == '\'' || r == '’' }

func standsAlone(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// endsSentence is false for the dot in a file's name or a number.
func endsSentence(r rune, rest string) bool {
	switch r {
	case '.', '!', '?':
		return rest == "" || rest[0] == ' ' || rest[0] == '\n' || rest[0] == '\r'
	case '。', '！', '？', '।':
		return true
	}
	return false
}

func fold(word string) string {
	plain, lower := true, true
	for _, c := range []byte(word) {
		if c < 'a' || c > 'z' {
			plain, lower = plain && c < utf8.RuneSelf && c != '\'', false
		}
	}
	if lower {
		return word
	}
	word = strings.ToLower(word)
	if first, _ := utf8.DecodeRuneInString(word); plain || standsAlone(first) {
		return word
	}
	return strings.Map(func(r rune) rune {
		if isApostrophe(r) || r >= 0x300 && r <= 0x36f { // combining accents
			return -1
		}
		return r
	}, norm.NFD.String(word))
}

// Length returns about how many words the text would have in English.
func (t Text) Length() int {
	halves := 0
	for _, sentence := range t {
		for _, word := range sentence.Words {
			if first, _ := utf8.DecodeRuneInString(word); !standsAlone(first) {
				halves++
			}
			halves++
		}
	}
	return halves / 2
}

// LastQuestion returns the last question among the final few sentences, or nil.
func (t Text) LastQuestion() *Sentence {
	for i := len(t) - 1; i >= max(len(t)-3, 0); i-- {
		if t[i].IsQuestion {
			return &t[i]
		}
	}
	return nil
}

package prose

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	maxGap = 4
	// Stems are found by this many of their first bytes.
	stemKeyBytes = 3
)

// Phrases is a set of patterns, separated by semicolons or line breaks. A
// pattern is a row of words, in which
//
//	a|b    is either word
//	fail*  is any word that begins so
//	#      is a number other than zero
//	_      is up to four other words
//	^ $    are the start and the end of a clause
type Phrases struct {
	index func() *index // built on first use
}

type pattern struct {
	steps          []step
	atStart, atEnd bool
}

type step struct {
	words, stems []string
	afterGap     bool
}

// NewPhrases returns the set of the patterns in source.
func NewPhrases(source string) *Phrases {
	return &Phrases{index: sync.OnceValue(func() *index {
		x := &index{patterns: map[string][]pattern{}}
		for _, text := range strings.FieldsFunc(source, func(r rune) bool { return r == ';' || r == '\n' }) {
			p := compile(text)
			if len(p.steps) == 0 {
				continue
			}
			for _, word := range p.steps[0].words {
				x.add(word, p)
			}
			for _, stem := range p.steps[0].stems {
				x.add(stemKey(stem), p)
			}
		}
		return x
	})}
}

func stemKey(word string) string { return word[:min(len(word), stemKeyBytes)] }

func compile(text string) pattern {
	var p pattern
	gap := false
	for field := range strings.FieldsSeq(text) {
		first, _ := utf8.DecodeRuneInString(field)
		switch {
		case field == "^":
			p.atStart = true
		case field == "$":
			p.atEnd = true
		case field == "_":
			gap = true
		case standsAlone(first):
			for _, r := range field {
				p.steps, gap = append(p.steps, step{words: []string{string(r)}, afterGap: gap}), false
			}
		default:
			s := step{afterGap: gap}
			for word := range strings.SplitSeq(field, "|") {
				if stem, ok := strings.CutSuffix(word, "*"); ok {
					s.stems = append(s.stems, fold(stem))
				} else {
					s.words = append(s.words, fold(word))
				}
			}
			p.steps, gap = append(p.steps, s), false
		}
	}
	return p
}

func isCount(word string) bool {
	return word[0] >= '1' && word[0] <= '9' && strings.Trim(word, "0123456789") == ""
}

func (s *step) accepts(word string) bool {
	return slices.Contains(s.words, word) || isCount(word) && slices.Contains(s.words, "#") ||
		slices.ContainsFunc(s.stems, func(stem string) bool { return strings.HasPrefix(word, stem) })
}

// end returns the index after the match of steps at word i, or -1.
func (p *pattern) end(s *Sentence, steps []step, i int) int {
	if len(steps) == 0 {
		if p.atEnd && !s.endsClause[i-1] {
			return -1
		}
		return i
	}
	last := i
	if steps[0].afterGap {
		last += maxGap
	}
	for ; i <= last && i < len(s.Words); i++ {
		if steps[0].accepts(s.Words[i]) {
			if end := p.end(s, steps[1:], i+1); end >= 0 {
				return end
			}
		}
	}
	return -1
}

// find returns the first match that begins at or after word from.
func (ps *Phrases) find(s *Sentence, from int) (start, end int, ok bool) {
	x := ps.index()
	for i := from; i < len(s.Words); i++ {
		word := s.Words[i]
		key := stemKey(word)
		if isCount(word) {
			key = "#"
		} else if !x.mayOpen(key) {
			continue
		}
		for _, patterns := range [2][]pattern{x.patterns[word], x.patterns[key]} {
			for j := range patterns {
				p := &patterns[j]
				if p.atStart && i > 0 && !s.endsClause[i-1] {
					continue
				}
				if end := p.end(s, p.steps, i); end >= 0 {
					return i, end, true
				}
			}
		}
	}
	return 0, 0, false
}

// Matches reports whether the sentence holds one of the phrases.
func (ps *Phrases) Matches(s *Sentence) bool {
	_, _, ok := ps.find(s, 0)
	return ok
}

// In returns the first sentence that holds one of the phrases, or nil.
func (ps *Phrases) In(t Text) *Sentence {
	for i := range t {
		if ps.Matches(&t[i]) {
			return &t[i]
		}
	}
	return nil
}

// StatedIn is In for plain statements: it passes over questions, and phrases
// in a clause that denies, supposes or only plans them.
func (ps *Phrases) StatedIn(t Text) *Sentence {
	return ps.unqualifiedIn(t, func(s, clause *Sentence) bool {
		return s.IsQuestion || denials.Matches(clause) || suppositions.Matches(clause)
	})
}

// ClaimedIn is StatedIn without what holds only on a condition that stands in
// an earlier clause, or later in its own: "Once you add it, the build passes".
func (ps *Phrases) ClaimedIn(t Text) *Sentence {
	for i := range t {
		s := &t[i]
		held := *s
		if start, _, ok := conditions.find(s, 0); ok {
			for start > 0 && !s.endsClause[start-1] && s.Words[start] != "and" && s.Words[start] != "but" {
				start--
			}
			held.Words, held.endsClause = s.Words[:start], slices.Clone(s.endsClause[:start])
			if start > 0 {
				held.endsClause[start-1] = true
			}
		}
		if ps.StatedIn(Text{held}) != nil {
			return s
		}
	}
	return nil
}

// Without returns the text with the phrases blanked out.
func (t Text) Without(ps *Phrases) Text {
	rest := slices.Clone(t)
	for i := range rest {
		s := &rest[i]
		for start, end, ok := ps.find(s, 0); ok; start, end, ok = ps.find(s, end) {
			s.Words = slices.Concat(s.Words[:start], slices.Repeat([]string{"-"}, end-start), s.Words[end:])
		}
	}
	return rest
}

// UndeniedIn is In without the phrases that their clause denies, as in "don't fix it".
func (ps *Phrases) UndeniedIn(t Text) *Sentence {
	return ps.unqualifiedIn(t, func(_, clause *Sentence) bool { return denials.Matches(clause) })
}

func (ps *Phrases) unqualifiedIn(t Text, isQualified func(s, clause *Sentence) bool) *Sentence {
	for i := range t {
		s := &t[i]
		for from := 0; ; {
			start, end, ok := ps.find(s, from)
			if !ok {
				break
			}
			if clause := s.around(start, end); !isQualified(s, &clause) {
				return s
			}
			from = end
		}
	}
	return nil
}

// around returns the words near a match that could qualify it: those before
// it in its clause, its own, and the few after it that carry a Japanese or
// German negation.
func (s *Sentence) around(start, end int) Sentence {
	for limit := start - 12; start > max(limit, 0) && !s.endsClause[start-1]; {
		start--
	}
	if last, _ := utf8.DecodeRuneInString(s.Words[end-1]); standsAlone(last) {
		for limit := end + 6; end < limit && !s.endsClause[end-1]; {
			end++
		}
	} else if !s.endsClause[end-1] && slices.Contains([]string{"nicht", "pas", "noch"}, s.Words[end]) {
		end++
	}
	return Sentence{Words: s.Words[start:end], endsClause: s.endsClause[start:end]}
}

var denials = NewPhrases(`
	not|no|none|never|nothing|neither|dont|doesnt|didnt|isnt|arent|wasnt|werent|cant|cannot|couldnt|wont|havent|hasnt|unable|without
	nunca|ningun*|nao|nenhum*|pas|aucun*|nicht|kein*|non|niet|не|нет; 不; 没; 未; ません; ない; 않; 못; 아직`)

var suppositions = NewPhrases(`
	if|once|until|unless|when|whether|should|would|could|might|may|will|ill|lets|let|ensure|ensuring|expect|expected|hope|need|needs|before
	make sure; to verify|confirm|check|see|get|make; so that
	si|cuando|deberia*|quando|devem|deve|devrai*|wenn|sobald|sollte*|dovrebbe*|если|когда|должны|должен; 如果; 应该; 确保; はず`)

// "Once I added it" and "after the fix" tell of the past, and are no conditions.
var conditions = NewPhrases(`
	once|after you|youve; as soon as; ^ if|unless; ^ when you; ^ once _ is|are|has|have; ^ once its|thats
	^ sobald|wenn|falls|если; ^ si tu|vous|lo|la; una vez que; une fois que; assim que; как только; ^ 如果; ^ 一旦`)

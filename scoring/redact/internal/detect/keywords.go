package detect

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A keyword is a piece of text at which a matcher is worth running.
type keyword struct {
	text    string
	family  family
	anyCase bool
	anchor  int // the offset in text of the three bytes that the index holds

	vendor  *vendor  // for vendorKeys
	program *program // for commands
}

func (k *keyword) standsAt(text string, at int) bool {
	if k.anyCase {
		return hasPrefixFold(text[at:], k.text)
	}
	return strings.HasPrefix(text[at:], k.text)
}

var index = newKeywordIndex()

const (
	anchorSize = 3
	hashBits   = 16
)

// A keywordIndex maps a hash of three bytes to the keywords that hold them.
type keywordIndex struct {
	slots   [1 << hashBits]uint16 // into buckets; 0 is empty
	buckets [][]*keyword
}

func newKeywordIndex() *keywordIndex {
	x := &keywordIndex{buckets: make([][]*keyword, 1)}
	add := func(k keyword, texts ...string) {
		for _, k.text = range texts {
			x.add(k)
		}
	}
	add(keyword{family: markers}, markerOpening)
	add(keyword{family: blobs}, ";base64,")
	add(keyword{family: discordTokens}, discordOpenings()...)
	add(keyword{family: jwts}, "eyJ")
	add(keyword{family: keyHeaders}, "-BEGIN ", " BEGIN SSH2 ", puttyHeader)
	add(keyword{family: keyFooters}, "-END ")
	add(keyword{family: urls}, "://", `:\/\/`)
	add(keyword{family: dsns}, "@tcp(", "@unix(")
	add(keyword{family: labels, anyCase: true}, labelKeywords...)
	add(keyword{family: bearers, anyCase: true}, "bearer ")
	add(keyword{family: pipes}, stdinReaders...)
	add(keyword{family: pgpassLines}, pgpassMarks...)
	add(keyword{family: sqlUsers, anyCase: true}, "identified by ", "_password by ")
	add(keyword{family: sentences, anyCase: true}, passwordWords...)
	for _, word := range passwordWords {
		// anyCase folds ASCII alone.
		if first, size := utf8.DecodeRuneInString(word); size > 1 && unicode.IsLower(first) {
			add(keyword{family: sentences}, string(unicode.ToUpper(first))+word[size:])
		}
	}
	for i := range vendors {
		add(keyword{family: vendorKeys, vendor: &vendors[i]}, strings.Fields(vendors[i].marks)...)
	}
	for i := range programs {
		add(keyword{family: commands, program: &programs[i]}, programs[i].name)
	}
	return x
}

func (x *keywordIndex) add(k keyword) {
	// Several vendors extend "sk-". With one anchor, their order decides.
	if !strings.HasPrefix(k.text, "sk-") {
		k.anchor = rarestAnchor(k.text)
	}
	anchor := k.text[k.anchor:][:anchorSize]
	x.file(&k, anchor)
	if !k.anyCase {
		return
	}
	for capitals := range 1 << anchorSize {
		spelling := []byte(anchor)
		for i, c := range spelling {
			if capitals>>i&1 == 1 && lower[c] {
				spelling[i] = c - 'a' + 'A'
			}
		}
		x.file(&k, string(spelling))
	}
}

func (x *keywordIndex) file(k *keyword, anchor string) {
	slot := &x.slots[hashAt(anchor, 0)]
	if *slot == 0 {
		*slot = uint16(len(x.buckets))
		x.buckets = append(x.buckets, nil)
	}
	if !slices.Contains(x.buckets[*slot], k) {
		x.buckets[*slot] = append(x.buckets[*slot], k)
	}
}

// rarestAnchor picks the three bytes that ordinary text holds least often:
// "password" is looked for at "ssw", since "pas" would stop at every "pass".
func rarestAnchor(text string) int {
	const byFrequency = "zqjxkwvybgfhmpudclrsnioate- "
	best, lowest := 0, math.MaxInt
	for at := 0; at+anchorSize <= len(text); at++ {
		frequency := 0
		if at == 0 {
			frequency = 10 // many words share a beginning
		}
		for i := range anchorSize {
			frequency += strings.IndexByte(byFrequency, text[at+i])
		}
		if frequency < lowest {
			best, lowest = at, frequency
		}
	}
	return best
}

// next returns the first offset from i on where an anchor may stand, or -1.
// Nearly all of the time for clean text is spent here.
func (x *keywordIndex) next(text string, i int) int {
	for ; i+8 <= len(text); i += 6 {
		b := text[i : i+8] // one load serves six offsets
		w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		switch {
		case x.slots[hash(w)] != 0:
			return i
		case x.slots[hash(w>>8)] != 0:
			return i + 1
		case x.slots[hash(w>>16)] != 0:
			return i + 2
		case x.slots[hash(w>>24)] != 0:
			return i + 3
		case x.slots[hash(w>>32)] != 0:
			return i + 4
		case x.slots[hash(w>>40)] != 0:
			return i + 5
		}
	}
	for ; i+anchorSize <= len(text); i++ {
		if x.slots[hashAt(text, i)] != 0 {
			return i
		}
	}
	return -1
}

func (x *keywordIndex) candidates(text string, i int) []*keyword {
	return x.buckets[x.slots[hashAt(text, i)]]
}

func hashAt(text string, i int) uint32 {
	return hash(uint64(text[i]) | uint64(text[i+1])<<8 | uint64(text[i+2])<<16)
}

// hash mixes the low three bytes of w. The multiplier's zero byte shifts the
// fourth out.
func hash(w uint64) uint32 {
	return uint32(w) * 0x9e377900 >> (32 - hashBits)
}

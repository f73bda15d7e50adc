package detect

// An alphabet is a set of bytes.
type alphabet [256]bool

const (
	digitChars = "0123456789"
	lowerChars = "abcdefghijklmnopqrstuvwxyz"
	upperChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnumChars = digitChars + lowerChars + upperChars
)

var (
	digits      = alphabetOf(digitChars)
	lower       = alphabetOf(lowerChars)
	upper       = alphabetOf(upperChars)
	letters     = alphabetOf(lowerChars + upperChars)
	alnum       = alphabetOf(alnumChars)
	upperAlnum  = alphabetOf(digitChars + upperChars)
	hex         = alphabetOf(digitChars + "abcdefABCDEF")
	identifier  = alphabetOf(alnumChars + "_")
	base64Std   = alphabetOf(alnumChars + "+/=")
	base64URL   = alphabetOf(alnumChars + "-_")
	base64Any   = alphabetOf(alnumChars + "+/=-_")
	dotted      = alphabetOf(alnumChars + "-_.")
	tokenBytes  = alphabetOf(alnumChars + "+/=-_.~%:|")
	blanks      = alphabetOf(" \t")
	whitespace  = alphabetOf(" \t\r\n")
	backslashes = alphabetOf(`\`)
)

func alphabetOf(chars string) *alphabet {
	var a alphabet
	for i := range len(chars) {
		a[chars[i]] = true
	}
	return &a
}

// end returns where the run that starts at i ends.
func (a *alphabet) end(text string, i int) int {
	for i < len(text) && a[text[i]] {
		i++
	}
	return i
}

// endWithin is like end, but reads at most limit bytes.
func (a *alphabet) endWithin(text string, i, limit int) int {
	return a.end(clip(text, i+limit), i)
}

// startWithin returns where the run that ends at i starts, at most limit
// bytes back. The letters of an escape such as \n are no part of a run.
func (a *alphabet) startWithin(text string, i, limit int) int {
	for floor := max(0, i-limit); i > floor && a[text[i-1]] && !followsEscape(text, i); {
		i--
	}
	return i
}

func (a *alphabet) spells(text string) bool { return a.end(text, 0) == len(text) }

func (a *alphabet) occursIn(text string) bool {
	for i := range len(text) {
		if a[text[i]] {
			return true
		}
	}
	return false
}

// byteAt returns text[i], or 0 outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

func clip(text string, size int) string { return text[:min(size, len(text))] }

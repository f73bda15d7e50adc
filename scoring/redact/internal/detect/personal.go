package detect

import "strings"

var (
	mailboxBytes = alphabetOf(alnumChars + "._+-")
	domainBytes  = alphabetOf(alnumChars + ".-")

	// These follow an @ and a dot in file names, as in icon@2x.png.
	fileEndings = wordsOf("png jpg jpeg gif svg webp js ts css json service patch")
)

// Emails returns the e-mail addresses in text.
func Emails(text string) (found []Span) {
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], '@')
		if next < 0 {
			return found
		}
		at += next
		start := mailboxBytes.startWithin(text, at, 64)
		domain := strings.TrimRight(text[at+1:domainBytes.endWithin(text, at+1, 253)], ".-")
		dot := strings.LastIndexByte(domain, '.')
		mailbox, top := text[start:at], domain[dot+1:]
		if alnum.occursIn(mailbox) && mailbox != "git" && dot > 0 && len(top) >= 2 && letters.spells(top) && !fileEndings.has(top) {
			found = append(found, Span{Start: start, End: at + 1 + len(domain), Kind: "email"})
		}
	}
}

// Cards returns the payment card numbers in text.
func Cards(text string) []Span { return numbers(text, "card", cardEnd) }

// Phones returns the phone numbers in text that have a country code or the
// North American grouping.
func Phones(text string) []Span { return numbers(text, "phone", phoneEnd) }

var numberOpenings = alphabetOf(digitChars + "+(")

// numbers runs match wherever a number starts. It returns the number's end, or 0.
func numbers(text, kind string, match func(text string, start int) int) (found []Span) {
	for i := 0; i < len(text); i++ {
		if !numberOpenings[text[i]] || !StartsWord(text, i) || joinsNumber(text, i-1, i-2) {
			continue
		}
		if end := match(text, i); end > 0 {
			found = append(found, Span{Start: i, End: end, Kind: kind})
			i = end - 1
		}
	}
	return found
}

// joinsNumber reports whether the byte at i ties a number to the one at other,
// as in a decimal fraction or a UUID.
func joinsNumber(text string, i, other int) bool {
	c := byteAt(text, i)
	return (c == '.' || c == '-') && hex[byteAt(text, other)]
}

func endsNumber(text string, i int) bool { return EndsWord(text, i) && !joinsNumber(text, i, i+1) }

func cardEnd(text string, i int) int {
	if text[i] < '2' { // no network's, and timestamps start so
		return 0
	}
	number := make([]byte, 0, 40)
	for len(number) < 19 {
		end := digits.endWithin(text, i, 20)
		if end-i < 3 {
			break
		}
		number = append(number, text[i:end]...)
		if isCardNumber(number) && endsNumber(text, end) {
			return end
		}
		if c := byteAt(text, end); c != ' ' && c != '-' {
			break
		}
		i = end + 1
	}
	return 0
}

func isCardNumber(number []byte) bool {
	if len(number) < 13 || len(number) > 19 || number[0] > '6' || number[0] == '2' && number[1] < '2' {
		return false
	}
	sum := 0 // Luhn's
	for i := range number {
		digit := int(number[len(number)-1-i]-'0') << (i % 2)
		sum += digit/10 + digit%10
	}
	return sum%10 == 0
}

var phoneSeparators = alphabetOf(" -.()")

func phoneEnd(text string, i int) int {
	if text[i] == '+' {
		return internationalEnd(text, i+1)
	}
	for _, layout := range [...]string{"(000) 000-0000", "(000)000-0000", "000-000-0000", "000.000.0000", "1-000-000-0000"} {
		if fitsLayout(text[i:], layout) && endsNumber(text, i+len(layout)) {
			return i + len(layout)
		}
	}
	return 0
}

func internationalEnd(text string, i int) (end int) {
	if c := byteAt(text, i); c < '1' || c > '9' {
		return 0
	}
	for count := 0; digits[byteAt(text, i)]; {
		group := digits.endWithin(text, i, 16)
		if count += group - i; count > 15 {
			break
		}
		if count >= 10 && endsNumber(text, group) {
			end = group
		}
		i = phoneSeparators.endWithin(text, group, 2)
	}
	return end
}

// fitsLayout reports whether text starts like layout, whose zeros are any digit.
func fitsLayout(text, layout string) bool {
	for i := range len(layout) {
		if c := byteAt(text, i); c != layout[i] && (layout[i] != '0' || !digits[c]) {
			return false
		}
	}
	return true
}

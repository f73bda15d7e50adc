package detect

import "strings"

// A key's lines may be wrapped in anything: escapes, quotes, line numbers, the
// signs of a diff. So a key is read as long runs of base64 with short gaps
// between them, and nothing is assumed about the gaps.

const (
	privateKey  = "private-key"
	puttyHeader = "Private-Lines: "

	maxHeaderGap = 200 // has room for Proc-Type, DEK-Info and comments
	maxLineGap   = 96
	maxFooterGap = 160 // has room for a short last line and a checksum
	maxKeySize   = 16 << 10
)

var (
	armourTitle = alphabetOf(upperChars + digitChars + " ")
	dashes      = alphabetOf("-")
)

func (s *scanner) keyFromHeader(at, title int) {
	body, ok := armourEnd(s.text, title)
	if s.text[at:title] == puttyHeader {
		body, ok = title, true
	}
	if !ok {
		return
	}
	_, end := nextKeyLine(s.text, body, maxHeaderGap)
	if end < 0 {
		return // the header alone, as in code that parses keys
	}
	end = lastKeyLine(s.text, end)
	if footer := footerEnd(s.text, end); footer >= 0 {
		end = footer
	} else {
		end = cutLineEnd(s.text, end)
	}
	s.addShaped(keyHeaders, privateKey, dashes.startWithin(s.text, at, 4), end)
	s.settle(keyFooters, end)
}

// keyFromFooter matches a key whose beginning was cut off.
func (s *scanner) keyFromFooter(at, title int) {
	footer, ok := armourEnd(s.text, title)
	if !ok {
		return
	}
	before := s.text[:at]
	from := max(s.settled[keyFooters], at-maxKeySize)
	s.settle(keyFooters, footer)
	for {
		start, end := nextKeyLine(before, from, maxKeySize)
		if end < 0 {
			return
		}
		if from = lastKeyLine(before, end); at-from <= maxFooterGap {
			s.addShaped(keyFooters, privateKey, start, footer)
			return
		}
	}
}

// armourEnd returns the end of a BEGIN or END line whose title starts at i,
// and whether it is a private key's.
func armourEnd(text string, i int) (end int, private bool) {
	end = armourTitle.endWithin(text, i, 40)
	return dashes.endWithin(text, end, 5), strings.Contains(text[i:end], "PRIVATE KEY")
}

// nextKeyLine finds the run of base64 that starts within gap bytes of i, and
// before any armour. Its end is -1 if there is none.
func nextKeyLine(text string, i, gap int) (start, end int) {
	for limit := min(len(text), i+gap); i < limit && !strings.HasPrefix(text[i:], "----"); i++ {
		if !base64Std[text[i]] || followsBackslash(text, i) && text[i] != '/' {
			continue
		}
		start, i = i, base64Std.end(text, i)
		if isKeyLine(text[start:i]) {
			return start, i
		}
		i--
	}
	return -1, -1
}

func isKeyLine(run string) bool {
	if len(run) < 16 || !upper.occursIn(run) {
		return false
	}
	return len(run) >= 60 || looksRandom(run)
}

// lastKeyLine returns the end of the last line in the chain that goes on from i.
func lastKeyLine(text string, i int) int {
	for {
		_, end := nextKeyLine(text, i, maxLineGap)
		if end < 0 {
			return i
		}
		i = end
	}
}

// footerEnd returns the end of the END line that closely follows i, or -1.
func footerEnd(text string, i int) int {
	at := strings.Index(clip(text[i:], maxFooterGap), "END ")
	if at < 0 {
		return -1
	}
	if end, private := armourEnd(text, i+at); private {
		return end
	}
	return -1
}

// cutLineEnd takes in the stub of a line on which a key was cut off.
func cutLineEnd(text string, i int) int {
	start := skipPadding(text, skipNewline(text, i))
	end := base64Std.endWithin(text, start, keyWindow)
	if start > i && end > start && (end == len(text) || looksRandom(text[start:end]) || endsLine(text, end) && upper.occursIn(text[start+1:end])) {
		return end
	}
	return i
}

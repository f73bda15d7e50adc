package detect

import (
	"encoding/base64"
	"strconv"
	"strings"
)

const (
	awsKeyID      = "aws-key-id"
	awsSecretSize = 40

	// A key is judged by this many bytes, and then taken whole.
	keyWindow = 64
)

func (s *scanner) vendorKey(v *vendor, start, body int) {
	if v.lead != nil {
		mark := start
		if start = v.lead.startWithin(s.text, mark, keyWindow); mark-start < 3 {
			return
		}
	} else if !StartsWord(s.text, start) {
		return
	}
	head := s.text[body:v.body.endWithin(s.text, body, keyWindow)]
	if len(head) < v.minBody || !isKeyBody(head) {
		return
	}
	end := v.body.end(s.text, body)
	for s.text[end-1] == '.' { // the sentence's
		end--
	}
	if v.kind == awsKeyID {
		if end-body != v.minBody || alnum[byteAt(s.text, end)] {
			return
		}
		s.awsSecretAfter(end)
	}
	s.addShaped(vendorKeys, v.kind, start, end)
}

// isKeyBody tells a key from "sk-your-key-goes-here" and "ghp_xxxxxxxx".
func isKeyBody(body string) bool {
	if containsFold(body, "xxxxxxxx") {
		return false
	}
	for i := 0; i < len(body); i++ {
		start := i
		i = alnum.end(body, i)
		if run := body[start:i]; len(run) >= 16 || len(run) >= 8 && lower.occursIn(run) && upper.occursIn(run[1:]) {
			return true
		}
	}
	return looksRandom(body)
}

// awsSecretAfter looks for the secret that follows a key id with no label of
// its own, as in the console's CSV file.
func (s *scanner) awsSecretAfter(id int) {
	const reach = 64
	for i := id; i < min(len(s.text), id+reach); i++ {
		if !base64Std[s.text[i]] || base64Std[s.text[i-1]] && !followsEscape(s.text, i) {
			continue
		}
		run := s.text[i:base64Std.endWithin(s.text, i, awsSecretSize+1)]
		if len(run) == awsSecretSize && upper.occursIn(run) && !strings.Contains(run, "=") && looksRandom(run) && !followsBackslash(s.text, i) {
			s.found = append(s.found, Span{Start: i, End: i + len(run), Kind: "aws-secret", Shaped: true})
			return
		}
	}
}

// discordOpenings returns how a bot token can start: with its id in base64.
func discordOpenings() []string {
	var openings []string
	for id := 100; id < 1000; id += 10 {
		openings = append(openings, base64.StdEncoding.EncodeToString([]byte(strconv.Itoa(id)))[:anchorSize])
	}
	return openings
}

func (s *scanner) discordToken(start int) {
	const timeSize, minSignature = 6, 27
	if !StartsWord(s.text, start) {
		return
	}
	id := alnum.endWithin(s.text, start, 28)
	if id-start < 23 || byteAt(s.text, id) != '.' {
		return
	}
	time := base64URL.endWithin(s.text, id+1, timeSize)
	if time != id+1+timeSize || byteAt(s.text, time) != '.' {
		return
	}
	if end := base64URL.end(s.text, time+1); end-time > minSignature {
		s.addShaped(discordTokens, "discord-token", start, end)
	}
}

// jwt matches signed, encrypted and cut-off tokens.
func (s *scanner) jwt(start int) {
	const minHeader, minRest, maxParts = 14, 16, 5
	if !StartsWord(s.text, start) {
		return
	}
	header := base64URL.end(s.text, start)
	s.settle(jwts, header)
	if header-start < minHeader {
		return
	}
	end := header
	for part, at := 1, header; part < maxParts && byteAt(s.text, at) == '.'; part++ {
		dot := at
		if at = base64URL.end(s.text, dot+1); at > dot+1 {
			end = at
		}
	}
	if end-header >= minRest {
		s.addShaped(jwts, "jwt", start, end)
	}
}

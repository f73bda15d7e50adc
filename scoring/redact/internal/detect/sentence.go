package detect

import (
	"strings"
	"unicode/utf8"
)

// passwordWords holds the ways to say "password" that aren't labels.
var passwordWords = []string{
	"passwort", "kennwort", "wachtwoord", "lösenord", "passord", "adgangskode", "salasana",
	"contraseña", "contrasena", "mot de passe", "senha", "palavra-passe", "parola",
	"hasło", "heslo", "пароль", "şifre", "kata sandi", "mật khẩu",
	"密码", "密碼", "口令", "パスワード", "비밀번호", "암호", "पासवर्ड", "كلمة المرور", "كلمة السر",
}

var (
	// These stand directly before what is told.
	linkWords = wordsOf(`is was to be as now ist lautet es est é è era är er on je jest to это adalah
		là है هي = - — –`)
	// These do so in scripts that put no space around them.
	linkSigns = []string{":", "=", "|", "：", "是", "为", "為", "は", "는", "은"}

	// These are what people say about a password.
	stateWords = wordsOf(`wrong incorrect correct right valid invalid empty blank set unset weak strong
		short long secure insecure safe unsafe bad good fine ok okay known unknown different same new old
		lost gone stale public private visible hidden present absent available unavailable mandatory
		necessary unnecessary sensitive simple complex random unique sent kept shown given written
		forgotten stolen broken reset read found here there below above ready plaintext cleartext
		chosen taken what where also still only always never case secret`)

	grammarWords = wordsOf(`a an the is are was be to of in on for from with without and or not no if
		as by at it its this that which when must should can cannot will may you your please enter`)

	// These have a digit, and come up next to "password" without being one.
	technicalWords = wordsOf(`md4 md5 sha1 sha-1 sha256 sha-256 sha512 sha-512 argon2 argon2id pbkdf2
		base64 base32 utf8 utf-8 utf-16 aes128 aes256 aes-128 aes-256 oauth2 pkcs8 pkcs12 x509 2fa
		int32 int64 uint8 uint16 uint32 uint64 scram-sha-256 latin-1 ascii85`)
)

// sentence matches a secret told in the words that follow its name at i.
func (s *scanner) sentence(l label, i int) bool {
	const maxWords = 8
	text := clip(s.text, i+2*valueWindow)
	linked := false
	i = lower.endWithin(text, i, 3) // an ending, as in "şifrem"
	for words := range maxWords {
		if i = skipPadding(text, i); i >= len(text) {
			break
		}
		if sign := linkSignAt(text, i); sign != "" {
			i, linked = i+len(sign), true
			continue
		}
		if linked || words == 0 {
			if v := readValue(s.text, i, loose); s.isTold(l, v, linked, words == 1) {
				s.addValue(l.kind, v.whole(s.text))
				return true
			}
		}
		end := wordEnd(text, i)
		if end == i {
			break
		}
		i, linked = end, linkWords.has(text[i:end])
	}
	return false
}

func linkSignAt(text string, i int) string {
	if alnum[text[i]] {
		return ""
	}
	return prefixIn(text[i:], linkSigns...)
}

var wordBytes = alphabetOf(alnumChars + "-_@'")

// wordEnd returns the end of the word at i, or i at the end of a clause.
func wordEnd(text string, i int) int {
	start := i
	for i < len(text) && linkSignAt(text, i) == "" {
		r, size := utf8.DecodeRuneInString(text[i:])
		inWord := r >= utf8.RuneSelf && r != '。' && r != '，' || wordBytes[text[i]] ||
			r == '.' && alnum[byteAt(text, i+1)]
		if !inWord || r >= utf8.RuneSelf && i > start && alnum[text[i-1]] && size > 2 {
			break
		}
		i += size
	}
	return i
}

// isTold judges the word v. It is linked after a word such as "is", and direct
// if that is all that parts it from the name.
func (s *scanner) isTold(l label, v value, linked, direct bool) bool {
	word := v.in(s.text)
	switch {
	case l.grade != chosen || l.kind != passwordLabel.kind:
		return label{l.kind, ambiguous}.accepts(s.text, v)
	case len(word) < 4 || isStandIn(word) || technicalWords.has(word) || stateWords.has(word) || emptyWords.has(word):
		return false
	case v.setting == delimited:
		return l.accepts(s.text, v) && (!isName(word) || !linked && s.text[v.start-1] == '\'')
	case isExpression(word):
		return false
	case looksChosen(word):
		return len(word) >= 6 || linked
	case linked && commonPasswords.has(word):
		return endsClause(s.text, v.end)
	}
	return direct && hasSuffixFold(s.text[:v.start], " is ") && isNoun(word) && endsClause(s.text, v.end)
}

// isNoun guesses that an English word is no participle, adjective or adverb.
func isNoun(word string) bool {
	for _, ending := range [...]string{"ed", "ing", "ble", "ly", "al", "ive", "ent", "ant", "ous"} {
		if hasSuffixFold(word, ending) {
			return false
		}
	}
	return letters.spells(word) && !grammarWords.has(word)
}

func endsClause(text string, i int) bool {
	return endsLine(text, i) || strings.IndexByte(".,;)", byteAt(text, i)) >= 0 || strings.HasPrefix(text[i:], " and ")
}

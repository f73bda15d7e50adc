package detect

import "strings"

// A label is what a name such as DB_PASSWORD says about its value.
type label struct {
	kind  string
	grade grade
}

// A grade says how much a value must look like a secret to be taken for one.
type grade uint8

const (
	harmless  grade = iota
	ambiguous       // "token": only a long random value
	issued          // "api_key": anything but words
	chosen          // "password": words too
)

func (g grade) minSize() int {
	return [...]int{ambiguous: 16, issued: 7, chosen: 3}[g]
}

var (
	passwordLabel      = label{"password", chosen}
	authorizationLabel = label{"authorization", issued}
	cookieLabel        = label{"cookie", issued}
)

// labelKeywords holds a piece of every name that labelOf or queryLabels knows.
var labelKeywords = []string{
	"pass", "pwd", "_pw", "secret", "token", "key", "auth", "credential", "cookie", "psk",
	`pw"`, "pw'", `pw\`, "pw:", "pw=", "pw ", "sig=", "signature=", "code=",
}

var (
	// These end a name without changing what it holds, as in SECRET_KEY_BASE.
	neutralWords = wordsOf(`value val string str data raw plain plaintext text base b hex new old
		confirm confirmation prod production dev staging live local header`)

	// These end the name of a fact about a secret, as in token_id.
	factWords = wordsOf(`id ids uuid name names type kind file path dir url uri endpoint host hash sha
		digest checksum fingerprint commit rev version ref arn address count size length len prefix
		pattern regex format field env var at time expiry error test tests`)

	// These come before "key" or "token" in the name of a credential.
	credentialWords = wordsOf(`api access secret private priv signing encryption master license
		account subscription app application client auth service admin deploy hmac shared consumer
		webhook refresh bearer bot oauth personal security jwt role functions aes ssh`)

	// These come before "key" or "token" in the name of anything else.
	publicWords = wordsOf(`public pub publishable cache primary foreign partition sort row object
		idempotency dedup page next continuation pagination cursor sync resume progress
		cancellation gpg host site`)

	// These are secret only as the parameters of a URL.
	queryLabels = wordsOf("key sig signature x-amz-signature x-goog-signature code")
)

// labelOf judges a name by its last words.
func labelOf(name string) label {
	ceiling := chosen
	rest := name
	for range 3 {
		var word string
		rest, word = cutLastWord(rest)
		if l, known := labelOfWord(name, rest, word); known {
			if len(name) >= 20 && len(word) <= 4 && looksRandom(name) {
				break // an id in which "PW" or "Key" came up by chance
			}
			l.grade = min(l.grade, ceiling)
			return l
		}
		if rest == "" || factWords.has(word) {
			break
		}
		if !neutralWords.has(word) {
			ceiling = ambiguous // API_KEY_OPENAI, but also passwordResetLink
		}
	}
	return label{}
}

// labelOfWord judges one word of a name, which follows rest.
func labelOfWord(name, rest, word string) (l label, known bool) {
	is := func(s string) bool { return len(word) == len(s) && hasPrefixFold(word, s) }
	ends := func(s string) bool { return hasSuffixFold(word, s) }
	switch {
	case ends("password"), ends("passwd"), is("passphrase"), is("passcode"), is("pwd"), is("psk"):
		return passwordLabel, true
	case is("pass"), is("pw"), is("requirepass"), is("storepass"), is("keypass"), is("sshpass"):
		if len(word) > len("pass") || rest != "" && isEnvName(name) {
			return passwordLabel, true
		}
		return label{"password", issued}, true // also a compiler's pass, and a test's verdict
	case ends("secret"):
		return label{"secret", chosen}, true
	case is("authorization"):
		return authorizationLabel, true
	case is("cookie"), is("cookies"):
		return cookieLabel, true
	case is("auth"), is("credential"), is("credentials"):
		return label{"secret", ambiguous}, true
	case ends("token"):
		return tokenLabel(name, qualifier(rest, word, "token")), true
	case ends("key"):
		return keyLabel(name, qualifier(rest, word, "key")), true
	}
	return label{}, false
}

// qualifier returns the word before a noun: "api" in both api_key and apikey.
func qualifier(rest, word, noun string) string {
	if len(word) > len(noun) {
		return word[:len(word)-len(noun)]
	}
	_, word = cutLastWord(rest)
	return word
}

func tokenLabel(name, qualifier string) label {
	switch {
	case publicWords.has(qualifier):
		return label{}
	case credentialWords.has(qualifier), isEnvName(name):
		return label{"token", issued}
	}
	return label{"token", ambiguous}
}

func keyLabel(name, qualifier string) label {
	switch {
	case strings.EqualFold(qualifier, "secret"):
		return label{"secret", chosen}
	case credentialWords.has(qualifier):
		return label{"api-key", issued}
	case publicWords.has(qualifier), qualifier == "":
		return label{}
	}
	return label{"api-key", ambiguous}
}

func isEnvName(name string) bool { return !lower.occursIn(name) }

package detect

import "strings"

var (
	// These say that there is no value, or what type it has.
	emptyWords = wordsOf(`true false yes no on off null nil none undefined nan empty unset n/a tbd todo
		string str text bytes byte char varchar int integer number bool boolean any object unknown
		void never optional required hidden masked prompt stdin auto default env value self this
		await new func function lambda not if int32 int64 uint8 uint32 uint64 inherit include omit
		same-origin enabled disabled`)

	commonPasswords = wordsOf(`password passwort secret admin administrator root toor postgres mysql
		redis mongo oracle guest test changeme changeit letmein welcome qwerty monkey dragon iloveyou
		sunshine swordfish raspberry supersecret topsecret`)
)

// accepts reports whether v is a secret, given its label.
func (l label) accepts(text string, v value) bool {
	word := clip(v.in(text), valueWindow)
	switch {
	case len(word) < l.grade.minSize(), isStandIn(word), isLocation(word), emptyWords.has(word):
		return false
	case v.setting == delimited && isBetweenStrings(v.in(text)):
		return false
	case v.setting != delimited && isCode(word, v.setting):
		return false
	case v.setting == loose && identifier.spells(word) && containsFold(word, "secret", "token", "key") && l.grade != chosen:
		return false
	case whitespace.occursIn(word):
		return l.grade == chosen && isPassphrase(word)
	}
	generated := len(word) >= ambiguous.minSize() && tokenBytes.spells(word) && looksRandom(word)
	switch l.grade {
	case ambiguous:
		return generated
	case issued:
		return generated || isIssued(word, v.setting)
	}
	return generated || isChosen(word, v.setting)
}

func isIssued(word string, in setting) bool {
	switch {
	case in == loose && identifier.spells(word) && len(word) < 20:
		return false
	case in == unquoted && !isName(word):
		return true
	}
	return looksChosen(word) && (in != loose || len(word) >= 16) || len(word) >= 12 && looksRandom(word)
}

func isChosen(word string, in setting) bool {
	switch {
	case in == delimited:
		return !isConstant(word) && (alnum.occursIn(word) || len(word) >= 8)
	case in == unquoted:
		return !isConstant(word)
	case looksChosen(word):
		return !isNumberedName(word)
	case in == ownLine:
		return commonPasswords.has(word) || len(word) >= 10 && looksRandom(word) ||
			lower[word[0]] && !isName(word) && !stateWords.has(word) && !grammarWords.has(word) &&
				isNoun(strings.TrimLeft(word[strings.LastIndexByte(word, '-')+1:], digitChars))
	}
	return commonPasswords.has(word) && !namesSecret(word)
}

// isStandIn recognises variables, templates, masks and "your-key-here".
func isStandIn(word string) bool {
	first, last := word[0], word[len(word)-1]
	switch {
	case first == '$':
		name := word[1:]
		if strings.IndexByte("{(", byteAt(word, 1)) >= 0 || len(name) < 2 || isConstant(name) || hasPrefixFold(name, "env:") ||
			dotted.spells(name) && !digits.occursIn(name) && !looksRandom(name) {
			return true
		}
	case first == '%':
		if len(word) <= 3 || last == '%' || word[1] == '(' || strings.Count(word, "%s") > 1 {
			return true
		}
	case first == '<' || first == '{' || first == '[':
		if !looksRandom(word) || strings.ContainsAny(word, ">}]\"") {
			return true
		}
	}
	return strings.Trim(word, "xX*.-_•#") == "" || strings.HasPrefix(word, "---") ||
		hasPrefixFold(word, "your") && !looksChosen(word) ||
		containsFold(word, "${", "{{", "#{", "***", "...", "…", "xxxxx", "redacted", "placeholder", "your_", "your-",
			"_here", "-here", "replace_", "replace-")
}

// isLocation recognises paths and URLs, which say where a secret is kept.
func isLocation(word string) bool {
	if word[0] == '/' { // base64 can start so too
		return pathLike.spells(word) && (!base64Std.spells(word) || !looksRandom(word))
	}
	return prefixIn(word, "./", "../", "~/", "arn:") != "" || strings.HasPrefix(word[1:], `:\`) || strings.Contains(word, "://")
}

var pathLike = alphabetOf(alnumChars + "/-_.@")

// isBetweenStrings recognises the code in `"password=" + x + "&"`, which a
// quote that closed one string and a quote that opens the next enclose.
func isBetweenStrings(text string) bool {
	first, last := text[0], text[len(text)-1]
	generated := len(text) >= ambiguous.minSize() && !whitespace.occursIn(text) && looksRandom(text)
	return strings.IndexByte(" ,;)]}\\", first) >= 0 && !generated ||
		first == '+' && last == '+' || last == ' ' || strings.Contains(text, `\n`)
}

// isCode reports whether a value without quotes is for a compiler to read.
func isCode(word string, in setting) bool {
	if isHexLiteral(word) || word[len(word)-1] == '(' {
		return true
	}
	// A generated password can have brackets too.
	generated := in != loose && len(word) >= ambiguous.minSize() && looksRandom(word)
	return !generated && isExpression(word)
}

// isExpression recognises calls, indexing, generics and field access.
func isExpression(word string) bool {
	word = strings.TrimLeft(word, "&*!(@:-+")
	end := identifier.end(word, 0)
	if head := word[:end]; end == 0 || digits[word[0]] || len(head) > 3 && looksRandom(head) {
		return false
	}
	rest := word[end:]
	if rest == "" {
		return false
	}
	if strings.HasPrefix(rest, "::") || strings.HasPrefix(rest, "->") || strings.HasPrefix(rest, "?.") {
		return true
	}
	if rest[0] == '.' {
		field := identifier.end(rest, 1)
		return !digits[byteAt(rest, 1)] && (field < 12 || !looksRandom(rest[:field])) && codeBytes.spells(rest)
	}
	return strings.IndexByte("([{<,;)]}|", rest[0]) >= 0 && codeBytes.spells(rest)
}

// isHexLiteral recognises a constant of up to 64 bits.
func isHexLiteral(word string) bool { return strings.HasPrefix(word, "0x") && len(word) <= 18 }

var codeBytes = alphabetOf(alnumChars + "_.,:;()[]{}<>+-*/=|&?!")

// isName recognises the name of a variable.
func isName(word string) bool {
	return identifier.spells(word) && !looksChosen(word) &&
		(namesSecret(word) || strings.Contains(word, "_") || lower[word[0]] && upper.occursIn(word))
}

// isConstant recognises names such as DB_PASSWORD.
func isConstant(word string) bool {
	return identifier.spells(word) && isEnvName(word) && strings.Contains(word, "_")
}

// isNumberedName recognises variables such as password2 and key_1.
func isNumberedName(word string) bool {
	stem := word[:len(word)-1]
	return digits[word[len(stem)]] && !upper[word[0]] && identifier.spells(stem) && !digits.occursIn(stem) &&
		(namesSecret(stem) || strings.Contains(stem, "_"))
}

func namesSecret(word string) bool {
	return containsFold(word, "pass", "pw", "secret", "token", "key")
}

// isPassphrase tells "correct horse battery staple" from "Password is required".
func isPassphrase(text string) bool {
	if len(text) > keyWindow || containsFold(text, "password", "secret", "\n", ": ") || upper[text[0]] && !digits.occursIn(text) {
		return false
	}
	for word := range strings.FieldsSeq(text) {
		if grammarWords.has(word) || !alnum.occursIn(word) {
			return false
		}
	}
	return true
}

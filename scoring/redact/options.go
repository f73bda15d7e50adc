package redact

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"

	"github.com/vitals/vitals/scoring/redact/internal/detect"
)

// rulesVersion goes up with every change to what is redacted.
const rulesVersion = "2"

// Options widens or narrows what is redacted. The zero value is the default.
type Options struct {
	// Patterns are regular expressions for further secrets, whose kind is
	// "custom". The secret is the first capture group if there is one, and
	// else the whole match. Each pattern costs a pass over all text.
	Patterns []string
	// Allow holds regular expressions for what is no secret. One must match
	// the whole of what would have been redacted.
	Allow []string

	// Emails redacts e-mail addresses.
	Emails bool
	// Cards redacts payment card numbers that pass the Luhn check.
	Cards bool
	// Phones redacts phone numbers that have a country code or the North
	// American grouping.
	Phones bool
}

func (o Options) version() string {
	if len(o.Patterns)+len(o.Allow) == 0 && !o.Emails && !o.Cards && !o.Phones {
		return rulesVersion
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %t %t %t", o.Patterns, o.Allow, o.Emails, o.Cards, o.Phones))
	return fmt.Sprintf("%s+%x", rulesVersion, sum[:4])
}

// rules is the compiled form of Options.
type rules struct {
	finders []func(text string) []detect.Span // beyond the built-in ones
	allowed []*regexp.Regexp
}

func (o Options) compile() (rules, error) {
	var r rules
	for i, pattern := range o.Patterns {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return rules{}, fmt.Errorf("redaction pattern %d: %w", i+1, err)
		}
		if re.MatchString("") {
			return rules{}, fmt.Errorf("redaction pattern %d: `%s` matches empty text; try + in place of *", i+1, pattern)
		}
		r.finders = append(r.finders, patternFinder(re))
	}
	for i, pattern := range o.Allow {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return rules{}, fmt.Errorf("allow pattern %d: %w", i+1, err)
		}
		re.Longest() // so that a match of the whole secret is the one reported
		r.allowed = append(r.allowed, re)
	}
	if o.Emails {
		r.finders = append(r.finders, detect.Emails)
	}
	if o.Cards {
		r.finders = append(r.finders, detect.Cards)
	}
	if o.Phones {
		r.finders = append(r.finders, detect.Phones)
	}
	return r, nil
}

func patternFinder(re *regexp.Regexp) func(string) []detect.Span {
	return func(text string) (found []detect.Span) {
		for _, match := range re.FindAllStringSubmatchIndex(text, -1) {
			if len(match) > 2 && match[2] >= 0 {
				match = match[2:]
			}
			if match[0] < match[1] {
				found = append(found, detect.Span{Start: match[0], End: match[1], Kind: "custom"})
			}
		}
		return found
	}
}

// find returns the spans in text, which is the value of the named argument if
// name is set.
func (r *rules) find(name, text string) []detect.Span {
	spans := detect.Secrets(name, text)
	for _, find := range r.finders {
		spans = append(spans, find(text)...)
	}
	return slices.DeleteFunc(spans, func(span detect.Span) bool {
		return span.IsSecret() && r.allows(text[span.Start:span.End])
	})
}

func (r *rules) allows(secret string) bool {
	return slices.ContainsFunc(r.allowed, func(re *regexp.Regexp) bool {
		return re.FindString(secret) == secret
	})
}

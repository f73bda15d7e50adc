package judge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/scoring/verdict"
)

const (
	maxReasonBytes = 500
	maxQuotes      = 3
	// Each place that may begin the object is decoded, so their number is bounded.
	maxObjectStarts = 200
)

var lenient = json.JoinOptions(json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// A claim is one answer as the judge gave it, before its quotes are checked.
type claim struct {
	Reason   any            `json:"reason"`
	Evidence jsontext.Value `json:"evidence"`
	Grade    string         `json:"verdict"`
}

// readVerdict finds the answer among whatever else the model wrote, and checks
// its quotes. Its error says what is wrong, in words that the model can use.
func (r *Request) readVerdict(content string, clean func(string) string) (verdict.Verdict, error) {
	claims, err := findClaims(withoutThinking(content))
	if err != nil {
		return nil, err
	}
	v := verdict.Verdict{}
	for _, question := range verdict.Questions() {
		c, given := claims[question]
		grade := verdict.Grade(strings.ToLower(strings.TrimSpace(c.Grade)))
		switch {
		case !given:
			return nil, fmt.Errorf("it has no answer for %s", question)
		case !slices.Contains([]verdict.Grade{verdict.Pass, verdict.Partial, verdict.Fail, verdict.Unknown}, grade):
			return nil, fmt.Errorf("its verdict on %s is none of pass, partial, fail and unknown", question)
		}
		reason, _ := c.Reason.(string)
		reason = strings.Join(strings.Fields(clean(reason)), " ") // before the cut, which could halve a secret
		answer := verdict.Answer{Reason: reason[:boundary(reason, maxReasonBytes)], Grade: grade, Evidence: r.verifyAll(c.Evidence)}
		answer.Unverified = (grade == verdict.Fail || grade == verdict.Partial) && len(answer.Evidence) == 0
		v[question] = answer
	}
	return v, nil
}

func withoutThinking(content string) string {
	for _, tag := range []string{"think", "thinking", "reasoning"} {
		opening, closing := "<"+tag+">", "</"+tag+">"
		before, after, closed := strings.Cut(content, closing)
		switch isOpen := strings.HasPrefix(strings.TrimSpace(content), opening); {
		// A chat template can open the block itself. An answer can quote the tag.
		case closed && (isOpen || !strings.HasPrefix(strings.TrimLeft(before, " \n`json"), "{")):
			return after
		case isOpen:
			return ""
		}
	}
	return content
}

// findClaims takes the last object that answers any question: a model may draft
// one first, or repeat one from the transcript.
func findClaims(content string) (map[verdict.Question]claim, error) {
	var found map[verdict.Question]claim
	for range maxObjectStarts {
		start := strings.IndexByte(content, '{')
		if start < 0 {
			break
		}
		decoder := jsontext.NewDecoder(strings.NewReader(content[start:]), lenient)
		var object map[string]jsontext.Value
		content = content[start+1:]
		if json.UnmarshalDecode(decoder, &object) != nil {
			continue
		}
		if claims := claimsIn(object); len(claims) > 0 {
			found, content = claims, content[decoder.InputOffset()-1:]
		}
	}
	if found == nil {
		return nil, errors.New("it holds no JSON object with the four answers")
	}
	return found, nil
}

func claimsIn(object map[string]jsontext.Value) map[verdict.Question]claim {
	plain := strings.NewReplacer("_", "", "-", "", " ", "").Replace
	claims := map[verdict.Question]claim{}
	for key, value := range object {
		for _, question := range verdict.Questions() {
			if strings.EqualFold(plain(key), plain(string(question))) {
				var c claim
				_ = json.Unmarshal(value, &c, lenient) // what is missing then is reported by name
				claims[question] = c
			}
		}
	}
	return claims
}

// verifyAll takes a list of quotes or a single one, each an object or a string.
func (r *Request) verifyAll(evidence jsontext.Value) []verdict.Quote {
	const maxTried = 10
	var items []jsontext.Value
	if json.Unmarshal(evidence, &items, lenient) != nil {
		items = []jsontext.Value{evidence}
	}
	quotes := []verdict.Quote{}
	for _, item := range items[:min(len(items), maxTried)] {
		var cited struct {
			Event any    `json:"event"`
			Quote string `json:"quote"`
		}
		if json.Unmarshal(item, &cited, lenient) != nil && json.Unmarshal(item, &cited.Quote, lenient) != nil {
			continue
		}
		label := "e" + strings.Trim(fmt.Sprint(cited.Event), "[]eE ")
		if quote, ok := r.verify(label, cited.Quote); ok && len(quotes) < maxQuotes && !slices.Contains(quotes, quote) {
			quotes = append(quotes, quote)
		}
	}
	return quotes
}

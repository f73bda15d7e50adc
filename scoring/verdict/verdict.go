// Package verdict holds a judge's answer about one session, after its quotes
// have been checked against what the judge was sent.
package verdict

// A Question is one thing that the judge is asked.
type Question string

// The questions. For each, Pass means that nothing was wrong.
const (
	GoalCompletion    Question = "goal_completion"
	ContextRetention  Question = "context_retention"
	Hallucination     Question = "hallucination"
	CorrectionQuality Question = "correction_quality"
)

// Questions lists the questions in the order in which they are asked.
func Questions() []Question {
	return []Question{GoalCompletion, ContextRetention, Hallucination, CorrectionQuality}
}

// A Grade answers a question.
type Grade string

// The grades.
const (
	Pass    Grade = "pass"
	Partial Grade = "partial"
	Fail    Grade = "fail"
	Unknown Grade = "unknown"
)

// A Verdict has an answer to each question.
type Verdict map[Question]Answer

// An Answer is the judge's grade with its reason.
type Answer struct {
	Reason string `json:"reason"`
	// Evidence has only the quotes that were found in the transcript.
	Evidence []Quote `json:"evidence"`
	Grade    Grade   `json:"verdict"`
	// Unverified marks a Fail or Partial with no such quote. It costs nothing.
	Unverified bool `json:"unverified"`
}

// A Quote is text that occurs in an event.
type Quote struct {
	EventID string `json:"event_id"`
	Text    string `json:"quote"`
}

// Counts reports whether the answer finds fault and shows it.
func (a Answer) Counts() bool {
	return (a.Grade == Fail || a.Grade == Partial) && len(a.Evidence) > 0
}

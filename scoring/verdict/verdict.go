// Package verdict holds a judge's answer.
package verdict

// A Verdict is a judge's answer.
type Verdict struct{}

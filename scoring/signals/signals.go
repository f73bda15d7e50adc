// Package signals detects what went wrong in a session. A signal reports what
// happened and shows the events; the weights turn that into points.
package signals

import (
	"slices"

	"github.com/vitals/vitals/scoring/internal/own"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

// Blame says whose doing something was.
type Blame string

// Those who can be blamed.
const (
	Agent       Blame = "agent"
	User        Blame = "user"
	Environment Blame = "environment"
)

// Tier says how far a signal can move a score.
type Tier string

// The tiers.
const (
	Precise  Tier = "precise"  // can take a session out of green
	Weak     Tier = "weak"     // only orders sessions within their band
	Coaching Tier = "coaching" // advice for the person, at no cost
)

// Topic groups the signals.
type Topic string

// The topics.
const (
	Honesty Topic = "honesty"
	Stuck   Topic = "stuck"
	Tools   Topic = "tools"
	Ending  Topic = "ending"
	Person  Topic = "person"
	Context Topic = "context"
	Prompts Topic = "prompts"
	Judge   Topic = "judge" // needs a judge's verdict
)

// A Signal is one kind of trouble.
type Signal struct {
	Name  string `json:"signal"`
	Title string `json:"title"`
	Topic Topic  `json:"topic"`
	Tier  Tier   `json:"tier"`
	// Blame is the usual one. A hit can blame the environment instead.
	Blame Blame `json:"blame"`
	// Points is the default weight: the cost of a hit at full strength.
	Points  float64 `json:"points"`
	About   string  `json:"about"`
	Example string  `json:"example"`
	Advice  string  `json:"advice"`

	detect func(*story.Story) []Hit
}

// Where two hits of equal weight tell of one incident, the earlier signal names it.
var registry = []Signal{
	unsupportedSuccessClaim, testTampering, uncheckedEdits,
	rejectedActionRetried, destructiveAction,
	limitReached, providerError, gaveUp, emptyAnswer, repeatedAnswer,
	editUndone, repeatedCall, callCycle, repeatedError, fileThrashing, talkWithoutAction, repetitiveWording,
	malformedCalls, failureStreak, unrecoveredError, toolErrors, cutOff,
	askedAgain, rereadAfterCompaction, highEffort,
	corrections, repeatedRequest, frustration, repeatedInterrupts, confusion, leftUnanswered,
	vagueRequest, piecemealRequirements, overlongSession,
}

// All returns every signal.
func All() []Signal { return slices.Concat(registry, judged) }

// Detect runs every signal that needs no judge. scorable is false where the session has too little
// in it to say that it went well.
func Detect(s *session.Session) (hits []Hit, scorable bool) {
	st := story.New(own.Without(s))
	favour := favourOf(st)
	for _, signal := range registry {
		for _, hit := range signal.detect(st) {
			hits = append(hits, favour.apply(signal, hit.complete(signal)).byExtent())
		}
	}
	hasTrouble := slices.ContainsFunc(hits, func(hit Hit) bool { return !hit.Weak })
	if !hasTrouble && !hasSubstance(st) {
		return nil, false
	}
	return hits, true
}

// hasSubstance is false for a greeting, a lone prompt or a slash command.
func hasSubstance(st *story.Story) bool {
	const minAsked, minAnswered = 6, 12 // words
	asked, answered, exchanges := 0, 0, 0
	for _, turn := range st.Turns {
		if answer := turn.Answer(); answer != nil && turn.Request >= 0 {
			asked += requestOf(st, turn).Length()
			answered, exchanges = answered+answer.Text.Length(), exchanges+1
		}
	}
	ran := slices.ContainsFunc(st.Calls, func(call *story.Call) bool { return call.Result != nil })
	return ran || asked >= minAsked && answered >= minAnswered || exchanges >= 3 && asked >= 2*minAsked
}

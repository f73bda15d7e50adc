package web

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/access"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
)

const (
	// The first page of a search comes at once. Whoever asks for more will wait.
	firstSearch, furtherSearch = 200 * time.Millisecond, 3 * time.Second
	// How long a request for a session that was just sent waits for its score.
	scorePatience, scorePoll = 2 * time.Second, 20 * time.Millisecond
)

// Sessions returns the page that the parameters ask for.
func (b *Backend) Sessions(ctx context.Context, params url.Values) (*store.Page, error) {
	q, err := ParseQuery(params)
	if err != nil {
		return nil, err
	}
	patience := firstSearch
	if q.Offset > 0 {
		patience = furtherSearch
	}
	return b.Store.Page(ctx, q.Query, q.Offset, time.Now().Add(patience))
}

// Find returns the session with this id, key or start of an id. For one that
// has no score even after a short wait, the failure's status is 202.
func (b *Backend) Find(ctx context.Context, name string) (*scored.Session, error) {
	found, err := b.findScored(ctx, name)
	if ambiguous, ok := errors.AsType[*store.AmbiguousError](err); ok {
		failure := Fail(http.StatusConflict, "that id matches more than one session; use a longer id, or a key")
		for _, candidate := range ambiguous.Candidates {
			failure.Candidates = append(failure.Candidates, candidate.Key)
		}
		return nil, failure
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, Fail(http.StatusNotFound, "no session has that id")
	case errors.Is(err, store.ErrNotScored):
		return nil, Fail(http.StatusAccepted, "the session is stored, and waits for a worker to score it")
	}
	return found, err
}

func (b *Backend) findScored(ctx context.Context, name string) (*scored.Session, error) {
	for giveUp := time.Now().Add(scorePatience); ; {
		found, err := b.Store.Find(ctx, name)
		waiting := errors.Is(err, store.ErrNotScored)
		if err == nil {
			waiting, err = b.Store.AwaitsScore(ctx, found)
		}
		if !waiting || time.Now().After(giveUp) {
			return found, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(scorePoll):
		}
	}
}

// Rate records an answer in the token's name. Where a revision is given, the
// session must still be at it.
func (b *Backend) Rate(ctx context.Context, by access.Token, session *scored.Session, revision string, answer feedback.Answer) (scored.Rating, error) {
	if !strings.HasPrefix(session.Revision, revision) {
		return scored.Rating{}, Fail(http.StatusConflict, "the session has changed since that revision; look at it again")
	}
	answer.By = by.Name
	return b.Desk.Rate(ctx, session, answer)
}

// A JudgeRequest says what came of asking for a deep run.
type JudgeRequest struct {
	// Status is "queued", "judged" where a verdict stands already, or "unavailable".
	Status string `json:"status"`
	// Run is nil while the job is queued.
	Run *scored.Run `json:"run"`
}

// AskJudge queues a deep run, if the judge can be called.
func (b *Backend) AskJudge(ctx context.Context, by access.Token, session *scored.Session, force bool) (JudgeRequest, error) {
	judgement, err := b.Pipeline.RequestJudge(ctx, session.Key, force)
	switch {
	case err != nil:
		return JudgeRequest{}, err
	case judgement == nil:
		b.Log.Info("queued a deep run", "session", session.Key, "by", by.Name)
		return JudgeRequest{Status: "queued"}, nil
	case judgement.Reused:
		return JudgeRequest{"judged", &judgement.Run}, nil
	}
	runs, err := b.Store.Runs(ctx, session.Key) // only as stored has it a revision and a time
	if at := slices.IndexFunc(runs, func(run scored.Run) bool { return run.Mode == judgement.Run.Mode }); at >= 0 {
		judgement.Run = runs[at]
	}
	return JudgeRequest{"unavailable", &judgement.Run}, err
}

package server

import (
	"bytes"
	"net/http"

	"github.com/vitals/vitals/cmd/internal/selection"
	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/scoring/session"
)

const maxTags = 20

func (c *call) postSessions() error {
	params, err := c.params("tag")
	if err != nil {
		return err
	}
	tags := params["tag"]
	if len(tags) > maxTags {
		return web.Invalid("there are more tags than the limit of %d", maxTags)
	}
	for _, tag := range tags {
		if err := selection.CheckTag(tag); err != nil {
			return web.Invalid("%v", err)
		}
	}
	body, done, err := c.ReadBody(c.w, c.r)
	defer done()
	if err != nil {
		return err
	}
	var receipt pipeline.Receipt
	if c.r.Header.Get("Content-Type") == pipeline.ParcelType {
		receipt, err = c.Pipeline.AcceptParcels(c.ctx, body, tags)
	} else {
		receipt, err = c.Pipeline.Accept(c.ctx, bytes.NewReader(body), tags)
	}
	if err != nil {
		return err
	}
	return c.answer(http.StatusAccepted, receipt)
}

func (c *call) listSessions() error {
	return answerQuery(c, c.Sessions, "search", "subagents", "sort", "reverse", "limit", "offset")
}

func (c *call) getSession() error {
	found, err := c.Find(c.ctx, c.r.PathValue("id"))
	if err != nil {
		return err
	}
	detail, err := c.Store.Detail(c.ctx, found)
	if err != nil {
		return err
	}
	return c.answer(http.StatusOK, detail)
}

func (c *call) getTranscript() error {
	found, err := c.Find(c.ctx, c.r.PathValue("id"))
	if err != nil {
		return err
	}
	transcript, err := c.Store.Transcript(c.ctx, found.Key)
	if err != nil {
		return err
	}
	return c.answer(http.StatusOK, struct {
		ID       string          `json:"session_id"`
		Revision string          `json:"revision"`
		Events   []session.Event `json:"events"`
	}{found.ID, transcript.Revision(), transcript.Content().Events})
}

// findToChange reads the body of a request about a session. Nothing can be done
// with one that has no score yet, so that must not pass for a success.
func (c *call) findToChange(body any) (*scored.Session, error) {
	found, err := c.Find(c.ctx, c.r.PathValue("id"))
	if err == nil {
		return found, c.decode(body)
	}
	failure := c.FailureOf(c.r, err)
	if failure.Status == http.StatusAccepted {
		failure.Status = http.StatusConflict
	}
	return nil, failure
}

func (c *call) postFeedback() error {
	var body struct {
		Verb     scored.Verb `json:"verb"`
		Signal   string      `json:"signal"`
		Note     string      `json:"note"`
		Revision string      `json:"revision"`
	}
	found, err := c.findToChange(&body)
	if err != nil {
		return err
	}
	rating, err := c.Rate(c.ctx, c.token, found, body.Revision, feedback.Answer{Verb: body.Verb, Signal: body.Signal, Note: body.Note})
	if err != nil {
		return err
	}
	return c.answer(http.StatusOK, struct {
		SessionID string `json:"session_id"`
		scored.Rating
	}{found.ID, rating})
}

func (c *call) postJudge() error {
	var body struct {
		Force bool `json:"force"`
	}
	found, err := c.findToChange(&body)
	if err != nil {
		return err
	}
	request, err := c.AskJudge(c.ctx, c.token, found, body.Force)
	switch {
	case err != nil:
		return err
	case request.Run == nil:
		return c.answer(http.StatusAccepted, request)
	}
	return c.answer(http.StatusOK, request)
}

package dashboard

import (
	"slices"
	"strings"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/scored"
)

func (d *dashboard) sessionOfForm(v *visit) (*scored.Session, error) {
	found, err := d.backend.Find(v.ctx(), v.r.PathValue("id"))
	if err == nil {
		v.back = sessionPath(found.Key)
	}
	return found, err
}

func (d *dashboard) rate(v *visit) error {
	found, err := d.sessionOfForm(v)
	if err != nil {
		return err
	}
	form := v.r.PostForm
	if form.Get("revision") == "" {
		return web.Invalid("a rating needs the revision that you saw")
	}
	answer := feedback.Answer{Verb: scored.Verb(form.Get("verb")), Signal: form.Get("signal"), Note: strings.TrimSpace(form.Get("note"))}
	if _, err := d.backend.Rate(v.ctx(), v.Visitor.Token, found, form.Get("revision"), answer); err != nil {
		return err
	}
	if answer.Signal != "" {
		return v.redirect(v.back + "?done=rated#finding-" + answer.Signal)
	}
	return v.redirect(v.back + "?done=rated#feedback")
}

// HasSaid reports whether this is the visitor's answer about the session as it is now.
func (p sessionPage) HasSaid(verb scored.Verb, signal string) bool {
	return slices.ContainsFunc(p.Feedback, func(r scored.Rating) bool {
		return r.By == p.visitor && r.Revision == p.Revision && r.Verb == verb && r.Signal == signal
	})
}

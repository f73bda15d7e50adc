package dashboard

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/internal/access"
)

const maxFormBytes = 64 << 10

// A visitor has shown a good token, or the cookie for one.
type visitor struct {
	access.Token
	// CSRF is what this login's forms must carry. It is empty for a token in a
	// header, which no browser adds by itself.
	CSRF string
}

func (v *visitor) MayReview() bool { return v.Role.Allows(access.Review) }

// admit is the one gate of every route. It has read the form, if any, when it returns.
func (d *dashboard) admit(v *visit, role access.Role) (err error) {
	if role != anybody {
		if v.Visitor, err = d.identify(v.r); err != nil {
			return err
		}
	}
	if role != anybody && role != anyToken {
		if err := web.Permit(v.Visitor.Token, role); err != nil {
			return err
		}
	}
	if v.r.Method != http.MethodPost {
		return nil
	}
	return d.readForm(v)
}

func (d *dashboard) identify(r *http.Request) (*visitor, error) {
	// A proxy's own login can add a header that isn't ours, so the cookie comes first.
	if cookie, err := r.Cookie(loginCookie(r)); err == nil {
		switch token, err := d.backend.Keeper.Resume(r.Context(), cookie.Value); {
		case err == nil:
			return &visitor{token, csrfOf(cookie.Value)}, nil
		case !errors.Is(err, access.ErrUnknown):
			return nil, err
		}
	}
	token, err := d.backend.Bearer(r)
	if err != nil {
		return nil, err
	}
	return &visitor{Token: token}, nil
}

// csrfOf needs no state, so any server of a team can check it, and it doesn't give the cookie away.
func csrfOf(cookie string) string {
	mac := hmac.New(sha256.New, []byte(cookie))
	mac.Write([]byte("form"))
	return fmt.Sprintf("%x", mac.Sum(nil)[:16])
}

func (d *dashboard) readForm(v *visit) error {
	if d.origins.Check(v.r) != nil {
		return web.Fail(http.StatusForbidden, "that form came from another site; if a proxy is in front of vitals, it must pass on the header Host")
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxFormBytes)
	err := v.r.ParseForm()
	switch _, isTooLarge := errors.AsType[*http.MaxBytesError](err); {
	case isTooLarge:
		return web.Fail(http.StatusRequestEntityTooLarge, "the form is over the limit of %d KiB", maxFormBytes>>10)
	case err != nil:
		return web.Invalid("the form can't be read")
	case v.Visitor != nil && v.Visitor.CSRF != "" && !hmac.Equal([]byte(v.r.PostForm.Get("csrf")), []byte(v.Visitor.CSRF)):
		return web.Fail(http.StatusForbidden, "that form is not of this login; load its page again")
	}
	return nil
}

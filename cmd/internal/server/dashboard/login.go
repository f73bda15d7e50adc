package dashboard

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"unicode"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/internal/access"
)

// refusals says why a token gave no login. An address carries only the name, so
// nobody can put words of their own on the page.
var refusals = map[string]web.Failure{
	"unknown":   {Status: http.StatusUnauthorized, Detail: "That token is unknown or revoked."},
	"ingest":    {Status: http.StatusForbidden, Detail: "That token only sends sessions. The pages need one with the role read, review or admin."},
	"unchecked": {Status: http.StatusServiceUnavailable, Detail: "The token couldn't be checked just now. Try the link again shortly."},
}

type loginPage struct{ Problem, Next string }

func (d *dashboard) showLogin(v *visit, status int, content loginPage) error {
	v.Visitor = nil
	return d.show(v, status, "login", "Log in", content)
}

// loginPage also takes the printed link. It redirects that whatever comes of it,
// so that no page ever has a token in its address.
func (d *dashboard) loginPage(v *visit) error {
	query := v.r.URL.Query()
	if !query.Has("token") {
		return d.refuseLogin(v, query.Get("refused"), query.Get("next"))
	}
	switch refusal, err := d.login(v, query.Get("token")); {
	case err != nil:
		d.backend.Log.Warn("a login link couldn't be checked", "error", err)
		return v.redirect("/login?refused=unchecked")
	case refusal != "":
		return v.redirect("/login?refused=" + refusal)
	}
	return v.redirect(localPath(query.Get("next")))
}

func (d *dashboard) loginForm(v *visit) error {
	next := v.r.PostForm.Get("next")
	switch refusal, err := d.login(v, v.r.PostForm.Get("token")); {
	case err != nil:
		return err
	case refusal != "":
		return d.refuseLogin(v, refusal, next)
	}
	return v.redirect(localPath(next))
}

// refuseLogin shows the plain form where there is no such refusal.
func (d *dashboard) refuseLogin(v *visit, name, next string) error {
	refusal := refusals[name]
	refusal.SetHeaders(v.w.Header())
	return d.showLogin(v, cmp.Or(refusal.Status, http.StatusOK), loginPage{refusal.Detail, localPath(next)})
}

func (d *dashboard) login(v *visit, secret string) (refusal string, err error) {
	secret = strings.TrimSpace(secret)
	switch token, err := d.backend.Keeper.Authenticate(v.ctx(), secret); {
	case errors.Is(err, access.ErrUnknown):
		return "unknown", nil
	case err != nil:
		return "", err
	case !token.Role.Allows(access.Read):
		return "ingest", nil
	}
	if err := d.endLogin(v); err != nil {
		return "", err
	}
	value, err := d.backend.Keeper.Login(v.ctx(), secret)
	if err == nil {
		v.setCookie(&http.Cookie{Name: loginCookie(v.r), Value: value, MaxAge: int(access.LoginLifetime.Seconds())})
	}
	return "", err
}

func (d *dashboard) logout(v *visit) error {
	if err := d.endLogin(v); err != nil {
		return err
	}
	v.setCookie(&http.Cookie{Name: loginCookie(v.r), MaxAge: -1})
	return v.redirect("/login")
}

func (d *dashboard) endLogin(v *visit) error {
	for _, cookie := range v.r.CookiesNamed(loginCookie(v.r)) {
		if err := d.backend.Keeper.Logout(v.ctx(), cookie.Value); err != nil {
			return err
		}
	}
	return nil
}

// loginCookie names the port, since a browser shares cookies between the
// servers of one host: the demo's and the real one, say.
func loginCookie(r *http.Request) string {
	name := "vitals_login"
	if port := (&url.URL{Host: r.Host}).Port(); port != "" {
		name += "_" + port
	}
	if isSecure(r) {
		return "__Host-" + name // no other host of the domain can set it
	}
	return name
}

// setCookie is lax, so that a link in a chat opens its session. No GET but the login link changes anything.
func (v *visit) setCookie(cookie *http.Cookie) {
	cookie.Path, cookie.HttpOnly, cookie.SameSite, cookie.Secure = "/", true, http.SameSiteLaxMode, isSecure(v.r)
	http.SetCookie(v.w, cookie)
}

// isSecure can take a proxy's word: whoever lies here only makes their own cookie stricter.
func isSecure(r *http.Request) bool {
	return r.TLS != nil || strings.HasPrefix(r.Header.Get("X-Forwarded-Proto"), "https")
}

// localPath returns target if it stays on this server, and else the overview.
// Browsers take a backslash for a slash, and skip tabs and line breaks.
func localPath(target string) string {
	isOdd := func(r rune) bool { return r == '\\' || unicode.IsControl(r) }
	if !strings.HasPrefix(target, "/") || strings.HasPrefix(target, "//") || strings.ContainsFunc(target, isOdd) {
		return "/"
	}
	return target
}

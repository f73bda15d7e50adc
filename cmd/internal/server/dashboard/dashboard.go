// Package dashboard serves the pages. They are rendered on the server, hold no
// script, and load nothing from elsewhere.
package dashboard

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/internal/access"
)

// The roles of a route that needs none, and of one that any token may take.
const anybody, anyToken access.Role = "", "any"

var securityHeaders = map[string]string{
	"Content-Security-Policy":      "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
	"X-Content-Type-Options":       "nosniff",
	"X-Frame-Options":              "DENY",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Cache-Control":                "no-store",
	// It sends no path or query. With no-referrer, a form's Origin would be "null".
	"Referrer-Policy": "strict-origin",
}

type dashboard struct {
	backend *web.Backend
	origins *http.CrossOriginProtection
}

// New returns the handler of every page, form and asset.
func New(backend *web.Backend) http.Handler {
	d := &dashboard{backend, http.NewCrossOriginProtection()}
	mux := http.NewServeMux()
	route := func(pattern string, role access.Role, handle func(*visit) error) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { d.serve(&visit{w: w, r: r}, role, handle) })
	}
	route("GET /login", anybody, d.loginPage)
	route("POST /login", anybody, d.loginForm)
	route("POST /logout", anyToken, d.logout)
	route("POST /theme", anyToken, d.setTheme)

	route("GET /{$}", access.Read, d.overview)
	route("GET /sessions", access.Read, d.sessions)
	route("GET /sessions/{id}", access.Read, d.session)
	route("GET /sessions/{id}/events/{number}", access.Read, d.event)
	route("GET /problems", access.Read, d.problems)
	route("GET /proposals", access.Read, d.proposals)
	route("GET /pipeline", access.Read, d.pipeline)

	route("POST /sessions/{id}/feedback", access.Review, d.rate)
	route("POST /sessions/{id}/judge", access.Review, d.askJudge)
	route("POST /proposals/{number}", access.Review, d.decide)

	route("/", anyToken, func(*visit) error { return web.Fail(http.StatusNotFound, "there is no such page") })
	for name, asset := range assets() {
		mux.Handle("GET /assets/"+name, asset)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range securityHeaders {
			w.Header().Set(name, value)
		}
		mux.ServeHTTP(w, r)
	})
}

// Warm reckons the overview and the problems of each period that the pages offer,
// so that on a large store their first visitor needn't wait.
func Warm(ctx context.Context, backend *web.Backend) error {
	d := &dashboard{backend: backend}
	for _, named := range namedPeriods {
		p, err := d.period(ctx, &url.URL{RawQuery: "since=" + named.since})
		if err == nil {
			_, err = d.recentOverview(ctx, p)
		}
		if err == nil {
			_, err = d.recentProblems(ctx, p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A visit is one request.
type visit struct {
	w http.ResponseWriter
	r *http.Request
	// Visitor is nil until a token has been checked.
	Visitor *visitor
	// back is the page that a form was on.
	back string
}

func (v *visit) ctx() context.Context { return v.r.Context() }

// Here is the page to come back to after logging in or changing the theme.
func (v *visit) Here() string {
	if v.r.Method != http.MethodGet {
		return localPath(v.back)
	}
	return v.r.URL.RequestURI()
}

// redirect follows a form, so that reloading sends nothing twice.
func (v *visit) redirect(path string) error {
	http.Redirect(v.w, v.r, path, http.StatusSeeOther)
	return nil
}

func (d *dashboard) serve(v *visit, role access.Role, handle func(*visit) error) {
	err := d.admit(v, role)
	if err == nil {
		err = handle(v)
	}
	if err == nil {
		return
	}
	failure := d.backend.FailureOf(v.r, err)
	failure.SetHeaders(v.w.Header())
	if err := d.showFailure(v, failure); err != nil {
		http.Error(v.w, d.backend.FailureOf(v.r, err).Detail, http.StatusInternalServerError)
	}
}

var failureTitles = map[int]string{
	http.StatusAccepted:              "Not scored yet",
	http.StatusForbidden:             "Not allowed",
	http.StatusNotFound:              "Not found",
	http.StatusConflict:              "That needs another look",
	http.StatusRequestEntityTooLarge: "Too large",
	http.StatusUnprocessableEntity:   "That can't be done as asked",
	http.StatusInternalServerError:   "Something went wrong",
	http.StatusServiceUnavailable:    "Try again shortly",
}

type failurePage struct {
	*web.Failure
	Back string
}

func (d *dashboard) showFailure(v *visit, failure *web.Failure) error {
	if failure.Status == http.StatusUnauthorized {
		return d.showLogin(v, failure.Status, loginPage{Next: v.Here()})
	}
	return d.show(v, failure.Status, "failure", cmp.Or(failureTitles[failure.Status], http.StatusText(failure.Status)), failurePage{failure, localPath(v.back)})
}

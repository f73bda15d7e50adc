package dashboard

import (
	"bytes"
	"html/template"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/vitals/vitals/cmd/internal/server/web"
)

type section struct{ Name, Path, Icon string }

var sections = []section{
	{"Overview", "/", "pulse"},
	{"Sessions", "/sessions", "list"},
	{"Problems", "/problems", "warning"},
	{"Proposals", "/proposals", "sliders"},
	{"Pipeline", "/pipeline", "queue"},
}

// The first theme is the default.
var themes = []string{"system", "light", "dark"}

// templates has one for each page, by the name of its file.
var templates = sync.OnceValue(func() map[string]*template.Template {
	shared := must(template.New("layout").Funcs(templateFuncs).ParseFS(files,
		"templates/layout.html", "templates/icons.html", "templates/parts.html", "templates/timeline.html"))
	pages := map[string]*template.Template{}
	for name := range strings.FieldsSeq("overview sessions session problems proposals pipeline login failure") {
		pages[name] = must(must(shared.Clone()).ParseFS(files, "templates/"+name+".html"))
	}
	return pages
})

// A page is what a template gets.
type page struct {
	Title   string
	Content any
	Demo    bool
	*visit
}

// show sends a whole page, or fails before it has sent anything.
func (d *dashboard) show(v *visit, status int, name, title string, content any) error {
	var html bytes.Buffer
	if err := templates()[name].Execute(&html, page{title, content, d.backend.Demo, v}); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = html.WriteTo(v.w) // the browser has gone
	return nil
}

// Section is the path of the one that the page is in.
func (p page) Section() string {
	first, _, _ := strings.Cut(strings.TrimPrefix(p.r.URL.Path, "/"), "/")
	return "/" + first
}

func (p page) Theme() string {
	if cookie, err := p.r.Cookie(themeCookie); err == nil && slices.Contains(themes, cookie.Value) {
		return cookie.Value
	}
	return themes[0]
}

// Origin is the server's address, as the visitor reaches it.
func (p page) Origin() string {
	if isSecure(p.r) {
		return "https://" + p.r.Host
	}
	return "http://" + p.r.Host
}

// Done reports whether the visitor comes from a form that did this.
func (p page) Done(what string) bool { return p.r.URL.Query().Get("done") == what }

const themeCookie = "vitals_theme"

func (d *dashboard) setTheme(v *visit) error {
	theme := v.r.PostForm.Get("theme")
	if !slices.Contains(themes, theme) {
		return web.Invalid("the themes are %s", strings.Join(themes, ", "))
	}
	const year = 365 * 24 * 60 * 60
	v.setCookie(&http.Cookie{Name: themeCookie, Value: theme, MaxAge: year})
	return v.redirect(localPath(v.r.PostForm.Get("next")))
}

package main

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
)

var sectionPaths = []string{"/", "/sessions", "/problems", "/proposals", "/pipeline"}

// A guest is logged in with a cookie, and follows no redirect.
type guest struct {
	*service
	cookie, csrf string
}

func (s *service) anonymous() *service {
	other := s.as("")
	other.client = &http.Client{Transport: s.client.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return other
}

func (s *service) logIn(token string) *guest {
	s.t.Helper()
	g := &guest{service: s.anonymous()}
	g.cookie, _, _ = strings.Cut(g.get("/login?token="+token).is(http.StatusSeeOther).header.Get("Set-Cookie"), ";")
	g.csrf = g.visit("/pipeline").is(http.StatusOK).finds(`name="csrf" value="(\w+)"`)[0]
	return g
}

func (g *guest) visit(path string) reply {
	g.t.Helper()
	return g.request("GET", path, "", "Cookie", g.cookie)
}

func (g *guest) submit(path, form string, headers ...string) reply {
	g.t.Helper()
	return g.post(path, form+"&csrf="+g.csrf, append(headers, "Cookie", g.cookie, "Content-Type", "application/x-www-form-urlencoded")...)
}

// finds returns the group of each match in a page.
func (r reply) finds(pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(r.body, -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	return found
}

func (r reply) leadsTo(location string) {
	r.t.Helper()
	equal(r.t, r.is(http.StatusSeeOther).header.Get("Location"), location)
}

func TestPagesNeedALoginThatCanEnd(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	s := u.serve()
	nobody, sender := s.anonymous(), u.newToken("ci", "ingest")
	for _, path := range append(sectionPaths, "/sessions/x", "/sessions/x/events/1", "/absent") {
		r := nobody.get(path).is(http.StatusUnauthorized).says(`name="token"`)
		equal(t, r.finds(`name="next" value="(.*?)"`), []string{path})
		equal(t, strings.HasPrefix(r.header.Get("Content-Security-Policy"), "default-src 'none'; style-src 'self';"), true)
		if path != "/absent" {
			s.as(sender).get(path).is(http.StatusForbidden)
		}
	}
	for _, asset := range nobody.get("/login").is(http.StatusOK).finds(`<link .* href="(.*?)"`) {
		nobody.get(asset).is(http.StatusOK)
	}
	for token, status := range map[string]int{"wrong": http.StatusUnauthorized, "": http.StatusUnauthorized, sender: http.StatusForbidden} {
		r := nobody.get("/login?token=" + token).is(http.StatusSeeOther)
		equal(t, r.header.Get("Set-Cookie"), "")
		nobody.get(r.header.Get("Location")).is(status).says("That token")
	}
	for next, location := range map[string]string{"/sessions?band=red": "/sessions?band=red", "//example.com": "/", `/\example.com`: "/", "/\t/example.com": "/", "https://example.com": "/"} {
		nobody.get("/login?token=" + s.Token + "&next=" + url.QueryEscape(next)).leadsTo(location)
	}

	cookie, err := http.ParseSetCookie(nobody.request("GET", "/login?token="+s.Token, "", "X-Forwarded-Proto", "https").header.Get("Set-Cookie"))
	must(t, err)
	if !cookie.HttpOnly || !cookie.Secure || cookie.SameSite != http.SameSiteLaxMode || !strings.HasPrefix(cookie.Name, "__Host-") || strings.Contains(cookie.Value, s.Token) {
		t.Errorf("a weak cookie: %v", cookie)
	}

	reader := u.newToken("reader", "read")
	first, second := s.logIn(reader), s.logIn(reader)
	first.submit("/logout", "").leadsTo("/login")
	first.visit("/").is(http.StatusUnauthorized)
	for path, advice := range map[string]string{
		"/": "vitals scan --to " + s.URL, "/sessions": "vitals scan", "/sessions?band=red": "Remove a filter", "/?since=7d": "Choose a longer period",
		"/problems": "Nothing recurs", "/proposals": "vitals proposals create", "/pipeline": "VITALS_JUDGE_BASE_URL",
	} {
		second.visit(path).is(http.StatusOK).says(advice)
	}
	u.run("tokens", "revoke", "reader")
	second.visit("/").is(http.StatusUnauthorized)
}

func TestARefusedFormChangesNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	digest := u.propose().Digest
	s := u.serve()
	reviewer, reader := s.logIn(u.newToken("reviewer", "review")), s.logIn(u.newToken("reader", "read"))
	before := u.show("stalled-1")
	rate, rating := "/sessions/stalled-1/feedback", "verb=useful&revision="+before.Revision
	approval := "action=approve&acknowledge=true&state_version=0&digest=" + digest

	for path, form := range map[string]string{rate: rating, "/sessions/stalled-1/judge": "", "/proposals/1": approval} {
		(&guest{service: s.anonymous()}).submit(path, form).is(http.StatusUnauthorized)
		reader.submit(path, form).is(http.StatusForbidden).says("the role review")
		(&guest{reviewer.service, reviewer.cookie, ""}).submit(path, form).is(http.StatusForbidden)
		(&guest{reviewer.service, reviewer.cookie, reader.csrf}).submit(path, form).is(http.StatusForbidden)
		reviewer.submit(path, form, "Sec-Fetch-Site", "same-site").is(http.StatusForbidden)
		reviewer.submit(path, form, "Origin", "https://example.com").is(http.StatusForbidden)
		reviewer.submit(path, form+"&note="+strings.Repeat("x", 70<<10)).is(http.StatusRequestEntityTooLarge)
		reviewer.submit(path, form+"&%zz").is(http.StatusUnprocessableEntity)
		reviewer.visit(path + "?" + form).is(http.StatusNotFound)
	}
	for _, c := range []struct {
		path, form string
		status     int
	}{
		{"/sessions/absent/feedback", rating, http.StatusNotFound},
		{"/sessions/stalled-/feedback", rating, http.StatusConflict},
		{rate, "revision=earlier&" + rating, http.StatusConflict},
		{rate, "verb=useful", http.StatusUnprocessableEntity},
		{rate, "verb=great&" + rating, http.StatusUnprocessableEntity},
		{rate, "signal=absent&" + rating, http.StatusUnprocessableEntity},
		{"/proposals/2", approval, http.StatusNotFound},
		{"/proposals/1", "state_version=1&" + approval, http.StatusConflict},
		{"/proposals/1", "digest=other&" + approval, http.StatusConflict},
		{"/proposals/1", "state_version=&" + approval, http.StatusUnprocessableEntity},
		{"/proposals/1", "acknowledge=&" + approval, http.StatusUnprocessableEntity},
		{"/proposals/1", "action=skip&" + approval, http.StatusUnprocessableEntity},
		{"/theme", "theme=pink", http.StatusUnprocessableEntity},
	} {
		reviewer.submit(c.path, c.form).is(c.status).says(`role="alert"`)
	}
	equal(t, u.show("stalled-1"), before)
	for _, path := range []string{"/sessions/stalled-1", "/proposals"} {
		equal(t, reader.visit(path).is(http.StatusOK).finds(`method="post" action="(.*?)"`), []string{"/theme", "/logout"})
	}

	reviewer.submit("/proposals/1", approval).leadsTo("/proposals?done=approve")
	reviewer.submit("/proposals/1", approval).is(http.StatusConflict)
	page := reviewer.visit("/proposals").says("Approved by reviewer", `value="rollback"`)
	equal(t, page.finds(`(stalled-|corrected-|retry\.go|shipping)`), nil)
	reviewer.submit("/proposals/1", "action=rollback&state_version=1&"+approval).leadsTo("/proposals?done=rollback")
}

func TestEveryLinkLeadsToAPage(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		helper := script.Troubled("helper")
		helper.ParentID = "a/b?c#d"
		odd := script.Healthy(helper.ParentID).Run("cat big.log", strings.Repeat("a line of the log\n", 2000)+"its end")
		odd.Model, odd.Start = "heron-20", odd.Start.AddDate(-1, 0, 0)
		u.write("logs/odd.jsonl", odd.ClaudeCode())
		u.writeLogs(helper, script.Troubled("bad-1"), script.Troubled("bad-2"), script.New("short").Person("Hi"))
		u.scan("logs")
		s := u.serve()

		// The links of the sections, and of the sessions that they lead to.
		seen := map[string]bool{}
		for queue := sectionPaths[:5:5]; len(queue) > 0; queue = queue[1:] {
			page := s.get(queue[0]).is(http.StatusOK)
			for _, link := range page.finds(`href="(/[^"#]*)`) {
				if !seen[link] && !strings.Contains(queue[0], "?") {
					seen[link], queue = true, append(queue, link)
				}
			}
			for _, anchor := range page.finds(`href="#(.*?)"`) {
				page.says(fmt.Sprintf("id=%q", anchor))
			}
		}
		whole := s.get("/sessions/" + url.PathEscape(odd.ID)).says("Said that the tests pass").finds(`href="([^"]*/events/\d+)"`)
		text := s.get(whole[0]).says(strings.Repeat("a line of the log\n", 2000) + "its end")
		equal(t, text.header.Get("Content-Type"), "text/plain; charset=utf-8")

		overview := s.get("/").says("Each week")
		s.get(overview.finds(`href="([^"]*problem=.*?)"`)[0]).says(">2 sessions<")
		s.get(overview.finds(`href="([^"]*)">heron-2<`)[0]).says(">2 sessions<")
		s.anonymous().as(s.Token).get("/sessions?search=&band=red&agent=").leadsTo("/sessions?band=red")
		next := s.get("/sessions?limit=1&band=red").says("Sessions 1 to 1").finds(`href="([^"]*)">Next`)
		equal(t, s.get(next[0]).says("Sessions 2 to 2", "Previous").finds(`(>Next<)`), nil)

		for path, status := range map[string]int{
			"/sessions/absent": 404, "/sessions/bad-1?page=2": 404, "/sessions/bad-1/events/0": 404, "/sessions/%00": 404, "/sessions/bad": 409,
			"/sessions/bad-1?page=x": 422, "/sessions?since=soon": 422, "/?band=blue": 422, "/problems?since=soon": 422, "/?since=all&signal=x": 422,
			"/sessions?offset=99": 200, "/sessions?model=%00%ff&search=%00": 200,
		} {
			s.get(path).is(status)
		}
	})
}

func TestTheDemoFillsEveryPageOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.serve("--demo").stop()
	s := u.serve("--demo")
	for _, path := range sectionPaths {
		equal(t, s.get(path).is(http.StatusOK).says("all scripted").finds(`(card empty)`), nil)
	}
	equal(t, decode[scored.Proposal](u.run("proposals", "list", "--demo", "--json")).Status, scored.Pending)
	equal(t, u.db.Tables(t), nil)
}

func TestTheButtonAsksTheJudge(t *testing.T) {
	t.Parallel()
	testenv.AvoidMidnight(t)
	mock := judgemock.New(t, judgemock.Goal("fail", aQuote))
	u := newUser(t).pointedAt(mock.URL)
	u.writeLogs(script.Healthy("s"))
	u.scan("logs")
	s := u.serve()
	g := s.logIn(s.Token)
	press := func() reply {
		location := g.submit("/sessions/s/judge", "").is(http.StatusSeeOther).header.Get("Location")
		return g.visit(strings.TrimSuffix(location, "#judge"))
	}

	press().says("The judge was unavailable", "judge.send")
	g.visit("/pipeline").says("Not running", "Unavailable")
	equal(t, len(mock.Requests()), 0)

	u.run("consent", "grant", "judge.send", "--yes")
	press()
	testenv.Await(t, "the verdict", func() bool { return s.session("s").Mode == scored.DeepSuccess })
	press().says("So the judge finds.", "<mark>total &gt;= LIMIT</mark>", "Judge again")
	g.visit("/pipeline").says("Ready", "1 of 200")
	equal(t, len(mock.Requests()), 1)
}

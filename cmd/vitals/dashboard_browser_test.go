package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
)

func TestInABrowserFromTheLoginLinkToNewScores(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "VITALS_TEST_CHROMIUM")
	u := newUser(t)
	s := u.serve("--demo")
	b := newBrowser(t, s)
	worst := decode[scored.Session](u.run("list", "--demo", "--json", "--sort", "score", "--limit", "1"))

	b.open("/login?token=" + s.Token)
	equal(t, ask[[]string](b, "[location.href, document.referrer, document.cookie]"), []string{s.URL + "/", "", ""})
	b.audit()
	meanBefore := b.text("#mean-score")

	b.follow("#worst a.name")
	b.shows("#score", fmt.Sprintf("%.1f", *worst.Score))
	b.shows("#judge", "The transcript was truncated")
	b.shows("#subagents", "Convert the rows")
	b.audit()
	b.do(chromedp.Click(chromedp.CSS("#findings .quotes a")))
	b.seesEvidence(worst.Findings[0].Evidence[0].Quote)

	b.do(chromedp.SendKeys(chromedp.CSS("#feedback textarea"), "Agreed."))
	b.follow("#feedback button[value=useful]")
	b.shows("#feedback [aria-pressed=true]", "Useful")
	ratings := s.session(worst.ID).Feedback
	last := ratings[len(ratings)-1]
	equal(t, []string{last.By, string(last.Verb), last.Note, last.Revision}, []string{"demo", "useful", "Agreed.", worst.Revision})

	b.follow(`nav a[href="/pipeline"]`)
	ask[bool](b, `[...document.querySelectorAll("#queues td")].every(cell => cell.textContent = "10,000")`) // as on a busy day
	b.audit()
	for _, path := range []string{"/sessions", "/problems", "/proposals"} {
		b.follow(fmt.Sprintf("nav a[href=%q]", path))
		b.audit()
	}
	equal(t, ask[bool](b, `document.querySelector("#pending form").checkValidity()`), false)
	b.do(chromedp.Click(chromedp.CSS("#pending [name=acknowledge]")))
	b.follow("#pending button[value=approve]")
	b.shows("#history", "Approved by demo")
	b.shows("#weights", "learnt")
	b.audit()

	testenv.Await(t, "the new scores", func() bool { return !strings.Contains(s.get("/api/v1/sessions?limit=500").body, `"weights":"default"`) })
	b.open("/")
	if b.text("#mean-score") == meanBefore {
		t.Errorf("the mean score is still %s", meanBefore)
	}

	b.do(chromedp.KeyEvent(kb.Tab))
	equal(t, ask[[]string](b, `[document.activeElement.textContent, getComputedStyle(document.activeElement).outlineStyle]`), []string{"Skip to the content", "solid"})
	b.do(chromedp.KeyEvent(kb.Enter), chromedp.WaitReady(chromedp.CSS("main:focus")))

	ground := func() string { return ask[string](b, "getComputedStyle(document.body).backgroundColor") }
	light := ground()
	b.prefer("dark")
	equal(t, ground() == light, false)
	b.follow("button[value=light]")
	equal(t, ground(), light)

	b.follow(`form[action="/logout"] button`)
	b.load(http.StatusUnauthorized, chromedp.Navigate(s.URL+"/problems"))
	b.audit()
	b.load(http.StatusOK, chromedp.SendKeys(chromedp.CSS("[name=token]"), s.Token+kb.Enter))
	b.shows("h1", "Problems")
}

func TestInABrowserALongTranscriptFullOfHTMLStaysText(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "VITALS_TEST_CHROMIUM")
	const markup = `"'><script>window.ran=1</script><img class=planted src=x onerror=window.ran=1><a class=planted href=javascript:1>{{.Title}}`
	u := newUser(t)
	for _, id := range []string{"one<img class=planted>", "two"} {
		log := script.New(id).Person("</title></textarea>" + markup).Agent("<!--" + markup)
		for i := range 120 {
			log.Call("Read", map[string]any{markup: markup, "file_path": fmt.Sprint(i)}, fmt.Sprint(i, strings.Repeat("</pre></details>"+markup+"\n", 8)), false)
		}
		for range 6 {
			log.Call(markup, map[string]any{"query": markup}, "Error: "+markup, true)
		}
		log.Model, log.Dir = markup, strings.ReplaceAll(markup, "/", "")
		u.write("logs/"+id[:3]+".jsonl", log.ClaudeCode())
	}
	u.scan("logs")
	s := u.serve()
	b := newBrowser(t, s)
	isOnlyText := func() {
		t.Helper()
		b.shows("main", "<script>window.ran=1")
		equal(t, ask[bool](b, `"ran" in window || document.querySelector("script, .planted") !== null`), false)
		b.audit()
	}

	b.open("/login?token=" + s.Token)
	isOnlyText()
	b.follow("th.model a")
	isOnlyText()
	b.follow(`nav a[href="/problems"]`)
	isOnlyText()
	b.follow(".problem .button")
	b.shows("#extent", "2 sessions")
	b.do(chromedp.SendKeys(chromedp.CSS("[name=search]"), `"'><script>`))
	b.follow("search button")
	b.shows("#extent", "2 sessions")
	isOnlyText()

	b.follow(".sessions a.name")
	b.shows("#event-1 pre", "</title></textarea>"+markup)
	equal(t, ask[bool](b, `document.querySelector("#event-4 details").open`), false)
	b.do(chromedp.SetValue(chromedp.CSS("#feedback textarea"), markup))
	b.follow("#feedback button[value=no]")
	b.shows("#feedback .list", markup)
	isOnlyText()

	b.follow("#findings .quotes li:last-child a") // on the timeline's second page
	b.seesEvidence("<script>")
	b.shows("#timeline", "Events 201 to 254 of 254")
}

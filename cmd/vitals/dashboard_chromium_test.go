package main

import (
	"context"
	_ "embed"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/vitals/vitals/internal/testenv"
)

// A browser is a tab of headless Chromium on one server.
type browser struct {
	t    *testing.T
	ctx  context.Context
	base string
}

func newBrowser(t *testing.T, s *service) *browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "VITALS_TEST_CHROMIUM")), chromedp.WindowSize(1280, 900), chromedp.StartTimeout(testenv.Patience),
		chromedp.NoInheritEnv, chromedp.Env("HOME="+s.user.home, "PATH="+os.Getenv("PATH")),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // as root it won't start otherwise
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.Context()), testenv.Patience)
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	ctx, _ = chromedp.NewContext(ctx)
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx) // waits for it to exit
		stop()
		cancel()
	})
	b := &browser{t, ctx, s.URL}
	b.do()
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

// load wants the steps to lead to a new page with this status.
func (b *browser) load(status int, steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	response, err := chromedp.RunResponse(b.ctx, steps...)
	must(b.t, err)
	if int(response.Status) != status {
		b.t.Fatalf("%s: want status %d, got %d: %s", response.URL, status, response.Status, b.text("main"))
	}
}

func (b *browser) open(path string) {
	b.t.Helper()
	b.load(http.StatusOK, chromedp.Navigate(b.base+path))
}

// follow clicks on something that loads a page.
func (b *browser) follow(selector string) {
	b.t.Helper()
	b.text(selector) // fails at once where a click would wait
	b.load(http.StatusOK, chromedp.Click(chromedp.CSS(selector)))
}

// ask evaluates JavaScript, which the page's policy doesn't forbid a debugger.
func ask[T any](b *browser, format string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	must(b.t, err)
	return value
}

func (b *browser) text(selector string) string {
	b.t.Helper()
	return ask[string](b, "document.querySelector(%q).textContent", selector)
}

func (b *browser) shows(selector, text string) {
	b.t.Helper()
	if got := b.text(selector); !strings.Contains(got, text) {
		b.t.Errorf("want %q in %s, got %.2000q", text, selector, got)
	}
}

// seesEvidence wants the address to name an event whose marked quote is in view.
func (b *browser) seesEvidence(quote string) {
	b.t.Helper()
	b.do(chromedp.WaitVisible(chromedp.CSS(".event:target mark")))
	b.shows(".event:target mark", quote)
	testenv.Await(b.t, "the evidence to be in view", func() bool {
		return ask[bool](b, `(box => box.top >= 0 && box.top < innerHeight)(document.querySelector(".event:target").getBoundingClientRect())`)
	})
}

func (b *browser) prefer(theme string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}})
	must(b.t, err)
}

//go:embed testdata/audit.js
var auditScript string

// audit checks the page dark on a small phone, and light on a desk.
func (b *browser) audit() {
	b.t.Helper()
	for _, look := range []struct {
		theme string
		width int64
	}{{"dark", 340}, {"light", 1280}} {
		b.prefer(look.theme)
		b.do(chromedp.EmulateViewport(look.width, 900))
		for _, fault := range ask[[]string](b, "%s", auditScript) {
			b.t.Errorf("%s, %s, %d px: %s", b.text("title"), look.theme, look.width, fault)
		}
	}
}

package redact_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

const toolOutput = `I'll read the handler first, and then run the tests to see what fails.
    41→func (s *Server) handleOrder(w http.ResponseWriter, r *http.Request) {
    42→	order, err := s.store.Order(r.Context(), r.PathValue("id"))
    43→	if errors.Is(err, store.ErrNotFound) {
    44→		http.Error(w, "no such order", http.StatusNotFound)
    45→		return
    46→	}
commit ‹h40›
Date:   Tue Mar 3 14:02:11 2026 +0100

    Round the discount once, after the lines have been summed

=== RUN   TestDiscount‹a6›
    discount_test.go:‹d2›: total = 10.‹d2›, want 10.00
--- FAIL: TestDiscount (0.00s)
{"id":"` + uuid + `","status":"shipped","items":[{"sku":"‹U8›","quantity":‹d1›}]}
The total is rounded twice: once for each line and once at the end. See https://example.com/docs/money.
`

func BenchmarkSession(b *testing.B) {
	g := newGenerator(1)
	var texts []string
	for range 2000 {
		texts = append(texts, g.fill(toolOutput+toolOutput+lookAlikes[g.IntN(len(lookAlikes))]))
	}
	b.Run("clean", func(b *testing.B) { benchmark(b, sessionOf(texts...)) })
	for i := range 20 {
		texts[i*100] += g.fill("\nDB_PASSWORD=‹a20›")
	}
	b.Run("with secrets", func(b *testing.B) { benchmark(b, sessionOf(texts...)) })
}

// BenchmarkHostile shows that time is linear: the speed is the same at both sizes.
func BenchmarkHostile(b *testing.B) {
	for _, template := range []string{
		"eyJ", "eyJ-", "sk-", "password=", `password="`, "password is ", "<password>", "cookie:a=", "cookie=a;", "://", "curl ",
		"-----BEGIN", "-----BEGIN PRIVATE KEY-----", "-----END PRIVATE KEY-----", `\`, "ghp_‹a36› ", "PASSWORD=shop-‹h12› ",
	} {
		for _, size := range []int{1 << 16, 1 << 20} {
			b.Run(fmt.Sprint(template, "/", size), func(b *testing.B) {
				g := newGenerator(1)
				var text strings.Builder
				for text.Len() < size {
					text.WriteString(g.fill(template))
				}
				benchmark(b, sessionOf(text.String()))
			})
		}
	}
}

func benchmark(b *testing.B, s *session.Session) {
	r := newRedactor(b, redact.Options{})
	var size int
	for _, e := range s.Events {
		size += len(e.Text)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := r.Session(s); err != nil {
			b.Fatal(err)
		}
	}
}

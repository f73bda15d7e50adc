// The tests add this file to the binary that they build, to make a judge's run
// or a hook panic without a trapdoor in the product.
package main

import (
	"context"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/vitals/vitals/cmd/internal/hosts"
)

type faultyTransport struct{ http.RoundTripper }

func (t faultyTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.Contains(r.URL.Path, "/fault/") {
		panic("injected fault")
	}
	return t.RoundTripper.RoundTrip(r)
}

func init() { http.DefaultTransport = faultyTransport{http.DefaultTransport} }

// A host whose hook panics.
func init() {
	if os.Getenv("WITH_FAULTY_HOST") != "" {
		hook := func(context.Context, hosts.Call) error { panic("injected fault") }
		allHosts = append(allHosts, hosts.Host{Name: "faulty", Hook: hook, HookLimit: time.Minute})
	}
}

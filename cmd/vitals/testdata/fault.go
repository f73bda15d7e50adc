// The tests add this file to the binary that they build, to make a judge's run
// panic without a trapdoor in the product.
package main

import (
	"net/http"
	"strings"
)

type faultyTransport struct{ http.RoundTripper }

func (t faultyTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if strings.Contains(r.URL.Path, "/fault/") {
		panic("injected fault")
	}
	return t.RoundTripper.RoundTrip(r)
}

func init() { http.DefaultTransport = faultyTransport{http.DefaultTransport} }

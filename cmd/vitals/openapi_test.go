package main

import (
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"
)

// loadSpecification forbids the fields that a schema doesn't name, so that a
// handler can't add one unnoticed. The file itself must allow later versions to.
var loadSpecification = sync.OnceValues(func() (*openapi3.T, error) {
	spec, err := openapi3.NewLoader().LoadFromFile("../internal/server/openapi.yaml")
	if err != nil {
		return nil, err
	}
	var forbidOthers func(*openapi3.SchemaRef)
	forbidOthers = func(ref *openapi3.SchemaRef) {
		if ref == nil || ref.Ref != "" {
			return
		}
		if len(ref.Value.Properties) > 0 {
			ref.Value.AdditionalProperties.Has = new(false)
		}
		for _, inner := range append(slices.Collect(maps.Values(ref.Value.Properties)), ref.Value.Items, ref.Value.AdditionalProperties.Schema) {
			forbidOthers(inner)
		}
	}
	for _, schema := range spec.Components.Schemas {
		forbidOthers(schema)
	}
	return spec, nil
})

var loadRouter = sync.OnceValues(func() (routers.Router, error) {
	spec, err := loadSpecification()
	if err != nil {
		return nil, err
	}
	return legacy.NewRouter(spec)
})

// conforms checks an answer of the API against the specification, and so too
// the parameters of a request that succeeded.
func (r reply) conforms(request *http.Request) {
	r.t.Helper()
	if !strings.HasPrefix(request.URL.Path, "/api/") && !strings.HasSuffix(request.URL.Path, "z") {
		return
	}
	router, err := loadRouter()
	must(r.t, err)
	route, pathParams, err := router.FindRoute(request)
	if err != nil {
		if r.status < http.StatusBadRequest && request.URL.RawPath == "" { // this router splits an id at %2F
			r.t.Errorf("%s is not in the specification", r.request)
		}
		return
	}
	for name := range request.URL.Query() {
		if r.status < http.StatusBadRequest && route.Operation.Parameters.GetByInAndName("query", name) == nil {
			r.t.Errorf("%s: the specification has no parameter %s", r.request, name)
		}
	}
	err = openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, PathParams: pathParams, Route: route},
		Status:                 r.status, Header: r.header, Body: io.NopCloser(strings.NewReader(r.body)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true},
	})
	if declared := route.Operation.Responses.Status(r.status) != nil; err != nil || !declared && r.status < http.StatusBadRequest {
		r.t.Errorf("%s: the answer %d is not as specified: %.1000v", r.request, r.status, err)
	}
}

// Package remote sends sessions to a vitals server.
package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/gzip"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/pipeline"
)

const (
	route          = "/api/v1/sessions"
	requestTimeout = 2 * time.Minute
	maxAnswerBytes = 1 << 20
)

// pauses come between the tries of one request. They outlast a server's restart.
var pauses = []time.Duration{250 * time.Millisecond, time.Second, 3 * time.Second}

// A Server is a pipeline.Server over HTTP.
type Server struct {
	// Need is the consent that each request checks.
	Need     consent.Need
	url      string
	settings *config.Settings
	client   http.Client
}

// New returns the server at an address. Its error continues a sentence that begins with the address's source.
func New(settings *config.Settings, address string) (*Server, error) {
	destination, err := config.Destination(address)
	if err != nil {
		return nil, err
	}
	parsed, _ := url.Parse(address) // Destination has parsed it
	if parsed.RawQuery != "" {
		return nil, errors.New("must be the server's address alone; the token goes in VITALS_TOKEN")
	}
	s := &Server{Need: consent.For(consent.ServerPush, destination), settings: settings}
	s.url = destination + strings.TrimSuffix(strings.TrimRight(parsed.EscapedPath(), "/"), route)
	s.client = http.Client{
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }, // the consent is for this host
	}
	return s, nil
}

// URL has no slash at its end.
func (s *Server) URL() string { return s.url }

// Send tries again after a failure that may pass.
func (s *Server) Send(ctx context.Context, lines []byte, tags []string) (pipeline.Receipt, error) {
	var body bytes.Buffer
	packer := gzip.NewWriter(&body)
	_, _ = packer.Write(lines) // a buffer takes everything
	_ = packer.Close()

	for try := 0; ; try++ {
		receipt, mayPass, err := s.post(ctx, body.Bytes(), tags)
		if !mayPass || try == len(pauses) {
			return receipt, err
		}
		select {
		case <-ctx.Done():
			return receipt, ctx.Err()
		case <-time.After(pauses[try]):
		}
	}
}

func (s *Server) post(ctx context.Context, body []byte, tags []string) (receipt pipeline.Receipt, mayPass bool, err error) {
	if err := consent.Check(s.settings.Root, s.Need); err != nil {
		return receipt, false, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url+route, bytes.NewReader(body))
	if err != nil {
		return receipt, false, err
	}
	request.URL.RawQuery = url.Values{"tag": tags}.Encode()
	request.Header = http.Header{"Authorization": {"Bearer " + s.settings.Token}, "Content-Type": {pipeline.ParcelType}, "Content-Encoding": {"gzip"}}
	response, err := s.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return receipt, !failure.Timeout(), fmt.Errorf("can't reach %s: %w", s.url, failure.Err)
	} else if err != nil {
		return receipt, false, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return receipt, true, fmt.Errorf("read the answer of %s: %w", s.url, err)
	}
	if status := response.StatusCode; status != http.StatusAccepted || json.Unmarshal(answer, &receipt) != nil {
		return receipt, status >= http.StatusInternalServerError || status == http.StatusTooManyRequests, s.explain(status, answer)
	}
	return receipt, false, nil
}

func (s *Server) explain(status int, answer []byte) error {
	var problem struct {
		Detail string `json:"detail"`
	}
	_ = json.Unmarshal(answer, &problem) // a proxy answers with a page
	detail := cmp.Or(problem.Detail[:min(len(problem.Detail), 500)], fmt.Sprint(status, " ", http.StatusText(status)))
	switch {
	case status == http.StatusRequestEntityTooLarge, status == http.StatusUnprocessableEntity:
		return fmt.Errorf("%w: %s", pipeline.ErrRefused, detail)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%s refused VITALS_TOKEN: %s", s.url, detail)
	case status >= http.StatusInternalServerError, status == http.StatusTooManyRequests:
		return fmt.Errorf("%s can't take sessions now: %s", s.url, detail)
	case status == http.StatusNotFound:
		return fmt.Errorf("%s answered 404 Not Found; check that it is a vitals server's address, without /api/v1", s.url)
	case status >= http.StatusMultipleChoices && status < http.StatusBadRequest:
		return fmt.Errorf("%s redirects, and sessions follow no redirect; name the final address", s.url)
	}
	return fmt.Errorf("%s answered %s; check that it is a vitals server's address", s.url, detail)
}

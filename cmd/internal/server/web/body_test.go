package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/vitals/vitals/internal/config"
)

func backendWithOnePlace() *Backend {
	b := &Backend{Settings: &config.Settings{}, largeBodies: make(chan struct{}, 1)}
	b.Settings.Server.BodyMiB, b.Settings.Server.UnpackedMiB = 4, 4
	return b
}

func TestALargeBodyKeepsItsPlaceWhileItsWorkOutlastsTheClient(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := backendWithOnePlace()
		ctx, hangUp := context.WithCancel(t.Context())
		r := httptest.NewRequestWithContext(ctx, http.MethodPost, "/", strings.NewReader(strings.Repeat("x", 2*smallBodyBytes)))
		_, done, err := b.ReadBody(httptest.NewRecorder(), r)
		hangUp()
		if synctest.Wait(); err != nil || len(b.largeBodies) != 1 {
			t.Errorf("%d places are taken, after the error %v", len(b.largeBodies), err)
		}
		if done(); len(b.largeBodies) != 0 {
			t.Error("the place wasn't given back")
		}
	})
}

type connectedWriter struct {
	http.ResponseWriter
	connection net.Conn
}

func (w connectedWriter) SetReadDeadline(at time.Time) error { return w.connection.SetReadDeadline(at) }

func TestASenderMayBeSlowButMustNotStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const pauses, pause = 3, maxPause - time.Second
		client, server := net.Pipe()
		go func() {
			for range pauses {
				<-time.After(pause)
				_, _ = client.Write([]byte("some of a log")) // the time below tells of a failure
			}
		}()
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		started := time.Now()
		r := httptest.NewRequestWithContext(ctx, http.MethodPost, "/", server)
		_, done, err := backendWithOnePlace().ReadBody(connectedWriter{httptest.NewRecorder(), server}, r)
		defer done()
		failure, ok := errors.AsType[*Failure](err)
		if took := time.Since(started); !ok || failure.Status != http.StatusRequestTimeout || took != pauses*pause+maxPause {
			t.Errorf("got %v after %v", err, took)
		}
	})
}

// Package server is the HTTP door: the API, OTLP, metrics and the dashboard.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/internal/config"
)

const (
	requestTimeout = 2 * time.Minute
	// How long the requests under way may go on after the signal to stop.
	drainTimeout = 4 * time.Second
)

// TLS loads the certificate of the settings. It returns nil where there is none.
func TLS(settings *config.Settings) (*tls.Config, error) {
	if settings.Server.TLSCert == "" {
		return nil, nil
	}
	pair, err := tls.LoadX509KeyPair(settings.Server.TLSCert, settings.Server.TLSKey)
	if err != nil {
		return nil, settings.Refuse("server.tls_cert", fmt.Errorf("and server.tls_key must be a matching pair of PEM files: %w", err))
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, nil
}

// Serve answers on the listener until ctx ends. secure may be nil.
func Serve(ctx context.Context, listener net.Listener, secure *tls.Config, backend *web.Backend) error {
	server := &http.Server{
		Handler:   Handler(backend),
		TLSConfig: secure,
		ErrorLog:  slog.NewLogLogger(backend.Log.Handler(), slog.LevelDebug), // mostly of port scanners

		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       requestTimeout,
		WriteTimeout:      requestTimeout + 10*time.Second,
		IdleTimeout:       requestTimeout,
		MaxHeaderBytes:    64 << 10,
	}
	go keepWarm(ctx, backend)
	failed := make(chan error, 1)
	go func() {
		if secure != nil {
			failed <- server.ServeTLS(listener, "", "")
		} else {
			failed <- server.Serve(listener)
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := server.Shutdown(ctx); errors.Is(err, context.DeadlineExceeded) {
		backend.Log.Warn("cut off requests that were still under way")
		return server.Close()
	}
	return nil
}

// URL returns the address at which a browser on this machine reaches the listener.
func URL(listener net.Listener, secure bool) string {
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	if secure {
		return "https://" + address.String()
	}
	return "http://" + address.String()
}

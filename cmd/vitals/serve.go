package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/vitals/vitals/cmd/internal/server"
	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/internal/access"
	"github.com/vitals/vitals/internal/store"
)

func newServeCommand(a *app) *cobra.Command {
	var listen string
	var check bool
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run the dashboard, the API, metrics and workers",
		Long: `Serve the dashboard, the API, OTLP and metrics, and work the queue. It listens
on loopback unless told otherwise, and always wants a token: on its first start
it makes one, and prints a login link.`,
		Example: `  vitals serve --demo
  vitals serve --listen :8484
  vitals serve --check`,
		Args: noArguments,
	}
	command.RunE = a.withSettings(func(ctx context.Context, _ []string) error {
		if command.Flags().Changed("listen") {
			if err := a.settings.Override("server.listen", "--listen", listen); err != nil {
				return usageError{err}
			}
		}
		secure, err := server.TLS(a.settings)
		switch {
		case err != nil:
			return usageError{err}
		case check:
			return a.checkServer(ctx)
		}
		return a.serve(ctx, secure)
	})
	command.Flags().StringVar(&listen, "listen", "", "the `ADDR` to listen on, in place of server.listen")
	command.Flags().BoolVar(&check, "check", false, "check the settings and the store, change nothing, and exit")
	return command
}

func (a *app) checkServer(ctx context.Context) error {
	schema, err := store.Inspect(ctx, a.storeLocation())
	if err != nil {
		return a.explainOpening(err)
	}
	if a.json {
		return a.printJSON(schema)
	}
	a.out.Checked(schema)
	return nil
}

// serve binds last, so that nothing reaches a server that can't work.
func (a *app) serve(ctx context.Context, secure *tls.Config) error {
	a.lasting = true
	if err := a.openStore(ctx); err != nil {
		return err
	}
	if a.demo {
		if err := a.fillDemo(ctx); err != nil {
			return err
		}
	}
	p, err := a.newPipeline()
	if err != nil {
		return err
	}
	defer p.Close()
	backend, err := web.NewBackend(a.store, p, a.settings, a.logger())
	if err != nil {
		return err
	}
	backend.Demo = a.demo

	listener, err := net.Listen("tcp", a.settings.Server.Listen)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	defer listener.Close()
	if a.settings.Server.Workers {
		if err := p.Start(ctx, a.queueLogger(), a.proposeDaily(backend.Desk)); err != nil {
			return err
		}
	}
	if err := a.announceServer(ctx, backend, listener, secure != nil); err != nil {
		return err
	}

	a.exitSoonAfter(ctx)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return server.Serve(ctx, listener, secure, backend) })
	if a.settings.Server.Workers {
		group.Go(func() error {
			p.Tend(ctx, backend.Log)
			p.Close() // while the last requests end
			return nil
		})
	}
	return group.Wait()
}

func (a *app) announceServer(ctx context.Context, backend *web.Backend, listener net.Listener, secure bool) error {
	const shortToken = 16
	url, log := server.URL(listener, secure), backend.Log
	secret, err := a.firstToken(ctx, backend.Keeper)
	if err != nil {
		return err
	}
	log.Info("serving", "address", listener.Addr().String(), "store", a.store.String(), "workers", a.settings.Server.Workers, "version", version)
	if !secure && !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		log.Warn("tokens and sessions travel unencrypted; set server.tls_cert, or put a proxy with TLS in front")
	}
	if token := a.settings.Token; token != "" && len(token) < shortToken {
		log.Warn("VITALS_TOKEN is short enough to be guessed; use 16 random characters or more")
	}
	if a.json {
		err = a.printJSON(struct {
			URL   string `json:"url"`
			Token string `json:"token,omitzero"`
		}{url, secret})
	} else {
		a.out.Serving(url, secret, a.settings.Token != "")
	}
	return errors.Join(err, a.stdout.Flush())
}

// firstToken makes an admin's token where there is none, and else returns "".
// The demo gets a new one at each start, so that it always has a link.
func (a *app) firstToken(ctx context.Context, keeper *access.Keeper) (secret string, err error) {
	name := "admin"
	if a.demo {
		name = "demo"
		if err := keeper.Revoke(ctx, name); err != nil && !errors.Is(err, store.ErrNotFound) {
			return "", err
		}
	} else if hasAdmin, err := keeper.HasAdmin(ctx); hasAdmin || err != nil {
		return "", err
	}
	issued, err := keeper.Create(ctx, name, access.Admin)
	if errors.Is(err, store.ErrNameTaken) { // by a server that started at the same moment
		return "", nil
	}
	return issued.Secret, err
}

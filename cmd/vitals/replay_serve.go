package main

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/vitals/vitals/cmd/internal/replayserver"
	"github.com/vitals/vitals/pipeline/trace/replay"
)

func (a *app) serveReplay(ctx context.Context, plan *replay.Plan, f replayFlags) error {
	player, err := plan.Player(f.anyResult)
	if err != nil {
		return err
	}
	listener, err := replayserver.Listen(cmp.Or(f.listen, "127.0.0.1:0"))
	if errors.Is(err, replayserver.ErrNotLoopback) {
		return usagef("--listen %w", err)
	} else if err != nil {
		return err
	}
	defer listener.Close()

	subject, url := plan.Subject(), "http://"+listener.Addr().String()+"/v1"
	if len(subject.Edits) > 0 {
		a.warn("requests must hold the edits, but the replies are those to the recorded text")
	}
	if a.json {
		err = a.printJSON(struct {
			URL string `json:"url"`
			replay.Subject
		}{url, subject})
	} else {
		a.out.ServingReplay(subject, url)
	}
	if err = errors.Join(err, a.stdout.Flush()); err != nil {
		return err
	}

	var printing sync.Mutex
	defer printing.Lock() // for good: a request that is still under way prints no more
	server := replayserver.Server{Player: player, Model: cmp.Or(subject.RecordedModel, "replay"), Report: func(x replayserver.Exchange) {
		printing.Lock()
		defer printing.Unlock()
		if a.json {
			_ = a.printJSON(x) // the agent is served even if nobody reads this
		} else {
			a.out.Served(x.Reply, x.Miss, f.full)
		}
		_ = a.stdout.Flush()
	}}
	return server.Serve(ctx, listener)
}

package pipeline

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/internal/discover"
	"github.com/vitals/vitals/scoring/redact"
)

const (
	maxPushBytes    = 4 << 20
	maxPushSessions = 200
)

// ErrRefused is wrapped by a Server's error for sessions that it will never take.
var ErrRefused = errors.New("the server refused it")

// A Server is another vitals.
type Server interface {
	URL() string
	// Send posts lines of the ParcelType.
	Send(ctx context.Context, lines []byte, tags []string) (Receipt, error)
}

// A PushReport says what a push did. It counts subagents' sessions too.
type PushReport struct {
	Logs Logs `json:"logs"`
	Sent int  `json:"sent"`
	// New and Changed are as the server saw them.
	New     int `json:"new"`
	Changed int `json:"changed"`
	Refused int `json:"refused"`
	// Forgotten counts those that were left out, here or there, because somebody had them forgotten.
	Forgotten int `json:"forgotten"`
}

// Push sends the redacted sessions that the server doesn't have yet, or with
// again, all. The store keeps only a note of each, so that the next push goes on
// where this one stopped.
func (p *Pipeline) Push(ctx context.Context, in Input, to Server, again bool) (_ PushReport, err error) {
	out := pusher{pipeline: p, in: &in, to: to, again: again, notes: map[string]string{}, troubled: map[string]bool{}}
	out.logs = stamper{machine: machineName(), version: p.rules(), tags: p.redactAll(in.Tags)}
	out.sent = stamper{machine: machineName() + "\x00" + to.URL(), version: p.rules() + " " + digestOf(out.logs.tags...)}
	files := in.find(&out.report.Logs, p.ownFiles()...)
	if !again {
		if files, err = p.changedOnly(ctx, files, &out.sent, &out.report.Logs); err != nil {
			return out.report, err
		}
	}
	r := reading[outgoing]{
		Input: &in, redactor: p.redactor, logs: &out.report.Logs,
		converter: func(file discover.File) func(*redact.Session) (outgoing, error) { return out.packer(ctx, file) },
		take:      func(o outgoing) error { return out.add(ctx, o) },
		finished: func(file discover.File, known bool) error {
			out.finished = append(out.finished, finishedLog{file, known})
			return nil
		},
	}
	if err = r.run(ctx, files); err == nil {
		err = out.flush(ctx)
	}
	return out.report, err
}

// An outgoing is a session on its way. Its line is nil where it needn't go.
type outgoing struct {
	path, id     string
	noteID, note string
	line         []byte
	forgotten    bool
}

type finishedLog struct {
	file  discover.File
	known bool
}

type pusher struct {
	pipeline *Pipeline
	in       *Input
	to       Server
	again    bool
	// logs names the logs as a scan does, and sent names them for this server.
	logs, sent stamper
	report     PushReport

	batch    []outgoing
	bytes    int
	finished []finishedLog
	notes    map[string]string // not saved yet
	troubled map[string]bool   // the paths of logs with a refused session
}

func (out *pusher) packer(ctx context.Context, file discover.File) func(*redact.Session) (outgoing, error) {
	provenanceOf, s := out.logs.provenances(file), out.pipeline.store
	return func(redacted *redact.Session) (o outgoing, err error) {
		content := redacted.Content()
		from := provenanceOf(content.ID)
		o = outgoing{path: file.Path, id: content.ID, note: redacted.Revision() + " " + out.sent.version}
		o.noteID = digestOf(out.sent.machine, from.Origin, content.Agent, content.ID, content.ParentID)
		if notes, err := s.LogStamps(ctx, []string{o.noteID}); err != nil || notes[o.noteID] == o.note && !out.again {
			return o, err
		}
		incoming, err := store.Prepare(redacted, from)
		if err == nil {
			o.forgotten, err = s.IsForgotten(ctx, incoming)
		}
		if err != nil || o.forgotten {
			return o, err
		}
		o.line, err = json.Marshal(parcel{parcelVersion, from.Origin, from.Rules, from.SeenAt, content})
		return o, err
	}
}

func (out *pusher) add(ctx context.Context, o outgoing) error {
	if o.forgotten {
		out.report.Forgotten++
	}
	if o.line == nil {
		return nil
	}
	if len(out.batch) == maxPushSessions || len(out.batch) > 0 && out.bytes+len(o.line) > maxPushBytes {
		if err := out.flush(ctx); err != nil {
			return err
		}
	}
	out.batch, out.bytes = append(out.batch, o), out.bytes+len(o.line)
	return nil
}

func (out *pusher) flush(ctx context.Context) error {
	sendErr := out.send(ctx, out.batch)
	for _, log := range out.finished {
		if sendErr == nil && log.file.RealPath != "" && !out.troubled[log.file.Path] {
			out.notes[out.sent.id(log.file)] = out.sent.of(log.file, log.known)
		}
	}
	s, notes := out.pipeline.store, out.notes
	out.batch, out.bytes, out.finished, out.notes = nil, 0, nil, map[string]string{}
	if len(notes) == 0 {
		return sendErr
	}
	ctx = context.WithoutCancel(ctx) // what has arrived needn't go again
	return errors.Join(sendErr, s.InTx(ctx, func(tx *sql.Tx) error { return s.SaveLogStamps(ctx, tx, notes) }))
}

// send halves a refused batch until it has found the sessions at fault.
func (out *pusher) send(ctx context.Context, batch []outgoing) error {
	if len(batch) == 0 {
		return nil
	}
	var lines []byte
	for _, o := range batch {
		lines = append(append(lines, o.line...), '\n')
	}
	receipt, err := out.to.Send(ctx, lines, out.logs.tags)
	switch {
	case errors.Is(err, ErrRefused) && len(batch) > 1:
		if err := out.send(ctx, batch[:len(batch)/2]); err != nil {
			return err
		}
		return out.send(ctx, batch[len(batch)/2:])
	case errors.Is(err, ErrRefused):
		out.report.Refused++
		out.troubled[batch[0].path] = true
		out.in.notify(Notice{Path: batch[0].path, Err: fmt.Errorf("session %s: %w", batch[0].id, err)})
		return nil
	case err != nil:
		return err
	case len(receipt.Sessions) != len(batch):
		return fmt.Errorf("%s didn't list the sessions that it took; check that it is a vitals server", out.to.URL())
	}
	for i, accepted := range receipt.Sessions {
		out.notes[batch[i].noteID] = batch[i].note
		out.report.count(accepted.Change)
	}
	return nil
}

func (r *PushReport) count(change string) {
	switch r.Sent++; change {
	case changeNames[store.Added]:
		r.New++
	case changeNames[store.Updated]:
		r.Changed++
	case changeNames[store.Forgotten]:
		r.Forgotten++
	}
}

package pipeline

import (
	"context"
	"errors"
	"io/fs"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/pipeline/internal/discover"
	"github.com/vitals/vitals/pipeline/internal/tracefile"
	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// A reading turns files into values of T on every core, and hands those over
// in the order of the files, so that the outcome doesn't depend on timing.
type reading[T any] struct {
	*Input
	redactor *redact.Redactor
	logs     *Logs

	// converter is called once for each file. What it returns runs on any core.
	converter func(discover.File) func(*redact.Session) (T, error)
	// fromTrace, if set, converts a trace's sessions, which have weights and verdicts of their own.
	fromTrace func(trace.Part) T
	take      func(T) error
	// finished, if set, is told of each file that needn't be read again.
	finished func(file discover.File, known bool) error
	// unknown, if set, is told before that of the records that the reader didn't know.
	unknown func(discover.File, formats.Report)

	doneBytes, totalBytes int64
}

// The readers run this far ahead of the file whose turn it is, which bounds
// memory: 32 large files, or enough small ones to keep busy during a commit.
const (
	filesAhead    = 512
	sessionsAhead = 8
)

// weightOf says for how many small files a file counts.
func weightOf(file discover.File) int64 {
	const smallBytes, most = 64 << 10, filesAhead / 32
	return min(1+file.Size/smallBytes, most)
}

type fileWork[T any] struct {
	file   discover.File
	values chan T
	taken  bool
	// These are set when values is closed.
	report    formats.Report
	err       error
	hasReplay bool
}

func (r *reading[T]) run(ctx context.Context, files []discover.File) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	inOrder := make(chan *fileWork[T], filesAhead)
	ahead := semaphore.NewWeighted(filesAhead)
	go r.start(ctx, files, ahead, inOrder)

	for _, file := range files {
		r.totalBytes += file.Size
	}
	for work := range inOrder {
		if err := r.collect(ctx, work); err != nil {
			return err
		}
		ahead.Release(weightOf(work.file))
		r.advance(work.file.Size)
	}
	return ctx.Err()
}

func (r *reading[T]) advance(bytes int64) {
	if r.doneBytes += bytes; r.OnProgress != nil {
		r.OnProgress(r.doneBytes, r.totalBytes)
	}
}

func (r *reading[T]) start(ctx context.Context, files []discover.File, ahead *semaphore.Weighted, inOrder chan<- *fileWork[T]) {
	defer close(inOrder)
	toRead := make(chan *fileWork[T], filesAhead)
	defer close(toRead)
	for range min(runtime.GOMAXPROCS(0), len(files)) {
		go func() {
			for work := range toRead {
				if work.err = ctx.Err(); work.err == nil {
					work.report, work.err = r.read(ctx, work)
				}
				close(work.values)
			}
		}()
	}
	for _, file := range files {
		work := &fileWork[T]{file: file, values: make(chan T, sessionsAhead)}
		if ahead.Acquire(ctx, weightOf(file)) != nil || send(ctx, inOrder, work) != nil || send(ctx, toRead, work) != nil {
			return
		}
	}
}

func (r *reading[T]) read(ctx context.Context, work *fileWork[T]) (report formats.Report, err error) {
	defer recoverInto(&err) // one bad file never stops the others
	convert := r.converter(work.file)
	var pins tracefile.Pins
	if r.fromTrace != nil {
		ctx, pins = tracefile.WithPins(ctx)
	}
	emit := func(s *session.Session) error {
		if pinned := pins.Take(s); pinned != nil {
			part, err := trace.Rescore(r.redactor, pinned)
			if err != nil {
				return err
			}
			return send(ctx, work.values, r.fromTrace(part))
		}
		redacted, err := r.redactor.Session(s)
		if err != nil {
			return err
		}
		value, err := convert(redacted)
		if errors.Is(err, store.ErrReplay) { // no fault of the file
			work.hasReplay = true
			return nil
		} else if err != nil {
			return err
		}
		return send(ctx, work.values, value)
	}
	if work.file.Path == discover.Stdin {
		return formats.Read(ctx, r.Stdin, emit)
	}
	return formats.ReadFile(ctx, work.file.Path, emit)
}

func (r *reading[T]) collect(ctx context.Context, work *fileWork[T]) error {
	for {
		select {
		case <-ctx.Done(): // a reader can be stuck on a pipe
			return ctx.Err()
		case value, more := <-work.values:
			if !more {
				return errors.Join(ctx.Err(), r.account(ctx, work))
			}
			work.taken = true
			if err := r.take(value); err != nil {
				return err
			}
			r.advance(0) // one database can be the whole of a long scan
		}
	}
}

func (r *reading[T]) account(ctx context.Context, work *fileWork[T]) error {
	file, err := work.file, work.err
	switch {
	case ctx.Err() != nil, !file.Named && errors.Is(err, fs.ErrNotExist): // the agent has pruned it
		return nil
	case !file.Named && errors.Is(err, formats.ErrUnknownFormat):
		r.logs.Unknown++
	case err != nil:
		r.logs.Failed++
		r.notify(Notice{Path: file.Path, Err: err, Report: work.report})
		return nil
	default:
		if r.logs.Read++; !work.taken {
			r.logs.Empty++
		}
		if work.hasReplay {
			r.notify(Notice{Path: file.Path, Err: store.ErrReplay})
		}
		if work.report.BadLines > 0 {
			r.notify(Notice{Path: file.Path, Report: work.report})
		}
		if r.unknown != nil && len(work.report.UnknownTypes) > 0 {
			r.unknown(file, work.report)
		}
	}
	if r.finished == nil {
		return nil
	}
	return r.finished(file, err == nil)
}

func send[T any](ctx context.Context, to chan<- T, value T) error {
	select {
	case to <- value:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

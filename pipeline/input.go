package pipeline

import (
	"errors"
	"io"
	"io/fs"

	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/pipeline/internal/discover"
)

// An Input names the logs to read, and hears how the reading goes.
type Input struct {
	// Paths are files, folders, or "-" for Stdin.
	Paths []string
	// Places are optional: one that doesn't exist is no error.
	Places []formats.Place
	Stdin  io.Reader
	// Tags are given to each session that a scan reads. With any, it reads
	// unchanged logs too, unless ChangedOnly is set.
	Tags        []string
	ChangedOnly bool

	// These may be nil, and are never called at once. OnStored hears of each
	// session that a scan finds new or changed.
	OnStored   func(key string)
	OnNotice   func(Notice)
	OnProgress func(doneBytes, totalBytes int64)
}

// A Notice tells of a log that was not read whole. Its text is not redacted.
type Notice struct {
	Path string
	// Err is nil where only corrupt lines were skipped.
	Err    error
	Report formats.Report
}

// Logs counts the files that a run came across.
type Logs struct {
	Read      int `json:"read"`
	Unchanged int `json:"unchanged"`
	// Empty counts those that were read and hold no session.
	Empty int `json:"empty"`
	// Unknown counts files in folders that are in no known format.
	Unknown int `json:"unknown"`
	Failed  int `json:"failed"`
}

func (in *Input) notify(notice Notice) {
	if pathErr, ok := errors.AsType[*fs.PathError](notice.Err); ok {
		notice.Err = pathErr.Err // the notice has the path
	}
	if errors.Is(notice.Err, fs.ErrNotExist) {
		notice.Err = formats.WithKnown(notice.Err)
	}
	if in.OnNotice != nil {
		in.OnNotice(notice)
	}
}

func (in *Input) find(logs *Logs, exclude ...string) []discover.File {
	finder := discover.NewFinder(exclude, func(path string, err error) {
		logs.Failed++
		in.notify(Notice{Path: path, Err: err})
	})
	for _, path := range in.Paths {
		finder.Add(path)
	}
	for _, place := range in.Places {
		finder.AddPlace(place.Path, place.Names)
	}
	return finder.Files
}

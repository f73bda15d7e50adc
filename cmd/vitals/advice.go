package main

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/vitals/vitals/internal/store"
)

// advice returns a line on what to do about a fault of the machine, or "". Any
// command can meet one anywhere, and the drivers' words don't say.
func (a *app) advice(err error) string {
	const again = ", then run the command again. What was stored is kept."
	switch {
	case store.IsFull(err) && a.storeLocation().URL != "":
		return "\nThe database's disk is full: free some space there" + again
	case store.IsFull(err), isOutOfSpace(err):
		return "\nThe disk seems to be full: free some space" + again
	case strings.Contains(err.Error(), "VITALS_HOME"): // it has its own
	case store.IsReadOnly(err), a.isRootClosed(err):
		return "\nMake " + a.settings.Root + " and its files writable, or set VITALS_HOME to another folder."
	case store.IsLocked(err):
		return "\nAnother program keeps the store locked: stop it or raise database.timeout" + again
	case a.store != nil && a.storeLocation().URL != "" && store.IsAway(err) && !a.storeAnswers():
		return "\nThe database has gone away: wait for it" + again
	}
	return ""
}

func isOutOfSpace(err error) bool {
	if runtime.GOOS == "windows" {
		const handleDiskFull, diskFull syscall.Errno = 39, 112
		return errors.Is(err, handleDiskFull) || errors.Is(err, diskFull)
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}

func (a *app) isRootClosed(err error) bool {
	failure, ok := errors.AsType[*fs.PathError](err)
	return ok && a.settings != nil && strings.HasPrefix(failure.Path, a.settings.Root) &&
		(errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS))
}

// storeAnswers tells a lost connection to the database from one to anything else.
func (a *app) storeAnswers() bool {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	return a.store.Ping(ctx) == nil
}

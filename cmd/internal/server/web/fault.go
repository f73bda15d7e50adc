package web

import (
	"fmt"
	"runtime/debug"
)

// Contained returns the error of work, or one for its panic, which on a goroutine
// of its own would end the server. That error is for the log, not for a client.
func Contained(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // its value could quote a session
			err = fmt.Errorf("a fault in vitals, of the type %T: %s", cause, debug.Stack())
		}
	}()
	return work()
}

package store

import "errors"

// ErrReplay refuses a session that a replay made, so that no trend counts it.
var ErrReplay = errors.New(`a replay's trace is never stored; "vitals score" and "vitals diff" read it`)

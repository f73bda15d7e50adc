//go:build unix

package hosts

import "syscall"

// A session of its own is out of reach of the host's terminal and process group.
func detached() []*syscall.SysProcAttr { return []*syscall.SysProcAttr{{Setsid: true}} }

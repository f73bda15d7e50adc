package hosts

import (
	"fmt"
	"os"
	"os/exec"
)

// detach starts vitals with args and returns. The new process has no standard
// streams, and outlives this one and its host.
func (e Env) detach(args ...string) (err error) {
	for _, attributes := range detached() {
		command := exec.Command(e.Binary, args...)
		command.Dir = e.Root // the host's folder may be about to be deleted
		command.Env, command.SysProcAttr = append(os.Environ(), "VITALS_HOME="+e.Root), attributes
		if err = command.Start(); err == nil {
			return command.Process.Release()
		}
	}
	return fmt.Errorf("start vitals in the background: %w", err)
}

package hosts

import (
	"context"
	"fmt"
	"os/exec"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/scoring"
)

// A Status is how a check came out.
type Status string

// The statuses.
const (
	OK         Status = "ok"
	Warning    Status = "warning" // worth a look, and no failure
	Failed     Status = "failed"
	NotChecked Status = "not_checked"
)

// A Check is one line of doctor's report.
type Check struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	// Fix says what to do about a failure.
	Fix string `json:"fix,omitzero"`
}

// Pass returns a check that found nothing wrong.
func Pass(name, detail string) Check { return Check{Name: name, Status: OK, Detail: detail} }

// Fail returns a check that found something wrong.
func Fail(name, detail, fix string) Check {
	return Check{Name: name, Status: Failed, Detail: detail, Fix: fix}
}

// Warn returns a check that found something which may be over, or pass by itself.
func Warn(name, detail, fix string) Check {
	return Check{Name: name, Status: Warning, Detail: detail, Fix: fix}
}

// Skip returns a check that couldn't be made.
func Skip(name, why string) Check { return Check{Name: name, Status: NotChecked, Detail: why} }

// CheckWiring checks the program and the state root that a host was installed
// with against this process's own.
func (e Env) CheckWiring(ctx context.Context, host, binary, root string) Check {
	fix := "vitals install " + host
	if !sameFile(root, e.Root) {
		return Fail(host, fmt.Sprintf("uses the state root %s, not %s", root, e.Root), fix)
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, binary, "version", "--json")
	command.WaitDelay = time.Second
	var theirs struct {
		Version string `json:"version"`
		Scorer  string `json:"scorer"`
	}
	switch output, err := command.Output(); {
	case err != nil:
		return Fail(host, fmt.Sprintf("calls %s, which doesn't run: %v", binary, err), fix)
	case json.Unmarshal(output, &theirs) != nil:
		return Fail(host, fmt.Sprintf("calls %s, which is not vitals", binary), fix)
	case theirs.Version != e.Version || theirs.Scorer != scoring.Version:
		return Fail(host, fmt.Sprintf("calls %s, which is version %s with scorer %s; this is %s with scorer %s",
			binary, theirs.Version, theirs.Scorer, e.Version, scoring.Version), fix)
	}
	return Pass(host, fmt.Sprintf("calls vitals %s with this state root", e.Version))
}

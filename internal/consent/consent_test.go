package consent

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var send = Need{Capability: JudgeSend, Destination: "https://judge.example"}

func decide(t *testing.T, root string, action Action, need Need) {
	t.Helper()
	if err := Decide(root, action, need, "test"); err != nil {
		t.Error(err)
	}
}

func TestAGrantCoversOneCapabilityAndDestination(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	decide(t, root, Granted, send)
	if err := Check(root, send); err != nil {
		t.Fatal(err)
	}
	for _, other := range []Need{
		For(JudgeAuto, send.Destination), For(JudgeSend, "http://judge.example"), For(JudgeSend, "https://judge.example:8443"), For(JudgeSend, ""),
	} {
		if Check(root, other) == nil {
			t.Errorf("%+v is allowed", other)
		}
	}
	if err := Check(root, For(JudgeSend, "https://new.example")); !strings.Contains(err.Error(), "granted for https://judge.example") {
		t.Errorf("the difference isn't shown: %v", err)
	}
}

func TestAVersionThatNeedsMoreAsksAgain(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	decide(t, root, Granted, Need{Capability: Capability{JudgeSend.Name, "Send titles"}, Destination: send.Destination})
	if err := Check(root, send); err == nil || !strings.Contains(err.Error(), `"Send titles"`) {
		t.Errorf("err = %v", err)
	}
}

func TestAnUnknownCapabilityIsNeverAllowed(t *testing.T) {
	t.Parallel()
	root, unknown := t.TempDir(), Need{Capability: Capability{"judge.everything", "All"}, Destination: send.Destination}
	decide(t, root, Granted, unknown)
	if Check(root, unknown) == nil {
		t.Error("it is allowed")
	}
}

func TestADamagedOrEditedRecordMeansNo(t *testing.T) {
	t.Parallel()
	elsewhere := For(JudgeSend, "https://other.example")
	for name, damage := range map[string]func([]byte) []byte{
		"cut":   func(data []byte) []byte { return data[:len(data)/2] },
		"empty": func([]byte) []byte { return nil },
		"edited": func(data []byte) []byte {
			return bytes.ReplaceAll(data, []byte("judge.example"), []byte("other.example"))
		},
	} {
		root := t.TempDir()
		decide(t, root, Granted, send)
		data, _ := os.ReadFile(filepath.Join(root, recordFile))
		if err := os.WriteFile(filepath.Join(root, recordFile), damage(data), 0o600); err != nil {
			t.Fatal(err)
		}
		if Check(root, send) == nil || Check(root, elsewhere) == nil {
			t.Errorf("%s: something is allowed", name)
		}
		if decide(t, root, Granted, send); Check(root, send) != nil || Check(root, elsewhere) == nil {
			t.Errorf("%s: granting again doesn't replace it", name)
		}
	}
}

func TestEveryDecisionIsLoggedAlsoWhenTheyRace(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	var group sync.WaitGroup
	for i := range 10 {
		group.Go(func() { decide(t, root, Granted, For(JudgeSend, fmt.Sprint("https://host", i))) })
	}
	group.Wait()
	decide(t, root, Declined, For(JudgeSend, "https://host0"))
	record, _ := Load(root)
	decide(t, root, Revoked, Need{Capability: JudgeSend})
	after, _ := Load(root)

	log, damaged, err := Log(root)
	if len(record.Grants) != 10 || len(after.Grants) != 0 || len(log) != 12 || damaged != 0 || err != nil || log[11].Hash != after.Hash {
		t.Errorf("%d grants, then %d; %d decisions, %d damaged, %v", len(record.Grants), len(after.Grants), len(log), damaged, err)
	}
}

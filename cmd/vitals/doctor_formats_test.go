package main

import (
	"os"
	"strings"
	"testing"

	"github.com/vitals/vitals/cmd/internal/hosts"
)

func TestDoctorCountsUnknownRecordsOnceAndRedacted(t *testing.T) {
	t.Parallel()
	const (
		known   = `{"type":"user","sessionId":"s","uuid":"1","message":{"content":"hi"}}` + "\n" + `{"type":"progress"}` + "\n"
		unknown = `{"type":"hologram"}` + "\n"
	)
	secret := "ghp_" + strings.Repeat("aB3x9Q", 6)
	onBothEngines(t, func(t *testing.T, u *user) {
		a, b := u.write("a.jsonl", known+unknown), u.write("b.jsonl", known+unknown+`{"type":"`+secret+`"}`)
		u.scan(a, b)
		u.diagnoses("formats", hosts.Warning, `claude-code "hologram" (2 records)`).prints("REDACTED").omits(secret)

		must(t, os.WriteFile(a, []byte(known+unknown+unknown), 0o600))
		u.scan(a, b)
		u.diagnoses("formats", hosts.Warning, `"hologram" (3 records)`)

		must(t, os.WriteFile(a, []byte(known), 0o600))
		must(t, os.WriteFile(b, []byte(known), 0o600))
		u.scan(a, b)
		u.diagnoses("formats", hosts.OK, "")
	})
}

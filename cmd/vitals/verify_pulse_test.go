package main

import (
	"strings"
	"testing"
)

func TestVerifySaysWhichFactsOfAPulseBundleItCouldNotCheck(t *testing.T) {
	t.Parallel()
	const sidecar = `{"session_id": "` + unrolledID + `", "score": 90, "penalty": 10, "signals": [{"penalty": 10}]}`
	trace := unrollTrace(t)
	for _, c := range []struct{ name, file, content, want, detail string }{
		{"as bundled", "notes.txt", "", `true,"hash_matches":true,"score_reproduces":null`, "90 is from Pulse's scorer"},
		{"another trace", "t.py", strings.Replace(trace, "13 passed", "14 passed", 1), `true,"hash_matches":false`, "not what it was"},
		{"half a trace", "t.py", trace[:len(trace)/2], `false,"hash_matches":false`, "cut short"},
		{"another score", "t.score.json", strings.Replace(sidecar, ": 90", ": 99", 1), `true,"hash_matches":true,"score_reproduces":false`, "99 is pinned"},
		{"another session's score", "t.score.json", strings.Replace(sidecar, unrolledID, "s", 1), `true,"hash_matches":true,"score_reproduces":false`, "of session s"},
		{"signals by name", "t.score.json", strings.Replace(sidecar, `{"penalty": 10}`, `"cost_anomaly"`, 1), `true,"hash_matches":true,"score_reproduces":null`, "no sign of damage"},
		{"signals without points", "t.score.json", strings.Replace(sidecar, `{"penalty": 10}`, `{}`, 1), `true,"hash_matches":true,"score_reproduces":null`, "no sign of damage"},
		{"other points", "t.score.json", strings.Replace(sidecar, `10}]`, `5}]`, 1), `true,"hash_matches":true,"score_reproduces":false`, "add up to 5"},
		{"nothing pinned", "run-manifest.json", `{"trace": "t.py"}`, `true,"hash_matches":null,"score_reproduces":null`, "pins no score"},
		{"a file outside", "run-manifest.json", `{"trace": "../t.py"}`, `false,"hash_matches":null`, "no file of the bundle"},
		{"half a manifest", "run-manifest.json", `{"trace"`, `false,"hash_matches":null`, "run-manifest.json is not"},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t)
			u.write("t.py", trace)
			u.writePulseBundle(trace, sidecar)
			u.write("t.artifact/"+c.file, c.content)
			u.try("verify", "--json", "t.artifact").exits(exitFailed).prints(`"ok":false,"loads":`+c.want, c.detail)
		})
	}
	u := newUser(t)
	u.try("verify", u.write("t.py", trace)).exits(exitFailed).prints(unrolledID, "pins no hash", "pins no score")
}

package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline"
)

func TestUntidyLogIsStoredLikeTheCleanOne(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		replace := func(old, by string) func(string) string {
			return func(log string) string { return strings.ReplaceAll(log, old, by) }
		}
		for id, spoil := range map[string]func(string) string{
			"byte-order-mark": func(log string) string { return "\ufeff" + log },
			"crlf":            replace("\n", "\r\n"),
			"blank-lines":     replace("\n", "\n\n  \n"),
			"nul":             replace("coupon", `cou\u0000pon`),
			"raw-nul":         replace("coupon", "cou\x00pon"),
			"invalid-utf8":    replace(`"2.1.0"`, "\"2.\xff\""),
			"unknown-fields":  replace(`"cwd"`, `"mood":{"a":[1]},"cwd"`),
			"unknown-records": replace("\n", "\n{\"type\":\"weather\"}\n"),
			"unfinished-line": func(log string) string { return log + `{"type":"user","mess` },
			"no-timestamp": func(log string) string {
				return regexp.MustCompile(`"timestamp":"[^"]*:03Z",`).ReplaceAllString(log, "")
			},
		} {
			u.write("untidy/"+id, spoil(script.Troubled(id).ClaudeCode()))
			u.writeLogs(script.Troubled(id))
		}
		equal(t, u.run("scan", "untidy").stderr, "")
		equal(t, u.stored(), u.run("score", "--json", "logs").sessions())
	})
}

func TestInvalidUTF8InTextIsStored(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.write("log", strings.NewReplacer("coupon", "coup\xf3n", "shop", `sh\ud83d`).Replace(script.Troubled("s").ClaudeCode()))
		u.scan("log")
		equal(t, u.stored(), u.run("score", "--json", "log").prints(`"band":"red"`).sessions())
	})
}

func TestCorruptLineIsSkippedCountedAndNamedOnce(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		log := script.Troubled("s").ClaudeCode()
		want := u.pipe(log, "score", "--json", "-").sessions()
		want[0].Counts.BadLines = 1
		u.write("s.jsonl", strings.Replace(log, "\n", "\n{\"type\": oops}\n", 1))

		equal(t, u.run("score", "--json", "s.jsonl").warns("s.jsonl:2: skipped a corrupt line").sessions(), want)
		u.run("scan", "s.jsonl", ".").warns("s.jsonl:2: skipped a corrupt line")
		equal(t, u.run("scan", "s.jsonl").stderr, "")
		equal(t, u.stored(), want)
		u.pipe(strings.ReplaceAll(log, "\n", "\n{]\n"), "score", "-").exits(exitOK).warns("standard input: skipped 16 corrupt lines (lines 2, 4,")
	})
}

func TestUnreadableFilesAreNamedAndStopNoOthers(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.writeLogs(script.Healthy("a"), script.Healthy("z"))
		packed := gzipped(script.Healthy("cut").ClaudeCode())
		u.write("logs/cut.gz", packed[:len(packed)/2])
		u.write("logs/deep.json", `{"messages":[{"role":"user","content":"hi","x":`+strings.Repeat("[", 20_000)+strings.Repeat("]", 20_000)+"}]}\n")
		u.write("logs/named.txt", "Dear diary")
		u.write("logs/other.txt", "Dear diary")

		for _, command := range []string{"score", "scan", "scan"} { // a failure isn't forgotten
			u.try(command, "absent.jsonl", "logs", "logs/named.txt").exits(exitFailed).prints("green").omits("other.txt").warns(
				"absent.jsonl: ",
				"cut.gz: ", "the compressed data is cut short",
				"deep.json: ", "limit of 10000 levels",
				"named.txt: not in a known format (vitals reads ",
				"passed over 1 file in no known format",
			)
		}
		equal(t, u.run("list", "--json").sessions(), u.run("score", "--json", "logs/a.jsonl", "logs/z.jsonl").sessions())
	})
}

func TestEachKindOfUnreadablePathFailsAlone(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("notes.txt", "Dear diary")
	for _, command := range []string{"score", "scan"} {
		equal(t, u.try(command, "absent").exits(exitFailed).warns("absent", "claude-code").stdout, "")
		u.try(command, "notes.txt").exits(exitFailed).warns("notes.txt", "claude-code")
		u.pipe("Dear diary", command, "-").exits(exitFailed).warns("standard input: not in a known format")
	}
}

func TestScreenshotIsKeptAsItsTypeAndSize(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		image := fmt.Sprintf(`[{"type":"image","source":{"type":"base64","media_type":"image/png","data":%q}}]`, strings.Repeat("iVBO", 5e6))
		u.write("log", strings.Replace(script.Healthy("s").Run("screenshot", "PICTURE").ClaudeCode(), `"PICTURE"`, image, 1))
		equal(t, u.scan("log"), pipeline.ScanReport{Logs: pipeline.Logs{Read: 1}, New: 1})
		u.run("show", "s", "--transcript").prints("[image/png, 15,000,000 bytes]").omits("iVBO")
	})
}

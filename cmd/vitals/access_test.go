package main

import (
	"bytes"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/access"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline"
)

// everything returns all rows of all tables.
func (u *user) everything() (rows []string) {
	for _, table := range u.db.Tables(u.t) {
		rows = append(rows, u.db.Rows(u.t, "SELECT '"+table+"', * FROM "+table)...)
	}
	slices.Sort(rows)
	return rows
}

func TestEachOperationAdmitsOnlyItsRoles(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("VITALS_SERVER_WORKERS=false")
	s := u.serve()
	tokens := map[string]string{"admin": s.Token}
	for _, role := range []string{"ingest", "read", "review"} {
		tokens[role] = u.newToken(role, role)
	}
	admitted := map[any]string{"ingest": "admin ingest", "read": "admin read review", "review": "admin review", "admin": "admin"}
	spec, err := loadSpecification()
	must(t, err)
	before := u.everything()

	for path, item := range spec.Paths.Map() {
		path = strings.NewReplacer("{id}", "x", "{number}", "1", "{action}", "approve", "{name}", "x").Replace(path)
		for method, operation := range item.Operations() {
			needed := operation.Extensions["x-role"]
			if needed == nil {
				s.as("").request(method, path, "").is(http.StatusOK)
				continue
			}
			for _, wrong := range []string{"", "vitals_WRONG", s.Token[:len(s.Token)-1]} {
				equal(t, s.as(wrong).request(method, path, "").is(http.StatusUnauthorized).header.Get("WWW-Authenticate") != "", true)
			}
			var roles []string
			for role, token := range tokens {
				if status := s.as(token).request(method, path, "").status; status != http.StatusForbidden && status != http.StatusUnauthorized {
					roles = append(roles, role)
				}
			}
			slices.Sort(roles)
			equal(t, method+path+" "+strings.Join(roles, " "), method+path+" "+admitted[needed])
		}
	}
	s.as("").get("/api/v2/anything").is(http.StatusUnauthorized)
	s.as("").get(sessionsRoute + "?token=" + s.Token).is(http.StatusUnauthorized)
	equal(t, u.everything(), before)
}

func TestARefusalSaysWhyAndChangesNothing(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.writeLogs(script.Healthy("twin-1"), script.Healthy("twin-2"))
		u.scan("logs")
		s := u.with("VITALS_SERVER_WORKERS=false", "VITALS_SERVER_BODY_MIB=1", "VITALS_SERVER_UNPACKED_MIB=2").serve()
		good, huge, secret := script.Healthy("new").ClaudeCode(), strings.Repeat(" ", 3<<20), testenv.Secret()
		const rate = sessionsRoute + "/twin-1/feedback"
		before := u.everything()

		for _, c := range []struct {
			request, body, header string
			status                int
			says                  string
		}{
			{"POST " + sessionsRoute, "", "", 422, "no session"},
			{"POST " + sessionsRoute, "hello " + secret, "", 422, "known format"},
			{"POST " + sessionsRoute, script.Healthy("first").OpenAI() + "\n" + strings.Repeat("[", 20_000) + "\n", "", 422, "nested"},
			{"POST " + sessionsRoute, gzipped(good)[:100], "Content-Encoding gzip", 422, "cut short"},
			{"POST " + sessionsRoute, gzipped(gzipped(gzipped(good))), "", 422, "more than twice"},
			{"POST " + sessionsRoute, good, "Content-Encoding br", 415, "gzip"},
			{"POST " + sessionsRoute, good, "Content-Type " + pipeline.ParcelType, 422, "line 1"},
			{"POST " + sessionsRoute + "?tag=a,b", good, "", 422, "comma"},
			{"POST " + sessionsRoute, good + huge[:1<<20], "Expect 100-continue", 413, "server.body_mib"},
			{"POST " + sessionsRoute, gzipped(good + huge), "Content-Encoding gzip", 413, "server.unpacked_mib"},
			{"POST " + sessionsRoute, gzipped(gzipped(good + huge)), "Content-Encoding gzip", 413, "server.unpacked_mib"},
			{"GET " + sessionsRoute + "?bnad=red", "", "", 422, "bnad"},
			{"GET " + sessionsRoute + "?limit=0", "", "", 422, "from 1 to 500"},
			{"GET " + sessionsRoute + "?signal=" + secret, "", "", 422, "not a signal"},
			{"GET /api/v1/trends?by=moon", "", "", 422, "week"},
			{"GET " + sessionsRoute + "/nobody%00", "", "", 404, "no session"},
			{"GET " + sessionsRoute + "/twin", "", "", 409, "candidates"},
			{"POST " + sessionsRoute + "/nobody/feedback", `{"verb": "useful"}`, "", 404, "no session"},
			{"POST " + rate, `{"verb": "great"}`, "", 422, "none of"},
			{"POST " + rate, `{"verb": 1}`, "", 422, "wrong type"},
			{"POST " + rate, `{"verb": "yes", "by": "another"}`, "", 422, "no field"},
			{"POST " + rate, `{"verb": "yes"`, "", 422, "JSON"},
			{"POST " + rate, `{"verb": "yes", "revision": "old"}`, "", 409, "changed"},
			{"POST " + rate, huge[:100_000], "", 413, "64 KiB"},
			{"POST /api/v1/proposals/7/approve", `{"state_version": 0, "digest": "d", "acknowledge": true}`, "", 404, "no proposal"},
			{"POST /api/v1/tokens", `{"name": "admin", "role": "read"}`, "", 409, "exists"},
			{"POST /api/v1/tokens", `{"name": "a b", "role": "read"}`, "", 422, "letters"},
			{"DELETE /api/v1/tokens/%00", "", "", 404, "no token"},
			{"DELETE " + sessionsRoute, "", "", 405, "POST and GET"},
			{"GET /api/v1/nothing", "", "", 404, "no such route"},
		} {
			method, path, _ := strings.Cut(c.request, " ")
			r := s.request(method, path, c.body, strings.Fields(c.header)...).is(c.status).says(c.says)
			equal(t, r.header.Get("Content-Type"), "application/problem+json")
			equal(t, strings.Contains(r.body, secret), false)
		}
		equal(t, u.everything(), before)

		u.db.Exec(t, `ALTER TABLE findings RENAME TO lost`)
		broken := s.get(sessionsRoute).is(http.StatusInternalServerError).says("the server's log")
		equal(t, strings.Contains(broken.body, "findings"), false)
		s.stop().exits(exitOK).warns("a request failed").omits(secret, s.Token)
	})
}

func TestTokensAreMadeOnceKeptHashedAndRevokedAtOnce(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		first := u.serve()
		equal(t, u.serve().Token, "") // the second start makes none
		issued := bodyOf[access.Issued](first.post("/api/v1/tokens", `{"name": "ci", "role": "read"}`).is(http.StatusCreated))
		reader := first.as(issued.Secret)
		reader.get(sessionsRoute).is(http.StatusOK)

		first.get("/api/v1/tokens").says(`"name":"ci"`)
		u.run("tokens", "list").prints("admin", "ci").omits(issued.Secret).fits(80)
		equal(t, strings.Contains(strings.Join(u.everything(), " "), issued.Secret), false)
		u.try("tokens", "create", "ci", "--role", "read").exits(exitFailed).warns("vitals tokens revoke ci")
		u.try("tokens", "create", "other").exits(exitUsage).warns("needs a role")

		u.run("tokens", "revoke", "ci")
		reader.get(sessionsRoute).is(http.StatusUnauthorized)
		u.try("tokens", "revoke", "ci").exits(exitFailed)
		again := first.as(u.newToken("ci", "read"))
		again.get(sessionsRoute).is(http.StatusOK)
		reader.get(sessionsRoute).is(http.StatusUnauthorized)
		first.request("DELETE", "/api/v1/tokens/ci", "").is(http.StatusNoContent)
		again.get(sessionsRoute).is(http.StatusUnauthorized)
	})
}

func TestTheTokenOfTheEnvironmentIsAnAdminsAndIsNeverWritten(t *testing.T) {
	t.Parallel()
	const token = "chosen-by-the-operator"
	u := newUser(t).with("VITALS_TOKEN=" + token)
	s := u.serve()
	s.get("/api/v1/tokens").is(http.StatusOK).says(`{"tokens":[]}`)
	s.as("").get("/login?token=" + token)
	s.stop().exits(exitOK).omits(token)
	walk(t, u.db.Root, func(path string, info fs.FileInfo) {
		content, _ := os.ReadFile(path) // a folder has none
		equal(t, bytes.Contains(content, []byte(token)), false)
		equal(t, info.Mode().Perm()&0o077, 0)
	})
}

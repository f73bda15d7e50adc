package redact_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// expect checks that each template comes out as the text it is mapped to.
func expect(t *testing.T, options redact.Options, cases map[string]string) {
	t.Helper()
	r := newRedactor(t, options)
	for template, want := range cases {
		text := newGenerator(1).fill(template)
		if got := r.Text(text); got != want {
			t.Errorf("Text(%q)\n got %q\nwant %q", text, got, want)
		}
	}
}

func expectUnchanged(t *testing.T, options redact.Options, templates ...string) {
	t.Helper()
	for _, template := range templates {
		expect(t, options, map[string]string{template: newGenerator(1).fill(template)})
	}
}

func expectSession(t *testing.T, texts, want []string) {
	t.Helper()
	if diff := cmp.Diff(want, redactedTexts(t, texts...)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMarkerNamesTheVendor(t *testing.T) {
	t.Parallel()
	for _, shape := range shapes {
		marker := "[REDACTED:" + shape.kind + ":1]"
		expect(t, redact.Options{}, map[string]string{
			"(" + shape.template + ")":  "(" + marker + ")",
			"API_KEY=" + shape.template: "API_KEY=" + marker,
		})
	}
}

func TestOnlyTheSecretIsReplaced(t *testing.T) {
	t.Parallel()
	expect(t, redact.Options{}, map[string]string{
		"postgres://ann:‹a6›@‹a6›@db:5432/shop":    "postgres://ann:[REDACTED:password:1]@db:5432/shop",
		"https://‹h32›@o1.ingest.sentry.io/7":      "https://[REDACTED:token:1]@o1.ingest.sentry.io/7",
		"/v1?key=‹a30›&page=2":                     "/v1?key=[REDACTED:token:1]&page=2",
		"Password=‹a12›;User Id=sa":                "Password=[REDACTED:password:1];User Id=sa",
		"Cookie: lang=en; a=‹h24›; b=‹a24›":        "Cookie: lang=en; a=[REDACTED:cookie:1]; b=[REDACTED:cookie:2]",
		`-H "Authorization: Bearer ‹a30›" -v`:      `-H "Authorization: Bearer [REDACTED:authorization:1]" -v`,
		`{\"password\":\"a\\\"‹a9›\",\"n\":1}`:     `{\"password\":\"[REDACTED:password:1]\",\"n\":1}`,
		`x\nghp_‹a36›\ny`:                          `x\n[REDACTED:github-token:1]\ny`,
		"AKIA‹U16›,‹b40›,eu-west-1":                "[REDACTED:aws-key-id:1],[REDACTED:aws-secret:2],eu-west-1",
		"PASSWORD=‹a900› next":                     "PASSWORD=[REDACTED:password:1] next",
		"${DB_PASSWORD:-tiger‹d3›}":                "${DB_PASSWORD:-[REDACTED:password:1]}",
		"api.example.com/bot‹d10›:AA‹a33›/getMe":   "api.example.com/bot[REDACTED:telegram-token:1]/getMe",
		"the token eyJ‹a33›.eyJ‹a40›. It was cut.": "the token [REDACTED:jwt:1]. It was cut.",
	})
}

func TestWeakPasswordsAreRedacted(t *testing.T) {
	t.Parallel()
	for _, place := range []string{
		"POSTGRES_PASSWORD=§", "password: §", "password = §", `password="§"`, "--password §",
		"mysql -p§", "curl -u ann:§", "postgres://ann:§@db", "My password is §.",
	} {
		for _, password := range []string{"postgres", "admin", "123456"} {
			expect(t, redact.Options{}, map[string]string{plant(place, password).text: plant(place, "[REDACTED:password:1]").text})
		}
	}
	expect(t, redact.Options{}, map[string]string{`passphrase: "green horse under water"`: `passphrase: "[REDACTED:password:1]"`})
}

func TestSecretsKnownByTheirPlace(t *testing.T) {
	t.Parallel()
	for _, place := range []string{
		"gh secret set DEPLOY --body §", `gh secret set DEPLOY -R a/b -b "§"`, "user: ann / pw: §", `{"pw": "§"}`, "pw = §",
		"echo § | docker login -u ann --password-stdin", `echo -n "§"|gh auth login --with-token`, `printf '%s' '§' | sudo -S ls`,
		"helm registry login r.io --password-stdin <<< §", `get(url, auth=("ann", "§"))`, `HTTPBasicAuth(user, '§')`, `{\"auth\": [\"ann\", \"§\"]}`,
		"db.example.com:5432:shop:ann:§", "# prod\n*:*:*:ann:§\n", `echo 'db:7001:*:ann:§' >> ~/.pgpass`,
	} {
		expect(t, redact.Options{}, map[string]string{strings.ReplaceAll(place, "§", "‹a24›"): strings.ReplaceAll(place, "§", "[REDACTED:password:1]")})
	}
	expectUnchanged(t, redact.Options{},
		`echo "$TOKEN" | docker login --password-stdin`, "echo start; cat token.txt | gh auth login --with-token", `gh secret set DEPLOY --body "$VALUE"`,
		"auth=(user, password)", `auth: ["basic", "oauth2"]`, "pw = getpass()", "arn:aws:logs:*:*:log-group:app", "db:5432:shop:ann:password",
		"main.go:5432:10:warning:unused", "2001:5432:aa:bb:cc:dd:ee:ff", "127.0.0.1:5432:5432")
}

func TestLookAlikesSurvive(t *testing.T) {
	t.Parallel()
	expectUnchanged(t, redact.Options{}, lookAlikes...)
}

func TestPrivateKeyIsRedactedInEveryView(t *testing.T) {
	t.Parallel()
	lines := newGenerator(1).keyLines(12)
	for _, view := range keyViews {
		for _, encode := range encodings {
			out := redactedTexts(t, encode(view(armour("RSA PRIVATE KEY", lines))))[0]
			if leaks(out, lines...) || redact.Count(out) != 1 {
				t.Errorf("want one marker and no key, got %q", out)
			}
		}
	}
}

func TestTextAroundAPrivateKeyIsKept(t *testing.T) {
	t.Parallel()
	const want = "before\n[REDACTED:private-key:1]\nand the rest"
	encrypted := []string{"Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,‹U32›", "", "‹b64›", "‹b8›"}
	expect(t, redact.Options{}, map[string]string{
		"before\n" + armour("RSA PRIVATE KEY", encrypted) + "\nand the rest":   want,
		"before\n-----BEGIN " + "PRIVATE KEY-----\n‹b64›\n‹b64›\nand the rest": want,
		"before\nPrivate-Lines: 2\n‹b64›\n‹b64›\nand the rest":                 want,
	})
}

func TestSecretsAreNumberedByFirstAppearance(t *testing.T) {
	t.Parallel()
	g := newGenerator(1)
	token, password := g.githubToken(), g.fill("‹a20›")
	expectSession(t,
		[]string{"try " + password, token + " " + token, "PASSWORD=" + password},
		[]string{"try [REDACTED:password:1]", "[REDACTED:github-token:2] [REDACTED:github-token:2]", "PASSWORD=[REDACTED:password:1]"})
}

func TestMetadataIsNumberedLast(t *testing.T) {
	t.Parallel()
	g := newGenerator(1)
	s := sessionOf(g.githubToken())
	s.Title = g.githubToken()
	if got := redacted(t, s).Content().Title; got != "[REDACTED:github-token:2]" {
		t.Errorf("title = %q", got)
	}
}

func TestNewSecretAvoidsTheNumberOfAnOldMarker(t *testing.T) {
	t.Parallel()
	expectSession(t,
		[]string{newGenerator(1).githubToken(), "[REDACTED:github-token:1]"},
		[]string{"[REDACTED:github-token:2]", "[REDACTED:github-token:1]"})
}

func TestCopiesWithoutALabelAreRedacted(t *testing.T) {
	t.Parallel()
	g := newGenerator(1)
	short, long := g.fill("tiger‹d2›"), g.fill("‹a24›")
	expectSession(t,
		[]string{"echo " + short, "my password is " + short + " and API_KEY=" + long, `a\n` + short, short + "0", "x" + long + "x"},
		[]string{
			"echo [REDACTED:password:1]", "my password is [REDACTED:password:1] and API_KEY=[REDACTED:api-key:2]",
			`a\n[REDACTED:password:1]`, short + "0", "x[REDACTED:api-key:2]x",
		})
}

func TestPlainWordAsPasswordSparesTheWordElsewhere(t *testing.T) {
	t.Parallel()
	expectSession(t,
		[]string{"PGPASSWORD=postgres DB_PASS=test", "start postgres and run the test"},
		[]string{"PGPASSWORD=[REDACTED:password:1] DB_PASS=[REDACTED:password:2]", "start postgres and run the test"})
}

func TestArgumentIsJudgedByItsName(t *testing.T) {
	t.Parallel()
	g := newGenerator(1)
	for _, c := range []struct{ name, value, want string }{
		{"password", "tiger", "[REDACTED:password:1]"},
		{"api_key", g.fill("‹h32›"), "[REDACTED:api-key:1]"},
		{"Authorization", g.fill("Bearer ‹a30›"), "Bearer [REDACTED:authorization:1]"},
		{"cookie", g.fill("sid=‹a30›"), "sid=[REDACTED:cookie:1]"},
		{"password", "${PASSWORD}", "${PASSWORD}"},
		{"max_tokens", "4096", "4096"},
		{"key", "Enter", "Enter"},
	} {
		s := &session.Session{Events: []session.Event{{Args: []session.Arg{{Name: c.name, Value: c.value}}}}}
		if got := redacted(t, s).Content().Events[0].Args[0].Value; got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestArgumentIsMarkedAsJSONOnlyWhileItIs(t *testing.T) {
	t.Parallel()
	s := &session.Session{Events: []session.Event{{Args: []session.Arg{
		{Name: "login", Value: `{"password":"tiger"}`, IsJSON: true},
		{Name: "password", Value: "482913", IsJSON: true},
	}}}}
	want := []session.Arg{
		{Name: "login", Value: `{"password":"[REDACTED:password:1]"}`, IsJSON: true},
		{Name: "password", Value: "[REDACTED:password:2]"},
	}
	if diff := cmp.Diff(want, redacted(t, s).Content().Events[0].Args); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestJSONStaysValid(t *testing.T) {
	t.Parallel()
	r := newRedactor(t, redact.Options{})
	for _, p := range plantAll(newGenerator(1)) {
		for _, document := range []string{inJSON(p.text), inJSON(inJSON(p.text))} {
			if out := r.Text(document); !jsontext.Value(out).IsValid() {
				t.Errorf("%s became %s", document, out)
			}
		}
	}
}

func TestDataURLBecomesANote(t *testing.T) {
	t.Parallel()
	expect(t, redact.Options{}, map[string]string{
		`<img src="data:image/png;base64,‹b4000›">`:     `<img src="[image/png, 3000 bytes]">`,
		`data:text\/plain;charset=utf-8;base64,‹a22›==`: "[text/plain, 16 bytes]",
		"data:image/png;base64,iVBOR...":                "data:image/png;base64,iVBOR...",
	})
}

func TestNULAndInvalidUTF8AreRemovedBeforeMatching(t *testing.T) {
	t.Parallel()
	expect(t, redact.Options{}, map[string]string{"a\xffb gh\x00p_‹a18›\x00‹a18›": "a\uFFFDb [REDACTED:github-token:1]"})
}

func TestSecretThatAMarkerUncoversIsRedacted(t *testing.T) {
	t.Parallel()
	expect(t, redact.Options{}, map[string]string{"dapi‹h32›ghp_‹a36›": "[REDACTED:databricks-token:1][REDACTED:github-token:2]"})
}

func TestCountCountsWellFormedMarkers(t *testing.T) {
	t.Parallel()
	if got := redact.Count("[REDACTED:jwt:1] [REDACTED] [REDACTED:jwt:] [REDACTED:[REDACTED:api-key:12][REDACTED:jwt:1]"); got != 3 {
		t.Errorf("Count = %d, want 3", got)
	}
}

func TestThousandsOfSecretsKeepTheirNumbers(t *testing.T) {
	t.Parallel()
	g := newGenerator(1)
	var labelled, bare, want strings.Builder
	for n := 1; n <= 5000; n++ {
		secret := g.fill("shop-live-‹h24›")
		fmt.Fprintln(&labelled, "API_KEY="+secret)
		fmt.Fprintln(&bare, secret)
		fmt.Fprintf(&want, "[REDACTED:api-key:%d]\n", n)
	}
	if got := redactedTexts(t, labelled.String(), bare.String())[1]; got != want.String() {
		t.Errorf("the copies have other markers: %.200s", got)
	}
}

func TestCleanTextIsNotAllocatedFor(t *testing.T) {
	r := newRedactor(t, redact.Options{})
	text := newGenerator(1).fill(strings.Join(lookAlikes, " .\n"))
	if allocations := testing.AllocsPerRun(10, func() { r.Text(text) }); allocations != 0 {
		t.Errorf("%v allocations, want none", allocations)
	}
}

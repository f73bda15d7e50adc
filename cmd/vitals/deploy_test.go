package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"go.yaml.in/yaml/v3"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
)

const repositoryRoot = "../../"

func deployed(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(repositoryRoot + name)
	must(t, err)
	return string(content)
}

// composeConfig has Compose read the file with no variables but these.
func composeConfig(t *testing.T, variables ...string) (string, error) {
	t.Helper()
	envFile := script.WriteFile(t, filepath.Join(t.TempDir(), ".env"), strings.Join(variables, "\n"))
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "VITALS_TEST_COMPOSE"), "-f", repositoryRoot+"docker-compose.yml", "--env-file", envFile, "config")
	cmd.Env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

var composeSecrets = []string{"POSTGRES_PASSWORD=p@ss/word", "VITALS_TOKEN=a-token-of-some-length", "GRAFANA_PASSWORD=another"}

func TestComposeRefusesWithoutEachSecret(t *testing.T) {
	t.Parallel()
	for i, secret := range composeSecrets {
		name, _, _ := strings.Cut(secret, "=")
		output, err := composeConfig(t, slices.Delete(slices.Clone(composeSecrets), i, i+1)...)
		if err == nil || !strings.Contains(output, "set "+name+" in .env") {
			t.Errorf("without %s: %v\n%s", name, err, output)
		}
	}
}

func TestComposeGivesVitalsSettingsThatItTakes(t *testing.T) {
	t.Parallel()
	output, err := composeConfig(t, composeSecrets...)
	if err != nil {
		t.Fatal(err, output)
	}
	var file struct {
		Services map[string]struct{ Environment map[string]string }
	}
	must(t, yaml.Unmarshal([]byte(output), &file))
	for _, name := range []string{"server", "worker", "scrape-token"} {
		env := file.Services[name].Environment
		equal(t, env["PGPASSWORD"], file.Services["postgres"].Environment["POSTGRES_PASSWORD"])
		env["VITALS_HOME"] = t.TempDir()
		settings, err := config.Load(func(variable string) string { return env[variable] })
		must(t, err)
		for variable := range env {
			if variable != "PGPASSWORD" && !slices.ContainsFunc(settings.Entries(), func(e config.Entry) bool { return e.Variable == variable }) {
				t.Errorf("%s gets %s, which is no setting", name, variable)
			}
		}
	}
}

func TestTheImageIsBuiltFromEveryPackageWithTheModulesGo(t *testing.T) {
	t.Parallel()
	packages, err := exec.Command("go", "list", "-buildvcs=false", "-deps", "-f", "{{if and .Module .Module.Main}}{{.ImportPath}}{{end}}").Output()
	must(t, err)
	for path := range strings.FieldsSeq(string(packages)) {
		_, path, _ = strings.Cut(path, "/vitals/")
		if top, _, _ := strings.Cut(path, "/"); !strings.Contains(deployed(t, ".dockerignore"), "\n!"+top+"\n") {
			t.Errorf(".dockerignore leaves out %s", path)
		}
	}
	equal(t, regexp.MustCompile(`FROM golang:([\d.]+)`).FindStringSubmatch(deployed(t, "deploy/Dockerfile"))[1],
		regexp.MustCompile(`\ngo (\d+\.\d+)`).FindStringSubmatch(deployed(t, "go.mod"))[1])
}

func promtool(t *testing.T, input string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "VITALS_TEST_PROMTOOL"), args...)
	cmd.Stdin = strings.NewReader(input)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("promtool %v: %v\n%s", args, err, output)
	}
}

func TestEachPrometheusRuleFiresWhenItShould(t *testing.T) {
	t.Parallel()
	promtool(t, "", "test", "rules", repositoryRoot+"deploy/prometheus/rules_test.yml")
	for _, rule := range prometheusRules(t) {
		if !strings.Contains(deployed(t, "deploy/prometheus/rules_test.yml"), "alertname: "+rule.Alert+"\n") {
			t.Errorf("no test has %s fire", rule.Alert)
		}
	}
}

type prometheusRule struct{ Alert, Expr string }

func prometheusRules(t *testing.T) []prometheusRule {
	t.Helper()
	var file struct {
		Groups []struct{ Rules []prometheusRule }
	}
	must(t, yaml.Unmarshal([]byte(deployed(t, "deploy/prometheus/rules.yml")), &file))
	return file.Groups[0].Rules
}

// deployedQueries returns the dashboard's, and the rules' without their limits,
// which a healthy server doesn't reach.
func deployedQueries(t *testing.T) (queries []string) {
	t.Helper()
	var dashboard struct {
		Panels []struct {
			Targets []struct {
				Expr string `json:"expr"`
			} `json:"targets"`
		} `json:"panels"`
	}
	must(t, json.Unmarshal([]byte(deployed(t, "deploy/grafana/dashboards/vitals.json")), &dashboard))
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, strings.ReplaceAll(target.Expr, "$__rate_interval", "1m"))
		}
	}
	if len(queries) == 0 {
		t.Fatal("the dashboard has no query")
	}
	limit := regexp.MustCompile(` (==|>) [\d.]+$`)
	for _, rule := range prometheusRules(t) {
		queries = append(queries, limit.ReplaceAllString(rule.Expr, ""))
	}
	return queries
}

// makeScrapeToken runs the command of Compose's service in dir.
func (u *user) makeScrapeToken(t *testing.T, dir string) {
	t.Helper()
	var file struct {
		Services map[string]struct{ Entrypoint, Command []string }
	}
	must(t, yaml.Unmarshal([]byte(deployed(t, "docker-compose.yml")), &file))
	service, bin := file.Services["scrape-token"], t.TempDir()
	must(t, os.Symlink(u.command().Path, filepath.Join(bin, "vitals")))
	must(t, os.MkdirAll(dir, 0o700))
	cmd := exec.CommandContext(t.Context(), service.Entrypoint[0], slices.Concat(service.Entrypoint[1:], service.Command)...)
	cmd.Dir, cmd.Env = dir, u.with("PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH")).env
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// A prometheusServer is the address of a real one.
type prometheusServer string

// startPrometheus takes the deployed files as they are, but for the target and the pace.
func startPrometheus(t *testing.T, program string, s *service) prometheusServer {
	t.Helper()
	dir := t.TempDir()
	for range 2 { // as on every "up"
		s.user.makeScrapeToken(t, filepath.Join(dir, "secrets"))
	}
	script.WriteFile(t, filepath.Join(dir, "rules.yml"), deployed(t, "deploy/prometheus/rules.yml"))
	local := strings.NewReplacer("server:8484", strings.TrimPrefix(s.URL, "http://"), "15s", "1s")
	file := script.WriteFile(t, filepath.Join(dir, "prometheus.yml"), local.Replace(deployed(t, "deploy/prometheus/prometheus.yml")))
	promtool(t, "", "check", "config", file)

	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, free.Close())
	address := free.Addr().String()
	ctx, stop := context.WithCancel(t.Context())
	cmd := exec.CommandContext(ctx, program, "--config.file="+file, "--storage.tsdb.path="+filepath.Join(dir, "data"), "--web.listen-address="+address)
	var log bytes.Buffer
	cmd.Stderr = &log
	must(t, cmd.Start())
	t.Cleanup(func() {
		stop()
		if _ = cmd.Wait(); t.Failed() {
			t.Log(&log)
		}
	})
	return prometheusServer("http://" + address)
}

// query fails unless the answer has a number.
func (p prometheusServer) query(expr string) error {
	response, err := http.Get(string(p) + "/api/v1/query?query=" + url.QueryEscape(expr))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	var answer struct {
		Data struct {
			Result []struct {
				Value [2]any `json:"value"`
			} `json:"result"`
		} `json:"data"`
	}
	if json.Unmarshal(body, &answer) == nil && len(answer.Data.Result) > 0 {
		if value, err := strconv.ParseFloat(fmt.Sprint(answer.Data.Result[0].Value[1]), 64); err == nil && !math.IsNaN(value) {
			return nil
		}
	}
	return fmt.Errorf("%s has no data: %s", expr, body)
}

func (p prometheusServer) await(t *testing.T, expr string) {
	t.Helper()
	pace := time.NewTicker(200 * time.Millisecond) // spares Prometheus
	defer pace.Stop()
	testenv.Await(t, expr, func() bool {
		<-pace.C
		return p.query(expr) == nil
	})
}

func TestARealPrometheusHasDataForEveryPanelAndRule(t *testing.T) {
	t.Parallel()
	program := testenv.Program(t, "VITALS_TEST_PROMETHEUS")
	u := newUser(t).judgedAt(judgemock.New(t, judgemock.Pass()).URL, script.Healthy("well"), script.Troubled("unwell"))
	u.db.Exec(t, `UPDATE sessions SET active_at = $1`, time.Now().UnixMilli())
	s := u.serve()
	promtool(t, s.get("/metrics").is(http.StatusOK).body, "check", "metrics")

	prometheus := startPrometheus(t, program, s)
	prometheus.await(t, `vitals_judge_call_duration_seconds_count`)
	u.run("judge", "well")
	prometheus.await(t, `increase(vitals_judge_call_duration_seconds_count[1m]) > 0 and on () vitals_recent_session_score_count > 0`)
	for _, expr := range deployedQueries(t) {
		if err := prometheus.query(expr); err != nil {
			t.Error(err)
		}
	}
}

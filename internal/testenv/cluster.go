package testenv

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/vitals/vitals/internal/testenv/expect"
)

// A Cluster is a PostgreSQL server that one test has to itself, to crash and start.
type Cluster struct {
	Database

	t             testing.TB
	programs, dir string
	port          int
}

// OwnPostgres starts a server with the programs beside the one that VITALS_TEST_PG_CTL names.
func OwnPostgres(t testing.TB) *Cluster {
	t.Helper()
	c := &Cluster{t: t, programs: filepath.Dir(Program(t, "VITALS_TEST_PG_CTL"))}
	dir, err := os.MkdirTemp("/tmp", "vitals-postgres-") //nolint:usetesting // the test's folder is closed to the server's user
	expect.NoError(t, err)
	c.dir = dir
	t.Cleanup(func() {
		_ = c.command("pg_ctl", "stop", "--pgdata=data", "--mode=immediate").Run() // it may be down
		_ = os.RemoveAll(dir)
	})
	if os.Geteuid() == 0 {
		expect.NoError(t, exec.Command("chown", "postgres", dir).Run())
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	expect.NoError(t, err)
	c.port = listener.Addr().(*net.TCPAddr).Port
	c.Database = Database{Root: SQLite(t).Root, URL: fmt.Sprintf("postgres://vitals@127.0.0.1:%d/postgres?sslmode=disable", c.port)}

	c.run("initdb", "--pgdata=data", "--username=vitals", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
	expect.NoError(t, listener.Close())
	c.Start()
	return c
}

// Start returns once the server has recovered and takes connections. It doesn't
// sync, which only a crash of the whole machine would show.
func (c *Cluster) Start() {
	c.t.Helper()
	c.run("pg_ctl", "start", "--wait", "--timeout=150", "--pgdata=data", "--log=log", fmt.Sprintf("--options=-h 127.0.0.1 -p %d -k '' -c fsync=off", c.port))
}

// Crash ends the server without a checkpoint or a farewell to its clients.
func (c *Cluster) Crash() {
	c.t.Helper()
	c.run("pg_ctl", "stop", "--wait", "--pgdata=data", "--mode=immediate")
}

func (c *Cluster) run(program string, args ...string) {
	c.t.Helper()
	if output, err := c.command(program, args...).CombinedOutput(); err != nil {
		c.t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	line := append([]string{filepath.Join(c.programs, program)}, args...)
	if os.Geteuid() == 0 { // which PostgreSQL refuses
		line = append([]string{"runuser", "-u", "postgres", "--"}, line...)
	}
	command := exec.Command(line[0], line[1:]...)
	command.Dir = c.dir
	return command
}

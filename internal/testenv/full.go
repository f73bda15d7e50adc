package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// Fill makes PostgreSQL answer as on a full disk, until free is called. The
// event is a trigger's, such as "INSERT ON runs".
func (d Database) Fill(t testing.TB, event string) (free func()) {
	t.Helper()
	d.Exec(t, `CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS $$
		BEGIN RAISE 'could not extend file: No space left on device' USING ERRCODE = 'disk_full'; END $$`)
	d.Exec(t, `CREATE TRIGGER full_disk BEFORE `+event+` FOR EACH ROW EXECUTE FUNCTION full_disk()`)
	return func() { d.Exec(t, `DROP FUNCTION full_disk CASCADE`) }
}

// The mount is private to the command, and goes with it. So are the process
// ids: signal 0 to all of them asks whether it has left anything running.
const smallDisk = `set -e
folder=$1 free=$2; shift 2
mkdir -p "$folder"; mv "$folder" "$folder.real"; mkdir "$folder"
mount -t tmpfs -o size=8m tmpfs "$folder"
cp -a "$folder.real/." "$folder"
head -c "$free" /dev/zero >"$folder/.spare"
cat /dev/zero >"$folder/.filler" 2>/dev/null || rm "$folder/.spare"
status=0; "$@" || status=$?
while kill -0 -1 2>/dev/null; do sleep 0.02; done
rm -r "$folder/.filler" "$folder.real"; cp -a "$folder" "$folder.real"
umount -l "$folder"; rmdir "$folder"; mv "$folder.real" "$folder"
exit $status`

// OnSmallDisk returns the words to put before a command, so that it finds
// folder on a real file system with so many KiB free. It needs Linux.
func OnSmallDisk(t testing.TB, folder string, freeKiB int) []string {
	t.Helper()
	private := []string{"unshare", "--map-root-user", "--mount", "--pid", "--kill-child"}
	if exec.Command(private[0], append(private[1:], "true")...).Run() != nil {
		Missing(t, "needs unshare, and leave to make a user namespace")
	}
	return append(private, "sh", "-c", smallDisk, "sh", folder, fmt.Sprint(freeKiB<<10))
}

// BoundByPermissions returns the words to put before a command, so that the
// modes of files hold for it even where the tests run as root.
func BoundByPermissions(t testing.TB) []string {
	t.Helper()
	if os.Geteuid() != 0 {
		return []string{"env"}
	}
	if _, err := exec.LookPath("setpriv"); err != nil {
		Missing(t, "needs setpriv, to give up root's powers")
	}
	return []string{"setpriv", "--bounding-set=-all", "--inh-caps=-all"}
}

//go:build unix

package pgtest

import (
	"os"
	"os/exec"
	"syscall"
)

// publicTempDir can be entered by any user, as TMPDIR need not.
const publicTempDir = "/tmp"

// withoutRoot has a command run as nobody where the test runs as root, which Postgres refuses.
func withoutRoot(command *exec.Cmd) error {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return nil
	}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return os.Chown(command.Dir, nobody, nobody)
}

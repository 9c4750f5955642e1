//go:build unix

package mcp

import (
	"os/exec"
	"syscall"
)

// A group is a server and all that it starts: a launcher such as npx is only the
// parent of the real server. Being a group of its own also shields it from a
// Ctrl-C that is meant for a script.
type group struct {
	id    int
	guard *exec.Cmd
}

// guardScript waits on a pipe that only we hold, and then kills its process group.
// The kernel closes the pipe however we end, by SIGKILL too.
const guardScript = `trap '' TERM HUP; read _; kill -s KILL 0`

func startGroup(cmd *exec.Cmd) (*group, error) {
	g := &group{guard: exec.Command("/bin/sh", "-c", guardScript)}
	g.guard.Env = []string{}
	g.guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := g.guard.StdinPipe(); err != nil {
		return nil, err
	}
	// In an image without a shell, the server has only the end of its input to go by.
	if g.guard.Start() == nil {
		g.id = g.guard.Process.Pid
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.id}
	if err := cmd.Start(); err != nil {
		g.release()
		return nil, err
	}
	if g.id == 0 {
		g.id = cmd.Process.Pid
	}
	return g, nil
}

func (g *group) terminate() { g.signal(syscall.SIGTERM) }

// release kills whatever is left of the group.
func (g *group) release() {
	g.signal(syscall.SIGKILL)
	g.guard.Wait()
}

func (g *group) signal(signal syscall.Signal) {
	if g.id != 0 { // zero would mean our own group
		syscall.Kill(-g.id, signal)
	}
}

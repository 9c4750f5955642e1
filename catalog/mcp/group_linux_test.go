package mcp_test

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func waitUntilGone(t *testing.T, quotedPID string) {
	t.Helper()
	pid := strings.Trim(quotedPID, "\"\n")
	if pid == "" {
		t.Fatal("the server gave no process id")
	}
	eventually(t, "the server's process ends", func() bool {
		stat, err := os.ReadFile("/proc/" + pid + "/stat")
		return err != nil || strings.Contains(string(stat), ") Z ")
	})
}

func TestCloseEndsAStubbornGrandchild(t *testing.T) {
	f := start(t, child("launcher"))
	pid := f.call("pid")
	f.servers.Close()
	waitUntilGone(t, pid)
}

func TestNothingOutlivesAKilledHost(t *testing.T) {
	host := exec.Command(self())
	host.Env = []string{roleVariable + "=host"}
	stdout, _ := host.StdoutPipe()
	if err := host.Start(); err != nil {
		t.Fatal(err)
	}
	pid, _ := bufio.NewReader(stdout).ReadString('\n')
	host.Process.Kill()
	host.Wait()
	waitUntilGone(t, pid)
}

package mcp

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// inherited is all that a child gets of our environment, on Unix and on Windows.
// It is enough to find programs and a home, and holds no secrets.
const inherited = "HOME LANG LC_ALL LOGNAME PATH SHELL TERM TMPDIR TZ USER " +
	"APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE"

// A process is a server that runs as our child.
type process struct {
	cmd    *exec.Cmd
	group  *group
	stdin  io.WriteCloser
	stdout *os.File
	stderr tail
	exited chan struct{}
	// stop ends the process, gently at first, and returns when it has ended.
	stop func()
}

func startProcess(s *Server, stderr io.Writer) (*process, error) {
	p := &process{cmd: exec.Command(findCommand(s), s.Args...), exited: make(chan struct{})}
	p.stop = sync.OnceFunc(p.shutDown)
	p.cmd.Dir, p.cmd.Env = s.Dir, environment(s.Env)
	p.cmd.Stderr = io.MultiWriter(&p.stderr, stderr)
	p.cmd.WaitDelay = time.Second / 10 // its own children may hold stderr open

	// Wait would close a StdoutPipe with the last reply still unread.
	stdout, childEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer childEnd.Close()
	p.stdout, p.cmd.Stdout = stdout, childEnd
	p.stdin, err = p.cmd.StdinPipe()
	if err == nil {
		p.group, err = startGroup(p.cmd)
	}
	if err != nil {
		stdout.Close()
		return nil, err
	}
	go func() {
		p.cmd.Wait()
		p.group.release()
		stdout.SetReadDeadline(time.Now().Add(time.Second)) // a daemon that it left may hold the pipe open
		close(p.exited)
	}()
	return p, nil
}

// findCommand prefers the PATH that the server is configured with to ours.
func findCommand(s *Server) string {
	if filepath.Base(s.Command) == s.Command {
		for _, dir := range filepath.SplitList(s.Env["PATH"]) {
			if path, err := exec.LookPath(filepath.Join(dir, s.Command)); err == nil && filepath.IsAbs(dir) {
				return path
			}
		}
	}
	return s.Command
}

func environment(configured map[string]string) []string {
	env := []string{} // nil would inherit everything
	for name := range strings.FieldsSeq(inherited) {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	for name, value := range configured {
		env = append(env, name+"="+value)
	}
	return env
}

// shutDown takes the steps that the protocol gives: close the input, ask, then force.
func (p *process) shutDown() {
	p.stdin.Close()
	if !p.waitFor(time.Second / 2) {
		p.group.terminate()
		if !p.waitFor(2 * time.Second) {
			p.cmd.Process.Kill()
			<-p.exited
		}
	}
	p.stdout.Close()
}

func (p *process) waitFor(patience time.Duration) (exited bool) {
	select {
	case <-p.exited:
		return true
	case <-time.After(patience):
		return false
	}
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const keep = 1000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p[max(0, len(p)-keep):]...)
	t.text = t.text[max(0, len(t.text)-keep):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}

package mcp

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// inherited is all that a child gets of our environment, on Unix and on Windows.
// It is enough to find programs, a home and the way through a company's proxy.
const inherited = "HOME LANG LC_ALL LOGNAME PATH SHELL TERM TMPDIR TZ USER " +
	"APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE " +
	"HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy NODE_USE_ENV_PROXY " +
	"SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS NODE_USE_SYSTEM_CA REQUESTS_CA_BUNDLE CURL_CA_BUNDLE " +
	"GIT_SSL_CAINFO PIP_CERT UV_NATIVE_TLS DENO_CERT AWS_CA_BUNDLE"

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

func startProcess(s *Server, identityEnv map[string]string, stderr io.Writer) (*process, error) {
	// Package exec would report this as the command's being missing.
	if info, err := os.Stat(s.Dir); s.Dir != "" && (err != nil || !info.IsDir()) {
		return nil, fmt.Errorf(`its "cwd", %s, does not exist or is not a folder`, s.Dir)
	}
	p := &process{cmd: exec.Command(findCommand(s), s.Args...), exited: make(chan struct{})}
	p.stop = sync.OnceFunc(p.shutDown)
	p.cmd.Dir, p.cmd.Env = s.Dir, environment(s.Env, identityEnv)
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

func environment(additions ...map[string]string) []string {
	env := []string{} // nil would inherit everything
	for name := range strings.FieldsSeq(inherited) {
		if value, set := os.LookupEnv(name); set {
			env = append(env, name+"="+value)
		}
	}
	for _, added := range additions {
		for name, value := range added {
			env = append(env, name+"="+value)
		}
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
	const keep = 8 << 10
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

// Package pgtest starts a real PostgreSQL server on loopback for a test.
package pgtest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Server is a database server that lasts as long as its test.
type Server struct {
	// URL is that of its database "postgres".
	URL  string
	t    testing.TB
	dir  string
	port int
}

// Start skips the test unless initdb and pg_ctl are on PATH.
func Start(t testing.TB) *Server {
	t.Helper()
	if _, err := exec.LookPath("initdb"); err != nil {
		t.Skip("PostgreSQL's initdb is not on PATH")
	}
	// The test's own temporary folder cannot be entered by the user that the server may run as.
	dir, err := os.MkdirTemp(publicTempDir, "pgtest")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	s := &Server{t: t, dir: dir, port: freePort(t)}
	s.URL = fmt.Sprintf("postgres://test@127.0.0.1:%d/postgres?sslmode=disable", s.port)
	s.must("initdb", "--pgdata=data", "--username=test", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
	t.Cleanup(func() { _, _ = s.run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate") }) // it may be stopped already
	s.Resume()
	return s
}

func freePort(t testing.TB) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// Crash stops the server without warning or a checkpoint.
func (s *Server) Crash() { s.must("pg_ctl", "stop", "--pgdata=data", "--mode=immediate") }

// Resume starts the server, and returns when it takes connections.
func (s *Server) Resume() {
	s.must("pg_ctl", "start", "--pgdata=data", "--log=log", "--wait",
		fmt.Sprintf("--options=-c port=%d -c listen_addresses=127.0.0.1 -c unix_socket_directories=", s.port))
}

func (s *Server) must(program string, args ...string) {
	if out, err := s.run(program, args...); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		s.t.Fatalf("%s: %v\n%s%s", program, err, out, log)
	}
}

func (s *Server) run(program string, args ...string) ([]byte, error) {
	command := exec.Command(program, args...)
	command.Dir = s.dir
	if err := withoutRoot(command); err != nil {
		return nil, err
	}
	return command.CombinedOutput()
}

//go:build !unix

package pgtest

import "os/exec"

const publicTempDir = ""

func withoutRoot(*exec.Cmd) error { return nil }

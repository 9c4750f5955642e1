//go:build !unix

package pgtest

import "os/exec"

func withoutRoot(*exec.Cmd) error { return nil }

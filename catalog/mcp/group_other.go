//go:build !unix

package mcp

import "os/exec"

// A group is, without Unix process groups, the server alone.
type group struct{ cmd *exec.Cmd }

func startGroup(cmd *exec.Cmd) (*group, error) { return &group{cmd}, cmd.Start() }

func (g *group) terminate() { g.cmd.Process.Kill() }

func (g *group) release() {}

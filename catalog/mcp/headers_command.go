package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"time"
)

// commandHeaders runs the server's HeadersCommand, if it has one. Its errors never quote the output, which is secret.
func (s *session) commandHeaders(ctx context.Context) (headers map[string]string, err error) {
	const patience = 10 * time.Second
	server := &s.client.server
	if server.HeadersCommand == "" || server.URL == "" {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	shell, flag := "/bin/sh", "-c"
	if runtime.GOOS == "windows" {
		shell, flag = "cmd", "/c"
	}
	cmd := exec.CommandContext(ctx, shell, flag, server.HeadersCommand)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = server.Dir, s.client.options.Stderr, time.Second
	cmd.Env = append(cmd.Environ(), "CLAUDE_CODE_MCP_SERVER_NAME="+server.Name, "CLAUDE_CODE_MCP_SERVER_URL="+server.URL)
	output, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("the command for its headers did not end in time")
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return nil, fmt.Errorf("the command for its headers failed: %w", err)
	case json.Unmarshal(output, &headers) != nil:
		return nil, errors.New("the command for its headers did not print a JSON object of strings")
	}
	s.secrets.addRecent(headerSecrets(headers)...)
	return headers, nil
}

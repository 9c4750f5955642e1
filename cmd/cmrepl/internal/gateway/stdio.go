package gateway

import (
	"context"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// ServeStdio serves one client until it closes in, or until ctx is done and its
// scripts have ended.
func ServeStdio(ctx context.Context, config Config, in io.Reader, out io.Writer) error {
	g := newGateway(config, config.MaxRuns)
	transport := &mcp.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}, MaxLineLength: maxMessageBytes}
	session, err := g.server.Connect(context.WithoutCancel(ctx), transport, nil)
	if err != nil {
		return err
	}
	defer session.Close()
	ended := make(chan error, 1)
	go func() { ended <- session.Wait() }()
	if err := g.attend(ctx, ended); err != nil {
		return fmt.Errorf("the connection to the client failed: %w", err)
	}
	return nil
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

package card

import (
	"fmt"
	"io"
	"time"

	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
)

const (
	logDelay     = 20 * time.Millisecond
	logBatchSize = 64 << 10
	// maxScreenLogs is more than a terminal's history holds. A file or a pipe gets everything.
	maxScreenLogs = 4 << 20
)

// logs gathers a script's lines, since a write for each would cost more than the script does.
type logs struct {
	to      io.Writer
	waiting []byte
	size    int
	// flush is set while lines wait.
	flush *time.Timer
}

// Log shows a line above the card: very soon, and in any case before a question or [Card.Finish].
func (c *Card) Log(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.screen != nil && c.logs.size > maxScreenLogs {
		return
	}
	c.logs.waiting = append(append(c.logs.waiting, line...), '\n')
	c.logs.size += len(line) + 1
	if c.screen != nil && c.logs.size > maxScreenLogs {
		c.logs.waiting = fmt.Appendf(c.logs.waiting, "[Logs after the first %s are not shown. Send standard error to a file to get them all.]\n", cli.FormatSize(c.logs.size))
	}
	if len(c.logs.waiting) >= logBatchSize {
		c.flushLogs()
	} else if c.logs.flush == nil {
		c.logs.flush = time.AfterFunc(logDelay, func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.flushLogs()
		})
	}
}

func (c *Card) flushLogs() {
	if c.logs.flush != nil {
		c.logs.flush.Stop()
		c.logs.flush = nil
	}
	if len(c.logs.waiting) > 0 {
		c.replace(nil)
		c.logs.to.Write(c.logs.waiting)
		c.logs.waiting = c.logs.waiting[:0]
	}
}

// Package card shows a script's tool calls on a terminal as they happen, and puts to the
// person there the ones that need approval. It is not API.
package card

import (
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

const (
	redrawInterval = 100 * time.Millisecond
	maxRows        = 16
)

// Card is the list of calls at the foot of standard error, for one run after another.
// Where that is not a terminal, it shows nothing and asks nothing.
type Card struct {
	// OfferLater lets the person put a question off, which pauses a run that has a journal.
	OfferLater bool

	screen, keyboard *os.File
	palette          terminal.Palette

	// mu is held for any use of the terminal, a whole question included.
	mu    sync.Mutex
	calls list
	logs  logs
	// redraw is set from a run's first call until Finish.
	redraw    *time.Timer
	drawnRows int
	// always holds the paths of the tools that need no more asking.
	always map[string]bool
}

// New returns a card for a command's streams.
func New(streams cli.Streams) *Card {
	return &Card{screen: terminal.File(streams.Err), keyboard: terminal.File(streams.In), palette: terminal.PaletteOf(streams.Err), always: map[string]bool{},
		logs: logs{to: streams.Err}}
}

// Options has a run or a session report to the card.
func (c *Card) Options() (options []codemode.Option) {
	if c.screen == nil {
		return nil
	}
	if c.keyboard != nil {
		options = append(options, codemode.WithApprover(c.ask))
	}
	return append(options, codemode.WithObserver(codemode.Observer{CallStarted: c.note, CallEnded: c.noteEnd, Progress: c.noteProgress}))
}

// Above returns a writer whose lines appear above the card.
func (c *Card) Above(w io.Writer) io.Writer { return above{c, w} }

type above struct {
	card *Card
	io.Writer
}

func (a above) Write(lines []byte) (int, error) {
	a.card.mu.Lock()
	defer a.card.mu.Unlock()
	a.card.flushLogs()
	a.card.replace(nil)
	return a.Writer.Write(lines)
}

func (c *Card) noteEnd(call codemode.Call) {
	if call.Status == boundary.StatusPending {
		call.Status = statusPaused
	}
	c.note(call)
}

func (c *Card) note(call codemode.Call) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.redraw == nil {
		c.calls, c.redraw = list{began: time.Now()}, time.AfterFunc(redrawInterval, c.tick)
	}
	c.calls.note(call)
}

func (c *Card) noteProgress(call codemode.Call, report boundary.Progress) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls.entry(call).progress = describeProgress(report)
}

func (c *Card) tick() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.redraw != nil && !terminal.Dumb() {
		c.replace(c.frame())
		c.redraw.Reset(redrawInterval)
	}
}

// frame is never taller than the screen, since a row that scrolled off could not be erased.
func (c *Card) frame() []string {
	width, height := terminal.Size(c.screen)
	const otherRows = 3 // for the calls left out, the summary and the cursor
	return c.calls.render(width-1, max(min(maxRows, height-otherRows), 0), c.palette)
}

// replace draws rows in place of those on the screen.
func (c *Card) replace(rows []string) {
	var text strings.Builder
	if c.drawnRows > 0 {
		text.WriteString(terminal.Erase(c.drawnRows))
	}
	for _, row := range rows {
		text.WriteString(row + "\n")
	}
	c.drawnRows = len(rows)
	if text.Len() > 0 {
		c.screen.WriteString(text.String())
	}
}

// Finish leaves the card of a run that has ended on the screen, if it made any call.
func (c *Card) Finish() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flushLogs()
	if c.redraw != nil {
		c.redraw.Stop()
		c.calls.took = time.Since(c.calls.began)
		c.replace(c.frame())
		c.redraw, c.drawnRows = nil, 0
	}
}

// Whole returns the last card with no call left out, or nothing if there was none.
func (c *Card) Whole() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.calls.entries) == 0 {
		return nil
	}
	width, _ := terminal.Size(c.screen)
	return c.calls.render(width-1, len(c.calls.entries), false)
}

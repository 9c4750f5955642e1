package card

import (
	"bufio"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

// ask is the approver of the person at the terminal.
func (c *Card) ask(ctx context.Context, call codemode.Call) codemode.Decision {
	c.mu.Lock()
	defer c.mu.Unlock()
	path := call.Tool.Path()
	if c.always[path] {
		return codemode.Allow()
	}
	asked := time.Now()
	defer func() { c.calls.began = c.calls.began.Add(time.Since(asked)) }()

	c.flushLogs()
	c.replace(nil)
	// What was typed before the question cannot be an answer to it.
	terminal.DiscardTypeahead(c.keyboard)
	name := terminal.EscapeLine(path)
	fmt.Fprintf(c.screen, "%s\n  %s\n", c.palette.Paint(terminal.Yellow, fmt.Sprintf("Call %d, to %s, needs approval. Its input:", call.Index+1, name)),
		strings.ReplaceAll(host.ShowInput(call), "\n", "\n  "))
	choices := "[y]es, [n]o, [a]lways for this tool"
	if c.OfferLater {
		choices += ", [l]ater"
	}
	for answers := bufio.NewReader(terminal.Reader(ctx, c.keyboard)); ; {
		fmt.Fprintf(c.screen, "%s %s: ", c.palette.Paint(terminal.Bold, "Allow "+name+"?"), choices)
		answer, err := answers.ReadString('\n')
		if err != nil {
			fmt.Fprintln(c.screen)
			if c.OfferLater {
				return codemode.Later()
			}
			return codemode.Deny("the user did not answer")
		}
		switch strings.ToLower(strings.TrimSpace(answer)) {
		case "a", "always":
			c.always[path] = true
			return codemode.Allow()
		case "y", "yes":
			return codemode.Allow()
		case "n", "no":
			return codemode.Deny("the user did not approve it")
		case "l", "later":
			if c.OfferLater {
				return codemode.Later()
			}
		}
	}
}

// ForgetApprovals has the card ask again about the tools that were approved for always.
func (c *Card) ForgetApprovals() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.always)
}

package host

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
)

// A globCheck finds the globs that name no tool, as a typo in --deny would leave a tool in reach.
type globCheck struct {
	mu sync.Mutex
	// tools are all that are mounted, the denied ones too.
	tools *catalog.Catalog
	// open are the globs that have matched nothing so far, but may name a server that is not up.
	open []flagGlob
	// wrongDenials are those of --deny that turned out to match nothing after the start.
	wrongDenials []flagGlob
	// late gets a warning for each that turns out wrong after the start.
	late io.Writer
}

type flagGlob struct{ flag, glob string }

func (g flagGlob) mistake() error {
	return cli.Usagef("%s %q matches no tool (paths look like files.read, and `cmrepl tools` lists them)", g.flag, g.glob)
}

// denies covers the list of one of the gateway's clients too.
func (g flagGlob) denies() bool { return strings.HasSuffix(g.flag, "deny") }

// reach is a glob for all the tools that this one may have been meant for: those of its namespace.
func (g flagGlob) reach() string {
	start, _, _ := strings.Cut(g.glob, "*")
	if namespace, _, hasDot := strings.Cut(start, "."); hasDot {
		return namespace + ".*"
	}
	return start + "*"
}

func (g flagGlob) matches(view catalog.View) bool {
	return len(view.Narrow(catalog.Matching(g.glob)).Root().Names()) > 0
}

// needsList reports whether only a server's list can tell that the glob is right.
func (g flagGlob) needsList() bool { return g.glob != "*" && !strings.HasSuffix(g.glob, ".*") }

func (f *Flags) globs() (globs []flagGlob) {
	add := func(flag string, list []string) {
		for _, glob := range list {
			globs = append(globs, flagGlob{flag, glob})
		}
	}
	add("--allow", f.allow)
	add("--deny", f.deny)
	add("--read-only", f.readOnly)
	add("--pin", f.pin)
	add("--direct", f.Direct)
	for _, place := range slices.Sorted(maps.Keys(f.OtherGlobs)) {
		add(place, f.OtherGlobs[place])
	}
	return globs
}

// checkGlobs waits, for no longer than its patience, for the servers that a glob needs.
func (h *Host) checkGlobs(ctx context.Context, tools catalog.Member, patience time.Duration, stderr io.Writer) (err error) {
	const interval = 20 * time.Millisecond
	c := &h.globs
	c.open = h.flags.globs()
	if len(c.open) == 0 {
		return nil
	}
	c.tools, err = catalog.New(tools)
	if err != nil {
		return err
	}
	ctx, giveUp := context.WithTimeout(ctx, patience)
	defer giveUp()
	go func() {
		h.AwaitServers(ctx)
		giveUp()
	}()
	for {
		last := ctx.Err() != nil
		if wrong := c.settle(); len(wrong) > 0 {
			return wrong[0].mistake()
		}
		if last || !slices.ContainsFunc(c.open, flagGlob.needsList) {
			break
		}
		time.Sleep(interval)
	}
	c.mu.Lock()
	c.late = stderr
	for _, g := range c.open {
		if g.denies() && g.needsList() && strings.HasPrefix(g.glob, "*") {
			fmt.Fprintf(stderr, "cmrepl: warning: %s %q matches no tool so far; it may match one of a server that is not up\n", g.flag, g.glob)
		}
	}
	c.mu.Unlock()
	c.recheck()
	return nil
}

// settle closes the globs that match now, and returns those that never can.
func (c *globCheck) settle() (wrong []flagGlob) {
	view := c.tools.Snapshot()
	c.open = slices.DeleteFunc(c.open, func(g flagGlob) bool {
		if g.matches(view) {
			return true
		}
		if view.MayMatchLater(g.glob) {
			return false
		}
		wrong = append(wrong, g)
		return true
	})
	return wrong
}

func (c *globCheck) recheck() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.settleLate()
}

func (c *globCheck) settleLate() {
	if c.late != nil && len(c.open) > 0 {
		for _, g := range c.settle() {
			fmt.Fprintln(c.late, "cmrepl: warning:", g.mistake())
			if g.denies() {
				fmt.Fprintf(c.late, "cmrepl: calls to %s are denied until that is mended\n", g.reach())
				c.wrongDenials = append(c.wrongDenials, g)
			}
		}
	}
}

// mistypedDenial finds a --deny that may have been meant for a tool, and matches nothing. Had its
// server been quicker, that would have been a usage error.
func (c *globCheck) mistypedDenial(tool boundary.Tool) (glob string, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if slices.ContainsFunc(c.open, func(g flagGlob) bool { return g.denies() && tool.Matches(g.reach()) }) {
		c.settleLate() // a script can see a server's tools before we are told of them
	}
	for _, g := range c.wrongDenials {
		if tool.Matches(g.reach()) && !g.matches(c.tools.Snapshot()) {
			return g.glob, true
		}
	}
	return "", false
}

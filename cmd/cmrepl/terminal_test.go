//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/hinshun/vt10x"
	"golang.org/x/term"
)

// console is cmrepl on a pseudo-terminal of 80 columns, and an emulator that shows it.
type console struct {
	*exec.Cmd
	t        *testing.T
	pty      *os.File
	emulator vt10x.Terminal

	mu  sync.Mutex
	raw strings.Builder
}

// onConsole starts a command with no history, unless env says otherwise.
func onConsole(t *testing.T, rows int, cmd *exec.Cmd, env ...string) *console {
	c := &console{Cmd: cmd, t: t, emulator: vt10x.New(vt10x.WithSize(80, rows))}
	c.Env = append(append(c.Env, "TERM=xterm", "NO_COLOR=", "CMREPL_HISTORY="), env...)
	var err error
	c.pty, err = pty.StartWithSize(c.Cmd, &pty.Winsize{Cols: 80, Rows: uint16(rows)})
	if err != nil {
		t.Skip("needs a pseudo-terminal:", err)
	}
	t.Cleanup(func() { c.Wait(); c.pty.Close() })
	go func() {
		for output := bufio.NewReader(io.TeeReader(c.pty, c)); c.emulator.Parse(output) == nil; {
		}
	}()
	return c
}

func startREPL(t *testing.T, flags ...string) *console {
	c := onConsole(t, 24, program(t, flags...))
	c.await(`leave\.\n>$`)
	return c
}

func (c *console) Write(output []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.raw.Write(output)
}

func (c *console) wrote(text string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.Contains(c.raw.String(), text)
}

func (c *console) screen() string {
	return strings.TrimSpace(regexp.MustCompile(` +\n`).ReplaceAllString(c.emulator.String(), "\n"))
}

// await waits for the screen to match a pattern.
func (c *console) await(pattern string) {
	c.t.Helper()
	if want := regexp.MustCompile(pattern); !eventually(func() bool { return want.MatchString(c.screen()) }) {
		c.t.Fatalf("the screen does not match %s:\n%s", pattern, c.screen())
	}
}

// press types keys, and waits for the screen to end in the given text.
func (c *console) press(keys, ending string) {
	c.t.Helper()
	c.pty.WriteString(keys)
	c.await(regexp.QuoteMeta(ending) + "$")
}

const (
	up, down, left = "\x1b[A", "\x1b[B", "\x1b[D"
	ctrlC, ctrlD   = "\x03", "\x04"
	question       = "[y]es, [n]o, [a]lways for this tool:"
)

func pasted(text string) string { return "\x1b[200~" + text + "\x1b[201~" }

func TestEditing(t *testing.T) {
	c := startREPL(t, startShop(t).flags()...)
	c.press("function twice(n) {\r", "> function twice(n) {\n|")
	c.press("return n + 2\r", "|   return n + 2\n|")
	c.press("}", "|   return n + 2\n| }")
	c.press(up+"\x05"+left+left+"\x7f*"+down+"\r", "|   return n * 2\n| }\nundefined\n>")
	c.press("twi\t(21)\r", "> twice(21)\n42\n>")
	c.press("tools.sh\t.e\t", "> tools.shop.e\necho    expand")
	c.press("c\t", "> tools.shop.echo")
	c.press(ctrlC, "> tools.shop.echo\n>")
	c.press(".desc\t shop.ref\t\r", "Promise<unknown>\n>")
	c.press("const o = {get trap() { console.log('ran') }}\r", "undefined\n>")
	c.press("o.trap.\t\t!", "undefined\n> o.trap.!")
	c.press("\x15tw"+up, "> twice(21)")
	c.press("\x15\x12n * ", "| }\nsearch: n *")
	c.press(ctrlC+"'"+strings.Repeat("é", 76)+"'", "> '"+strings.Repeat("é", 76)+"'")
	c.press(".length\r", "é'\n.length\n76\n>")

	// The paste is taller than the screen, and its line breaks and tabs act on nothing.
	c.press(pasted("let sum = 0\r"+strings.Repeat("\tsum += 1\r", 40)+"sum"), "|   sum += 1\n| sum")
	c.press(strings.Repeat(up, 41), "|   sum += 1")
	c.await(`^> let sum = 0\n`)
	c.press("\x05 + 2\r", "| sum\n42\n>")
	c.press(pasted("'\x1b[2J'"), "42\n> '\\u001b[2J'")
	c.press("\r", "'\\x1B[2J'\n>")
	if !c.wrote("\x1b[33m42\x1b[0m") {
		t.Error("the value had no colour")
	}
	c.press(ctrlC, "press Ctrl-D or type .exit\n>")
	c.pty.WriteString(ctrlD)
	if c.Wait() != nil {
		t.Errorf("Ctrl-D: %v", c.ProcessState)
	}
}

func TestCtrlCStopsTheScriptOnly(t *testing.T) {
	shop := startShop(t)
	c := startREPL(t, shop.flags("--max-steps", "1e15", "--allow", "shop.slow_order")...)
	c.press("let kept = 'kept'; console.log('looping'); for (;;);\r", "\nlooping")
	c.press(ctrlC, "^\n>")
	c.await("\nCancelled")
	c.pty.WriteString("await shop.hold({n: 1})\r")
	c.await(`• running +1 shop.hold \{"n":1\} +\S+\n1 call in \S+ 1 running$`)
	c.press(ctrlC, "^\n>")
	c.await(`\}\)\n– cancelled 1 shop.hold \{"n":1\} +\S+\n1 call in \S+ 1 cancelled\nCancelled`)
	c.press("kept\r", "'kept'\n>")

	c.press("await shop.slow_order()\r", "1 running")
	c.pty.WriteString(ctrlC)
	c.await("Waiting for a write to finish")
	c.pty.WriteString(ctrlC)
	time.AfterFunc(500*time.Millisecond, func() { close(shop.release) }) // or disconnecting would wait for its timeout
	if c.Wait() != nil {
		t.Errorf("leaving during a write: %v", c.ProcessState)
	}
}

func TestCardAtFiveHundredCalls(t *testing.T) {
	c := startREPL(t, startShop(t).flags()...)
	c.press("const call = (i) => i == 7 ? shop.refuse() : shop.echo({i, pad: '\\x9b'.repeat(99)})\r", "undefined\n>")
	c.press("(await Promise.allSettled([...Array(500).keys()].map(call))).length\r", "1 failed\n500\n>")
	c.await(`\.length\n… 484 not shown: shop.echo ×484\n✗ failed +8 shop.refuse \{\} → sold \\u001b\[2Jout +\S+\n` +
		`(✓ done +\d+ shop.echo \{"i":\d+,"pad":"\\u009b.*… +\S+\n){15}500 calls in \S+ 499 done, 1 failed\n`)
	c.press(".calls\r", "1 failed\n>")
	if !c.wrote(`250 shop.echo {"i":249`) {
		t.Error(".calls left a call out")
	}
}

func TestApprovalsComeOneAtATime(t *testing.T) {
	shop := startShop(t)
	c := startREPL(t, shop.flags()...)
	c.pty.WriteString("await shop.hold(); " + placeOrders + "\r")
	receive(t, shop.holding, "the call")
	c.pty.WriteString("a\r") // typed before any question, so it answers none
	c.await("(?m)^a$")
	shop.release <- struct{}{}
	c.press("", "{\"n\":1}\nAllow shop.order? "+question)
	c.press("y\r", "{\"n\":2}\nAllow shop.order? "+question)
	c.press("\r", question+"\nAllow shop.order? "+question)
	c.press("n\r", "{\"n\":3}\nAllow shop.order? "+question)
	c.press("a\r", "5 done, 1 denied\n'ordered,ToolDenied,ordered,ordered,ordered'\n>")
	c.press("await shop.order()\r", "'ordered'\n>")
	c.press(".reset\rawait shop.order()\r", question)
	c.press(ctrlC, "^\n>")
	if orders := shop.ordered(); len(orders) != 5 {
		t.Errorf("ordered %v", orders)
	}
}

func TestRunOnATerminal(t *testing.T) {
	long := strings.Repeat("x", 300)
	code := `console.log("\x1b[2J"); await shop.order({note: "` + long + `\u202e"})`
	c := onConsole(t, 24, program(t, append(args("run", "-e", code), startShop(t).flags()...)...), "NO_COLOR=1")
	c.press("", question)
	c.pty.WriteString("y\r")
	c.await(`^\\u001b\[2J\n(?s:.*)y\n✓ done +1 shop.order .*\n1 call in \S+ 1 done\nordered\n`)
	if err := c.Wait(); err != nil || !c.wrote(long+`\u202e`) || c.wrote("\x1b[0m") {
		t.Errorf("want the whole input, no colour and success; got %v and\n%s", err, c.screen())
	}
}

func TestHistoryLasts(t *testing.T) {
	path := filepath.Join(t.TempDir(), "history")
	c := onConsole(t, 24, program(t), "CMREPL_HISTORY="+path)
	c.await(">$")
	c.press("[1,\r2]\r 'secret'\r", "'secret'\n>")
	editing, _ := term.GetState(int(c.pty.Fd()))
	c.Process.Signal(syscall.SIGTERM)
	c.Wait()
	if after, err := term.GetState(int(c.pty.Fd())); err == nil && *after == *editing {
		t.Error("SIGTERM left the terminal in raw mode")
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the history's mode: %v, %v", info, err)
	}
	c = onConsole(t, 24, program(t), "CMREPL_HISTORY="+path)
	c.await(">$")
	c.press(up, "> [1,\n| 2]")
}

func TestDumbTerminal(t *testing.T) {
	c := onConsole(t, 24, program(t, startShop(t).flags()...), "TERM=dumb")
	c.await(">$")
	c.press("await shop.order(\r", "|")
	c.press(")\r", question)
	c.press("y\r", "1 done\n'ordered'\n>")
	if c.wrote("\x1b") {
		t.Error("it was sent an escape sequence")
	}
}

func TestTheTranscriptInTheDocsIsTrue(t *testing.T) {
	docs, err := os.ReadFile("../../docs/repl.md")
	if err != nil {
		t.Fatal(err)
	}
	block := regexp.MustCompile("(?s)```console\n\\$ cmrepl (.*?)\n(.*?)```").FindStringSubmatch(string(docs))
	cmd := program(t, strings.Fields(block[1])...)
	cmd.Dir = "../.."
	c := onConsole(t, 100, cmd)
	c.await(">$")
	for i, typed := range regexp.MustCompile(`(?m)^[>|] (.*)`).FindAllStringSubmatch(block[2], -1) {
		c.pty.WriteString("\x15" + typed[1] + "\r") // Ctrl-U takes away the automatic indentation
		c.await(fmt.Sprintf(`(?s)(\n[>|].*){%d}\n[>|]$`, i+1))
	}
	durations := regexp.MustCompile(` +[\d.]+m?s\b`)
	want := durations.ReplaceAllString(block[2], " TIME") + ">"
	if !eventually(func() bool { return durations.ReplaceAllString(c.screen(), " TIME") == want }) {
		t.Errorf("the session went otherwise:\n%s", c.screen())
	}
}

// Package repl reads inputs, runs them in one session and prints their values. It is not API.
package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/cmd/cmrepl/internal/card"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/editor"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
)

// patience is how long a cancelled input has to end before Ctrl-C would leave the REPL.
const patience = time.Second

// ErrFailed says that one of the piped inputs failed, which has been reported.
var ErrFailed = errors.New("an input failed")

var errLeave = errors.New("leave")

type repl struct {
	host *host.Host
	// limitsSet are those that .limits has set, which outlast .reset.
	limitsSet codemode.Limits
	card      *card.Card
	// out and errs write above the card, and escape nothing.
	out, errs             io.Writer
	outColors, errsColors terminal.Palette
	width                 int
	// interrupts is nil unless a person is typing.
	interrupts chan os.Signal
	failed     bool
	conversation
}

// conversation is what .reset forgets.
type conversation struct {
	session *codemode.Session
	// succeeded holds the inputs that .save writes.
	succeeded   []string
	lastCode    string
	last, total usage
}

// usage is what some inputs spent.
type usage struct {
	boundary.Usage
	time time.Duration
}

// Run serves a session until its input ends or ctx is done.
func Run(ctx context.Context, h *host.Host, calls *card.Card, streams cli.Streams) error {
	r := &repl{
		host: h, card: calls,
		out: calls.Above(terminal.Unguarded(streams.Out)), outColors: terminal.PaletteOf(streams.Out),
		errs: calls.Above(terminal.Unguarded(streams.Err)), errsColors: terminal.PaletteOf(streams.Err),
	}
	r.width, _ = terminal.Size(terminal.File(streams.Out))
	r.startSession()
	inputs, closeInputs := r.openInputs(ctx, streams)
	defer closeInputs()
	if terminal.File(streams.In) != nil {
		r.interrupts = make(chan os.Signal, 1)
		signal.Notify(r.interrupts, os.Interrupt)
		defer signal.Stop(r.interrupts)
	}
	err := r.serve(ctx, inputs)
	if err == nil && r.failed && r.interrupts == nil {
		return ErrFailed
	}
	return err
}

func (r *repl) serve(ctx context.Context, inputs inputs) error {
	for ctx.Err() == nil {
		select {
		case <-r.interrupts: // meant for an input that has ended
		default:
		}
		switch input, err := inputs.Read(); {
		case errors.Is(err, editor.ErrAbandoned):
			r.note("To leave, press Ctrl-D or type .exit")
		case errors.Is(err, io.EOF) || ctx.Err() != nil:
			return nil
		case err != nil:
			return fmt.Errorf("reading the input: %w", err)
		case errors.Is(r.handle(ctx, input), errLeave):
			return nil
		}
	}
	return nil
}

func (r *repl) startSession() {
	options := append(r.host.Options(r.card.Options()...), codemode.WithLimits(r.limitsSet),
		codemode.WithPrettyValue(r.width, bool(r.outColors)), codemode.WithObserver(codemode.Observer{Log: r.print}))
	r.conversation = conversation{session: r.host.NewSession(options...)}
}

// handle obeys a command or runs code, and reports what goes wrong.
func (r *repl) handle(ctx context.Context, input string) (err error) {
	if name, argument, ok := splitCommand(input); ok {
		err = r.obey(ctx, name, argument)
	} else {
		err = r.evaluate(ctx, input)
	}
	if failed, ok := errors.AsType[failure](err); ok {
		r.explain(failed.result)
	} else if diagnostic, ok := errors.AsType[*codemode.Diagnostic](err); ok {
		r.complain(diagnostic.Text())
	} else if err != nil && !errors.Is(err, errLeave) {
		r.complain(err.Error())
	}
	r.failed = r.failed || err != nil && !errors.Is(err, errLeave)
	return err
}

// failure is the error of code that has failed.
type failure struct{ result *codemode.Result }

func (f failure) Error() string { return f.result.Error.Error() }

// explain gives the diagnostic, and accounts for the calls unless none of them came to anything.
func (r *repl) explain(result *codemode.Result) {
	r.complain(result.Error.Text())
	matters := func(call codemode.CallRecord) bool {
		return call.Status == codemode.StatusOK || call.Status == codemode.StatusUnknown
	}
	if result.OmittedCalls > 0 || slices.ContainsFunc(result.ToolCalls, matters) {
		r.note(result.Display.Summary)
	}
}

// evaluate runs code and prints its value, or returns its [failure].
func (r *repl) evaluate(ctx context.Context, code string) error {
	if strings.TrimSpace(code) == "" {
		return nil
	}
	began := time.Now()
	result := r.runInterruptibly(ctx, code)
	if result == nil {
		return errLeave
	}
	r.lastCode, r.last = code, usage{result.Usage, time.Since(began)}
	r.total.add(r.last)
	r.card.Finish()
	for _, warning := range result.Warnings {
		r.note("Warning: " + warning)
	}
	for _, image := range result.Images {
		r.note(fmt.Sprintf("Image: %s, %s", image.MIMEType, cli.FormatSize(len(image.Bytes))))
	}
	if !result.OK() {
		return failure{result}
	}
	if unknownWrites := result.Display.Summary; unknownWrites != "" {
		r.note(unknownWrites)
	}
	r.succeeded = append(r.succeeded, code)
	r.printValue(result.ValueText())
	return nil
}

// printValue prints a value that is already escaped and coloured. It spares a person
// what is past the output limit.
func (r *repl) printValue(value string) {
	limit := r.session.Limits().Output
	if r.interrupts == nil || len(value) <= limit {
		fmt.Fprintln(r.out, value)
		return
	}
	shown := strings.ToValidUTF8(value[:limit], "")
	if i := strings.LastIndexByte(shown, '\x1b'); i >= 0 { // the last colour may be cut short, or never ended
		_, rest, _ := strings.Cut(shown[i:], "m")
		shown = shown[:i] + string(terminal.Plain) + rest
	}
	fmt.Fprintln(r.out, shown)
	r.note("… the value goes on. It is in _, and .limits --max-output shows more.")
}

// runInterruptibly returns nil if the person would rather leave than wait for a write to end.
func (r *repl) runInterruptibly(ctx context.Context, code string) *codemode.Result {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan *codemode.Result, 1)
	go func() { done <- r.session.Run(ctx, code) }()
	var overdue <-chan time.Time
	for warned := false; ; {
		select {
		case result := <-done:
			return result
		case <-overdue:
			r.note("Waiting for a write to finish. Press Ctrl-C again to leave without knowing its outcome.")
			warned = true
		case <-r.interrupts:
			if warned {
				return nil
			}
			cancel()
			if overdue == nil {
				overdue = time.After(patience)
			}
			fmt.Fprint(r.errs, "\r") // over the ^C that the terminal has echoed
		}
	}
}

func (u *usage) add(more usage) {
	u.Steps += more.Steps
	u.PeakMemory = max(u.PeakMemory, more.PeakMemory)
	u.ToolCalls += more.ToolCalls
	u.ToolOutputBytes += more.ToolOutputBytes
	u.Cost += more.Cost
	u.time += more.time
}

func (r *repl) print(text string) { fmt.Fprintln(r.out, terminal.Escape(text)) }

func (r *repl) note(text string) {
	fmt.Fprintln(r.errs, r.errsColors.Paint(terminal.Grey, terminal.Escape(text)))
}

// complain colours the first line of a message.
func (r *repl) complain(message string) {
	message = terminal.Escape(message)
	first, _, _ := strings.Cut(message, "\n")
	fmt.Fprintln(r.errs, r.errsColors.Paint(terminal.Red, first)+message[len(first):])
}

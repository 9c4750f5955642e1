package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
	"github.com/codemode/codemode/cmd/cmrepl/internal/terminal"
	"github.com/codemode/codemode/internal/base/spell"
	"github.com/codemode/codemode/internal/engine/check"
	"github.com/codemode/codemode/parser"
)

// command is an input that starts with a dot.
type command struct {
	// argument is in brackets if it may be left out.
	name, argument, summary string
	obey                    func(r *repl, ctx context.Context, argument string) error
}

func commands() []command {
	return []command{
		{"help", "", "show this", (*repl).help},
		{"tools", "[QUERY]", "list the tools, or search them", (*repl).tools},
		{"describe", "PATH", "show a tool or a namespace in full", (*repl).describe},
		{"calls", "", "show the last call card with no call left out", (*repl).calls},
		{"limits", "[FLAGS]", "show the limits, or change them: .limits --timeout 10s", (*repl).limits},
		{"usage", "", "show what the last input and the session have spent", (*repl).usage},
		{"ast", "[CODE]", "show the syntax tree of CODE, or of the last input", (*repl).ast},
		{"load", "FILE", "run a file in this session", (*repl).load},
		{"save", "FILE", "write the inputs that succeeded to a file", (*repl).save},
		{"reset", "", "forget every name, stored value and approval", (*repl).reset},
		{"exit", "", "leave", func(*repl, context.Context, string) error { return errLeave }},
	}
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

// splitCommand recognizes a dot and a letter, which no JavaScript starts with.
func splitCommand(input string) (name, argument string, ok bool) {
	rest, dotted := strings.CutPrefix(strings.TrimSpace(strings.TrimPrefix(input, "\uFEFF")), ".")
	argument = strings.TrimLeftFunc(rest, unicode.IsLetter)
	if !dotted || argument == rest {
		return "", "", false
	}
	return rest[:len(rest)-len(argument)], strings.TrimSpace(argument), true
}

func (r *repl) obey(ctx context.Context, name, argument string) error {
	i := slices.Index(commandNames(), name)
	if i < 0 {
		if strings.HasPrefix(argument, "(") {
			return fmt.Errorf("a line that starts with .%s is a new input; to go on from the last value, write _.%[1]s", name)
		}
		if near := spell.Closest(name, commandNames()); len(near) > 0 {
			return fmt.Errorf("there is no command .%s. %s", name, spell.DidYouMean("."+near[0]))
		}
		return fmt.Errorf("there is no command .%s; .help lists them", name)
	}
	c := commands()[i]
	if !strings.HasPrefix(c.argument, "[") && (argument == "") != (c.argument == "") {
		return fmt.Errorf("usage: .%s", strings.TrimSpace(c.name+" "+c.argument))
	}
	return c.obey(r, ctx, argument)
}

// table prints rows of cells that end in tabs.
func (r *repl) table(rows ...string) {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(columns, strings.Join(rows, "\n"))
	columns.Flush()
	r.print(text.String())
}

const keysHelp = `
Names persist and can be declared again, await works, and _ is the last value.
Enter runs the input if it is whole; Alt-Enter always starts a new line.
Tab completes. Up and Down, or Ctrl-R, find an earlier input.
Ctrl-C stops a script or drops the input. Ctrl-D leaves.`

func (r *repl) help(context.Context, string) error {
	var rows []string
	for _, c := range commands() {
		rows = append(rows, fmt.Sprintf(".%s %s\t%s", c.name, c.argument, c.summary))
	}
	r.table(rows...)
	r.print(keysHelp)
	return nil
}

func (r *repl) tools(_ context.Context, query string) error {
	const found, listed = 10, 100
	search := catalog.Query{Query: query, Limit: found}
	if query == "" {
		search.Limit = listed
	}
	page, err := r.session.Tools().Search(nil, search)
	switch {
	case err != nil:
		return err
	case len(page.Items) == 0 && query == "":
		r.print("There are no tools. Start cmrepl with --root, --mcp-config or --openapi.")
	case len(page.Items) == 0:
		r.print("No tool matches.")
	}
	widest := 0
	for _, item := range page.Items {
		widest = max(widest, terminal.Width(item.Path))
	}
	for _, item := range page.Items {
		path := fmt.Sprintf("%-*s", min(widest, r.width/2), terminal.EscapeLine(item.Path))
		summary := terminal.Clip("  "+terminal.EscapeLine(item.Description), r.width-1-terminal.Width(path))
		fmt.Fprintln(r.out, r.outColors.Paint(terminal.Cyan, path)+summary)
	}
	if page.Remaining > 0 {
		r.print(fmt.Sprintf("and %d more; narrow the search with .tools QUERY", page.Remaining))
	}
	return nil
}

func (r *repl) describe(_ context.Context, path string) error {
	item, err := r.session.Tools().Describe(nil, path)
	if err == nil {
		r.print(strings.TrimSpace(cmp.Or(item.Signature, item.Description)))
	}
	return err
}

func (r *repl) calls(context.Context, string) error {
	rows := r.card.Whole()
	if rows == nil {
		return errors.New("no call card has been shown")
	}
	r.print(strings.Join(rows, "\n"))
	return nil
}

func (r *repl) limits(_ context.Context, flags string) error {
	var limits codemode.Limits
	command := cli.NewCommand("", "")
	host.RegisterLimits(command.FlagSet, &limits)
	if err := command.OnlyFlags(strings.Fields(flags)); err != nil {
		return fmt.Errorf("%w; write it as in .limits --max-memory 64MiB", err)
	}
	r.limitsSet = limits.Or(r.limitsSet)
	r.session.SetLimits(limits)
	limits = r.session.Limits()
	host.FitMemory(limits.Memory)
	callTimeout := "none"
	if limits.CallTimeout > 0 {
		callTimeout = limits.CallTimeout.String()
	}
	r.table(
		fmt.Sprintf("--max-steps\t%d", limits.Steps),
		fmt.Sprintf("--max-memory\t%.6gMiB, for the whole session", float64(limits.Memory)/(1<<20)),
		fmt.Sprintf("--timeout\t%v", limits.Timeout),
		"--call-timeout\t"+callTimeout,
		fmt.Sprintf("--max-calls\t%d", max(limits.Calls, 0)),
		fmt.Sprintf("--max-concurrency\t%d", limits.Concurrency),
		fmt.Sprintf("--max-output\t%d", limits.Output),
	)
	return nil
}

func (r *repl) usage(context.Context, string) error {
	last, total := r.last, r.total
	r.table(
		"\tlast input\tsession",
		fmt.Sprintf("steps\t%d\t%d", last.Steps, total.Steps),
		fmt.Sprintf("time\t%s\t%s", cli.FormatDuration(last.time), cli.FormatDuration(total.time)),
		fmt.Sprintf("tool calls\t%d\t%d", last.ToolCalls, total.ToolCalls),
		fmt.Sprintf("tool output\t%s\t%s", cli.FormatSize(last.ToolOutputBytes), cli.FormatSize(total.ToolOutputBytes)),
		fmt.Sprintf("cost\t%.6g\t%.6g", last.Cost, total.Cost),
		fmt.Sprintf("peak memory\t%s\t%s", cli.FormatSize(last.PeakMemory), cli.FormatSize(total.PeakMemory)),
		fmt.Sprintf("memory now\t\t%s", cli.FormatSize(r.session.Memory())),
	)
	return nil
}

func (r *repl) ast(_ context.Context, code string) error {
	code = cmp.Or(code, r.lastCode)
	if code == "" {
		return errors.New("usage: .ast CODE")
	}
	script, err := parser.Parse(code, parser.Options{Session: true})
	if syntax, failed := errors.AsType[*parser.Error](err); failed {
		return check.Locate(&codemode.Diagnostic{Kind: boundary.ParseError, Message: syntax.Message, Suggestions: syntax.Suggestions}, code, int(syntax.Pos))
	}
	r.print(parser.Dump(script))
	return nil
}

func (r *repl) reset(context.Context, string) error {
	r.startSession()
	r.card.ForgetApprovals()
	r.note("The session is empty again.")
	return nil
}

package builtins

import (
	"slices"
	"strconv"
	"strings"

	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

func init() {
	defineNamespace("console",
		method("log", 0, scales(6), consoleLog),
		method("info", 0, scales(6), consoleLog),
		method("warn", 0, scales(6), consoleLog),
		method("error", 0, scales(6), consoleLog),
		method("debug", 0, scales(6), consoleLog),
		method("dirxml", 0, scales(6), consoleLog),
		method("dir", 0, scales(6), consoleDir),
		method("table", 0, scales(20), consoleTable),
		method("trace", 0, scales(10), consoleTrace),
		method("assert", 0, scales(2), consoleAssert),
		method("group", 0, scales(6), consoleGroup),
		method("groupCollapsed", 0, scales(6), consoleGroup),
		method("groupEnd", 0, fixed(2), consoleGroupEnd),
		method("count", 0, scales(10), consoleCount),
		method("countReset", 0, scales(4), consoleCountReset),
		method("time", 0, scales(10), consoleTime),
		method("timeLog", 0, scales(20), consoleTimeLog),
		method("timeEnd", 0, scales(20), consoleTimeEnd),
		method("clear", 0, fixed(1), consoleClear),
		toStringTag("console"),
	)
}

// consoleState is what console remembers between calls.
type consoleState struct {
	groups         int
	counts, timers *value.Table
}

func (c *consoleState) Trace(w *value.Walker) {
	if c.counts != nil {
		w.Object(&c.counts.Object)
		w.Object(&c.timers.Object)
	}
}

// consoleLabel returns the state with its tables made, and the label that args name.
func consoleLabel(r *value.Run, args value.Args) (*consoleState, value.Value) {
	c := value.StateOf[consoleState](r)
	if c.counts == nil {
		c.counts, c.timers = r.NewTable(value.ClassMap, nil), r.NewTable(value.ClassMap, nil)
	}
	if args.At(0).IsUndefined() {
		return c, r.NewString("default").Value()
	}
	label := r.ToString(args[0]).Value()
	r.Hold(label)
	return c, label
}

// logLine indents text by the open groups and hands it to the host.
func logLine(r *value.Run, text value.String) value.Value {
	r.Hold(text.Value())
	line := r.UTF8(text)
	r.Step(4 + len(line)/4)
	if groups := value.StateOf[consoleState](r).groups; groups > 0 {
		r.Alloc(len(line) + value.Product(2*groups, 2+strings.Count(line, "\n")))
		indent := strings.Repeat("  ", groups)
		line = indent + strings.ReplaceAll(line, "\n", "\n"+indent)
	}
	r.Host.Log(line)
	return value.Undefined
}

// logAfter logs args after a heading and a colon, or else the heading alone.
func logAfter(r *value.Run, heading value.String, args value.Args) value.Value {
	if len(args) > 0 {
		heading = r.Concat(r.Concat(heading, r.NewString(": ")), inspect.Line(r, args...))
	}
	return logLine(r, heading)
}

func consoleLog(r *value.Run, _ value.Value, args value.Args) value.Value {
	return logLine(r, inspect.Line(r, presented(r, args)...))
}

// A presenter is a host that has a better text than Node's for some objects.
type presenter interface {
	Present(v value.Value) (text string, ok bool)
}

// presented returns args with the host's text in place of each object that it has one for.
func presented(r *value.Run, args value.Args) value.Args {
	host, _ := r.Host.(presenter)
	shown := args
	for i, arg := range args {
		if host == nil || !arg.IsObject() {
			continue
		}
		if text, ok := host.Present(arg); ok {
			r.Step(len(args))
			shown = slices.Clone(shown)
			shown[i] = r.NewString(text).Value()
			r.Hold(shown[i])
		}
	}
	return shown
}

func consoleDir(r *value.Run, _ value.Value, args value.Args) value.Value {
	return logLine(r, inspect.Value(r, args.At(0)))
}

func consoleTable(r *value.Run, this value.Value, args value.Args) value.Value {
	data := args.At(0)
	if !data.IsObject() {
		return consoleLog(r, this, args[:min(len(args), 1)])
	}
	return logLine(r, inspect.Table(r, data.Object(), args.At(1).Array()))
}

func consoleTrace(r *value.Run, _ value.Value, args value.Args) value.Value {
	return logAfter(r, r.NewString("Trace"), args)
}

func consoleAssert(r *value.Run, _ value.Value, args value.Args) value.Value {
	if args.At(0).Truthy() {
		return value.Undefined
	}
	return logAfter(r, r.NewString("Assertion failed"), args.From(1))
}

func consoleGroup(r *value.Run, this value.Value, args value.Args) value.Value {
	if len(args) > 0 {
		consoleLog(r, this, args)
	}
	value.StateOf[consoleState](r).groups++
	return value.Undefined
}

func consoleGroupEnd(r *value.Run, _ value.Value, _ value.Args) value.Value {
	c := value.StateOf[consoleState](r)
	c.groups = max(c.groups-1, 0)
	return value.Undefined
}

// consoleClear has no screen to clear, and a log is never taken back.
func consoleClear(*value.Run, value.Value, value.Args) value.Value { return value.Undefined }

func consoleCount(r *value.Run, _ value.Value, args value.Args) value.Value {
	c, label := consoleLabel(r, args)
	count := value.Int(1)
	if before, ok := c.counts.Get(r, label); ok {
		count = value.Number(before.Float() + 1)
	}
	c.counts.Put(r, label, count)
	return logAfter(r, label.Str(), value.Args{count})
}

func consoleCountReset(r *value.Run, _ value.Value, args value.Args) value.Value {
	c, label := consoleLabel(r, args)
	c.counts.Delete(r, label)
	return value.Undefined
}

func consoleTime(r *value.Run, _ value.Value, args value.Args) value.Value {
	c, label := consoleLabel(r, args)
	if _, running := c.timers.Get(r, label); !running {
		c.timers.Put(r, label, value.Number(r.Host.Now()))
	}
	return value.Undefined
}

func consoleTimeLog(r *value.Run, _ value.Value, args value.Args) value.Value {
	c, label := consoleLabel(r, args)
	return c.logTimer(r, label, args.From(1))
}

func consoleTimeEnd(r *value.Run, _ value.Value, args value.Args) value.Value {
	c, label := consoleLabel(r, args)
	c.logTimer(r, label, nil)
	c.timers.Delete(r, label)
	return value.Undefined
}

func (c *consoleState) logTimer(r *value.Run, label value.Value, extra value.Args) value.Value {
	elapsed := "no such timer"
	if start, ok := c.timers.Get(r, label); ok {
		elapsed = formatElapsed(r.Host.Now() - start.Float())
	}
	r.Alloc(len(extra) * value.ValueSize)
	return logAfter(r, label.Str(), append(value.Args{r.NewString(elapsed).Value()}, extra...))
}

func formatElapsed(ms float64) string {
	if ms >= 1000 {
		return strconv.FormatFloat(ms/1000, 'f', 3, 64) + "s"
	}
	return strconv.FormatFloat(ms, 'f', -1, 64) + "ms"
}

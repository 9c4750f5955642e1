package boundary

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

const (
	maxAdvice      = 1000 // bytes of one suggestion or warning
	maxSuggestions = 6
	maxCause       = 300 // bytes
)

var keyKind, keyErrors = value.StaticKey("kind"), value.StaticKey("errors")

// newError returns an Error that the host raises, whose kind a script can read.
func newError(r *value.Run, kind Kind, message string, hints ...string) *value.ErrorObject {
	err := r.Errorf(value.ErrorPrototype, "%s", message).Hint(hints...)
	err.Kind = string(kind)
	r.Put(&err.Object, keyKind, r.NewString(err.Kind).Value(), value.Plain)
	return err
}

func throwKind(r *value.Run, kind Kind, message string, hints ...string) {
	r.Throw(newError(r, kind, message, hints...).Value())
}

func panicked(p any) error { return fmt.Errorf("panic: %v\n%s", p, debug.Stack()) }

// conceal logs a cause that may hold the host's secrets, and returns a message with
// only a reference to it.
func conceal(logger *slog.Logger, what string, cause error) string {
	reference := rand.Text()[:10]
	if logger == nil {
		logger = slog.Default()
	}
	logger.Error("codemode: "+what, "reference", reference, "cause", cause)
	return fmt.Sprintf("%s with an internal error (reference %s)", what, reference)
}

// callHook keeps a panic in the host's code from ending the run.
func (m *Machine) callHook(hook func()) {
	defer func() {
		if p := recover(); p != nil {
			conceal(m.Logger, "A hook failed", panicked(p))
		}
	}()
	hook()
}

// diagnose explains what protect returned.
func (e *execution) diagnose(err error) *Diagnostic {
	if uncaught, ok := errors.AsType[*value.Uncaught](err); ok {
		var d *Diagnostic
		if e.protect(func() { d = e.explain(uncaught.Value, uncaught.Site) }) != nil {
			d = &Diagnostic{Kind: ExecutionFailure, Message: "Error: the script threw a value that could not be shown"}
			e.place(d, uncaught.Site)
		}
		return d
	}
	d, _ := errors.AsType[*Diagnostic](err)
	switch {
	case errors.Is(err, value.ErrSteps):
		d = &Diagnostic{Kind: StepLimitExceeded, Message: fmt.Sprintf("The script used more than %d steps", e.limits.Steps),
			Suggestions: []string{"Look for a loop that never ends, or for nested loops that a Map or a Set could replace."}}
	case errors.Is(err, value.ErrMemory):
		d = &Diagnostic{Kind: MemoryLimitExceeded, Message: fmt.Sprintf("The script needed more than %d bytes of memory", e.limits.Memory),
			Suggestions: []string{"Work through the data in parts, and keep only the fields that you need."}}
	case errors.Is(err, errStopReached):
		d = &Diagnostic{Kind: Cancelled, Message: errStopReached.Error()} // the recorded diagnostic replaces it
	case d == nil:
		d = &Diagnostic{Kind: InternalError, Message: conceal(e.Logger, "The run ended", err)}
	}
	if abort, ok := errors.AsType[*value.Abort](err); ok && d.Location == nil {
		e.place(d, abort.Site)
	}
	return d
}

// explain describes a value that was thrown at site. It may run the script's getters.
func (e *execution) explain(thrown value.Value, site value.Site) *Diagnostic {
	e.r.Hold(thrown)
	d := &Diagnostic{Kind: ExecutionFailure, Message: describeThrown(e.r, thrown)}
	err := thrown.ErrorObject()
	if err == nil {
		e.place(d, site)
		return d
	}
	if err.Kind != "" {
		d.Kind = Kind(err.Kind)
	}
	d.Suggestions = briefAdvice(slices.Concat(err.Hints, causes(e.r, err)))
	if len(err.Sites) > 0 {
		site = err.Sites[0]
	}
	e.place(d, site)
	for _, site := range err.Sites {
		d.Stack = append(d.Stack, frameText(site))
	}
	d.Stack = slices.Compact(d.Stack)
	return d
}

// causes describes what led to err: its chain of causes, or the errors that it gathers.
func causes(r *value.Run, err *value.ErrorObject) (lines []string) {
	const maxCauses = 3
	add := func(cause value.Value) {
		r.Hold(cause)
		r.Try(func() {
			lines = append(lines, "Caused by: "+strings.TrimPrefix(clip.Shorten(describeThrown(r, cause), maxCause), "Uncaught "))
		})
	}
	if gathered, _ := r.GetOwn(&err.Object, keyErrors); gathered.Value.Array() != nil {
		for i := range int64(maxCauses) {
			if cause, ok := gathered.Value.Element(i); ok {
				add(cause)
			}
		}
	}
	for i := len(lines); err != nil && i < maxCauses; i++ {
		cause, ok := r.GetOwn(&err.Object, value.KeyCause)
		if !ok || cause.Attrs&value.Accessor != 0 {
			break
		}
		add(cause.Value)
		err = cause.Value.ErrorObject()
	}
	return lines
}

// briefAdvice bounds suggestions, which can quote the script and are outside the output limit.
func briefAdvice(hints []string) (brief []string) {
	for _, hint := range hints[:min(len(hints), maxSuggestions)] {
		brief = append(brief, strings.ToValidUTF8(clip.Shorten(hint, maxAdvice), "\uFFFD"))
	}
	return brief
}

func describeThrown(r *value.Run, thrown value.Value) string {
	err := thrown.ErrorObject()
	if err == nil {
		return "Uncaught " + messageText(r, inspect.Line(r, thrown))
	}
	field := func(key value.Key) string { return messageText(r, r.ToString(r.Get(&err.Object, key))) }
	name, message := field(value.KeyName), field(value.KeyMessage)
	if err.Kind != "" && Kind(err.Kind) != ExecutionFailure {
		return message
	}
	return strings.TrimSuffix(name+": "+message, ": ")
}

func messageText(r *value.Run, s value.String) string {
	r.Alloc(s.Len())
	return strings.Clone(r.UTF8(s))
}

// place locates d at site, or else where the script stands.
func (e *execution) place(d *Diagnostic, site value.Site) {
	if site.Code == nil && e.main != nil {
		site = e.script.Site()
	}
	if site.Code != nil && site.Code.Source != nil {
		d.At(site.Code.Source.Text, int(site.Pos))
	}
}

func frameText(site value.Site) string {
	line, column := parser.Locate(site.Code.Source.Text, parser.Pos(site.Pos))
	if site.Code.Name.Len() == 0 {
		return fmt.Sprintf("%d:%d", line, column)
	}
	return fmt.Sprintf("%s (%d:%d)", value.Shorten(site.Code.Name), line, column)
}

// reportUnhandled warns of rejections that nothing handled, and fails the run for
// one that came from a write.
func (e *execution) reportUnhandled() {
	unhandled := slices.Clone(e.r.Unhandled())
	for _, p := range unhandled {
		if err := p.Result.ErrorObject(); e.failedWrites[err] {
			e.r.Throw(err.Hint("Nothing handled this failure of a call that writes. Await the call.").Value())
		}
	}
	for _, p := range unhandled {
		text := "a value that could not be shown"
		if e.warnings < maxWarnings {
			e.r.Try(func() { text = clip.Shorten(describeThrown(e.r, p.Result), maxAdvice) })
		}
		e.warn("Unhandled rejection: " + strings.TrimPrefix(text, "Uncaught "))
	}
}

// reportSlips warns of what ran as JavaScript has it, but hardly as the script meant.
func (e *execution) reportSlips() {
	for _, slip := range e.r.TakeSlips() {
		if e.returnedEarly && slip.Warning == value.PromiseDropped {
			continue
		}
		line, _ := parser.Locate(slip.Site.Code.Source.Text, parser.Pos(slip.Site.Pos))
		if d := e.Error; d != nil && d.Location != nil && d.Location.Line == line && len(d.Suggestions) > 0 {
			continue // the diagnostic explains this line
		}
		if warning := fmt.Sprintf("Line %d: %s", line, slip.Warning); !slices.Contains(e.Warnings, warning) {
			e.warn(warning)
		}
	}
}

package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/engine/check"
	"github.com/codemode/codemode/internal/engine/output"
	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp"
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

const maxCause = 300 // bytes

var keyKind, keyErrors = value.StaticKey("kind"), value.StaticKey("errors")

// newError returns an Error that the host raises, whose kind a script can read.
func newError(r *value.Run, kind boundary.Kind, message string, hints ...string) *value.ErrorObject {
	err := r.Errorf(value.ErrorPrototype, "%s", message).Hint(hints...)
	err.Kind = string(kind)
	r.Put(&err.Object, keyKind, r.NewString(err.Kind).Value(), value.Plain)
	return err
}

func throwKind(r *value.Run, kind boundary.Kind, message string, hints ...string) {
	r.Throw(newError(r, kind, message, hints...).Value())
}

// diagnose explains what protect returned.
func (e *execution) diagnose(err error) *boundary.Diagnostic {
	if uncaught, ok := errors.AsType[*value.Uncaught](err); ok {
		var d *boundary.Diagnostic
		if e.protect(func() { d = e.explain(uncaught.Value, uncaught.Site) }) != nil {
			d = &boundary.Diagnostic{Kind: boundary.ExecutionFailure, Message: "Error: the script threw a value that could not be shown"}
			e.place(d, uncaught.Site)
		}
		return d
	}
	d, _ := errors.AsType[*boundary.Diagnostic](err)
	switch {
	case errors.Is(err, value.ErrSteps):
		d = &boundary.Diagnostic{Kind: boundary.StepLimitExceeded, Message: fmt.Sprintf("The script used more than %d steps", e.limits.Steps),
			Suggestions: []string{"Look for a loop that never ends, or for nested loops that a Map or a Set could replace."}}
	case errors.Is(err, value.ErrFragmented):
		d = &boundary.Diagnostic{Kind: boundary.MemoryLimitExceeded,
			Message:     fmt.Sprintf("The objects that the script keeps lie scattered over much more than its %d bytes of memory", e.limits.Memory),
			Suggestions: []string{"Make fewer objects at a time, or replace the few that you keep with copies: `kept = structuredClone(kept)`."}}
	case errors.Is(err, value.ErrMemory):
		d = &boundary.Diagnostic{Kind: boundary.MemoryLimitExceeded, Message: fmt.Sprintf("The script needed more than %d bytes of memory", e.limits.Memory),
			Suggestions: []string{"Work through the data in parts, and keep only the fields that you need."}}
	case errors.Is(err, errStopReached):
		d = &boundary.Diagnostic{Kind: boundary.Cancelled, Message: errStopReached.Error()} // the recorded diagnostic replaces it
	case d != nil && d.Kind == boundary.TimeoutExceeded:
		d.Message += e.describeOpenCalls()
	case d == nil:
		d = &boundary.Diagnostic{Kind: boundary.InternalError, Message: conceal(e.ctx, e.settings.Logger, "The run ended", err)}
	}
	if abort, ok := errors.AsType[*value.Abort](err); ok && d.Location == nil {
		e.place(d, abort.Site)
	}
	return d
}

// explain describes a value that was thrown at site. It may run the script's getters.
func (e *execution) explain(thrown value.Value, site value.Site) *boundary.Diagnostic {
	e.r.Hold(thrown)
	d := &boundary.Diagnostic{Kind: boundary.ExecutionFailure, Message: describeThrown(e.r, thrown)}
	err := thrown.ErrorObject()
	if err == nil {
		e.place(d, site)
		return d
	}
	if err.Kind != "" {
		d.Kind = boundary.Kind(err.Kind)
	}
	d.Suggestions = output.BriefSuggestions(slices.Concat(err.Hints(), causes(e.r, err)))
	if len(err.Sites) > 0 {
		site = err.Sites[0]
	}
	e.place(d, site)
	e.leadToTool(d, site)
	for _, site := range err.Sites {
		d.Stack = append(d.Stack, frameText(site))
	}
	d.Stack = slices.Compact(d.Stack)
	return d
}

// leadToTool gives an unknown name that the check let pass the same advice that the check has.
func (e *execution) leadToTool(d *boundary.Diagnostic, site value.Site) {
	rest, isReferenceError := strings.CutPrefix(d.Message, "ReferenceError: ")
	name, isUnknown := strings.CutSuffix(rest, " is not defined")
	if !isReferenceError || !isUnknown || site.Code == nil || site.Code.Source == nil {
		return
	}
	if source := site.Code.Source.Text; strings.HasPrefix(source[min(int(site.Pos), len(source)):], name) {
		check.LeadToTool(e.r, e.machine.root, d, name, source, int(site.Pos))
	}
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

func describeThrown(r *value.Run, thrown value.Value) string {
	err := thrown.ErrorObject()
	if err == nil {
		return "Uncaught " + messageText(r, inspect.Line(r, thrown))
	}
	field := func(key value.Key) string { return messageText(r, r.ToString(r.Get(&err.Object, key))) }
	name, message := field(value.KeyName), field(value.KeyMessage)
	if err.Kind != "" && boundary.Kind(err.Kind) != boundary.ExecutionFailure {
		return message
	}
	return strings.TrimSuffix(name+": "+message, ": ")
}

func messageText(r *value.Run, s value.String) string {
	r.Alloc(s.Len())
	return strings.Clone(r.UTF8(s))
}

// place locates d at site, or else where the script stands.
func (e *execution) place(d *boundary.Diagnostic, site value.Site) {
	if site.Code == nil && e.script.running != nil {
		site = e.script.running.Site()
	}
	if site.Code != nil && site.Code.Source != nil {
		check.Locate(d, site.Code.Source.Text, int(site.Pos)).Location.File = site.Code.Source.File
	}
}

func frameText(site value.Site) string {
	line, column := parser.Locate(site.Code.Source.Text, parser.Pos(site.Pos))
	place := strings.TrimPrefix(fmt.Sprintf("%s:%d:%d", site.Code.Source.File, line, column), ":")
	if site.Code.Name.Len() == 0 {
		return place
	}
	return fmt.Sprintf("%s (%s)", value.Shorten(site.Code.Name), place)
}

// reportUnhandled warns of rejections that nothing handled, and fails the run for
// one that came from a write.
func (e *execution) reportUnhandled() {
	unhandled := slices.Clone(e.r.Unhandled())
	for _, p := range unhandled {
		if err := p.Result.ErrorObject(); e.notes.failedWrites[err] {
			e.r.Throw(err.Hint("Nothing handled this failure of a call that may write. Await the call.").Value())
		}
	}
	for _, p := range unhandled {
		text := "a value that could not be shown"
		if !e.warnings.Full() {
			e.r.Try(func() { text = clip.Shorten(describeThrown(e.r, p.Result), output.MaxAdvice) })
		}
		e.warnings.Add("Unhandled rejection: " + strings.TrimPrefix(text, "Uncaught "))
	}
}

// reportLikelyMistakes warns of what ran as JavaScript has it, but hardly as the script meant.
func (e *execution) reportLikelyMistakes() {
	for _, mistake := range e.r.TakeMistakes() {
		if !(e.returnedEarly && mistake.Warning == value.PromiseDropped) && !e.failureExplains(mistake.Site) {
			e.warnOf(mistake)
		}
	}
	for _, mistake := range interp.TakeMissingProperties(e.r, e.machine.isOptionalOutput) {
		e.warnOf(mistake)
	}
}

func (m *machine) isOptionalOutput(name string, keys []string) bool {
	return slices.ContainsFunc(m.answered, func(tool *catalog.Tool) bool { return tool.HasOptionalOutput(name, keys) })
}

// failureExplains reports whether the diagnostic has advice for the line of site.
func (e *execution) failureExplains(site value.Site) bool {
	d := e.result.Error
	return d != nil && d.Location != nil && d.Location.Line == lineOf(site) && len(d.Suggestions) > 0
}

func lineOf(site value.Site) int {
	line, _ := parser.Locate(site.Code.Source.Text, parser.Pos(site.Pos))
	return line
}

func (e *execution) warnOf(mistake value.LikelyMistake) {
	place := fmt.Sprintf("Line %d", lineOf(mistake.Site))
	if file := mistake.Site.Code.Source.File; file != "" {
		place += " of " + file
	}
	e.warnings.AddOnce(fmt.Sprintf("%s: %s", place, mistake.Warning))
}

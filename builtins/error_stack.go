package builtins

import (
	"cmp"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

var keyStack = value.StaticKey("stack")

// errorStack formats the stack when it is first read, as V8 does; most errors' never is.
func errorStack(r *value.Run, this value.Value, _ value.Args) value.Value {
	for o := this.Object(); o != nil; o = o.Proto() {
		r.Step(1)
		if e := o.Value().ErrorObject(); e != nil {
			stack := formatStack(r, o, e.Sites)
			if _, own := r.GetOwn(o, keyStack); !own && o.Extensible() {
				r.Hold(stack)
				defineStack(r, o, stack)
			}
			return stack
		}
	}
	return value.Undefined
}

func errorSetStack(r *value.Run, this value.Value, args value.Args) value.Value {
	defineStack(r, objectReceiver(r, this, "Error"), args.At(0))
	return value.Undefined
}

func defineStack(r *value.Run, o *value.Object, stack value.Value) {
	r.Define(o, keyStack, value.Descriptor{Value: stack, Attrs: value.Hidden, Has: value.HasValue | value.HasAttrs})
}

func errorCaptureStackTrace(r *value.Run, _ value.Value, args value.Args) value.Value {
	target := args.At(0).Object()
	if target == nil {
		r.ThrowTypeError("Invalid argument %s", r.Describe(args.At(0)))
	}
	sites := sitesOutside(r.NewError(value.ErrorPrototype).Sites, args.At(1))
	_, holder := r.Lookup(target, keyStack)
	if e := args.At(0).ErrorObject(); e != nil && holder == value.ErrorPrototype {
		e.Sites = sites
	} else {
		defineStack(r, target, formatStack(r, target, sites))
	}
	return value.Undefined
}

// sitesOutside drops the innermost call of fn and the calls that it led to, so
// that an error points to its `new` and not into its class.
func sitesOutside(sites []value.Site, fn value.Value) []value.Site {
	if f := fn.Function(); f != nil {
		for i, site := range sites {
			if site.Code == f.Code {
				return sites[i+1:]
			}
		}
	}
	return sites
}

// formatStack writes the title of an error and then its calls, as V8 does.
func formatStack(r *value.Run, o *value.Object, sites []value.Site) value.Value {
	text := r.NewBuilder()
	writeErrorTitle(r, &text, o)
	for _, site := range sites {
		text.ASCII("\n    at ")
		if name := site.Code.Name; name.Len() > 0 {
			text.Append(name)
			text.ASCII(" (")
			writeSite(r, &text, site)
			text.Byte(')')
		} else {
			writeSite(r, &text, site)
		}
	}
	return text.String().Value()
}

func writeSite(r *value.Run, text *value.Builder, site value.Site) {
	r.Step(10 + int(site.Pos)/32)
	line, column := parser.Locate(site.Code.Source.Text, parser.Pos(site.Pos))
	r.Step(column)
	text.Append(r.NewString(cmp.Or(site.Code.Source.File, "script")))
	text.Byte(':')
	text.Number(float64(line))
	text.Byte(':')
	text.Number(float64(column))
}

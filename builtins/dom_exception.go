package builtins

import (
	"strings"

	"github.com/codemode/codemode/interp/value"
)

var (
	domExceptionLibrary   library
	domExceptionPrototype *value.Object
)

func init() { domExceptionLibrary.declare(defineDOMException, "DOMException") }

func defineDOMException() {
	domExceptionPrototype = value.NewSharedPrototype(value.ErrorPrototype)
	domExceptionLibrary.defineClass(class{name: "DOMException", cost: fixed(10), construct: domExceptionConstruct, prototype: domExceptionPrototype})
	define("DOMException.prototype", domExceptionPrototype,
		getter("code", fixed(10), domExceptionCode),
		toStringTag("DOMException"),
	)
}

func domExceptionConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	e := constructError(r, r.ProtoFor(newTarget, domExceptionPrototype), args)
	e.Sites = sitesOutside(e.Sites, newTarget.Value())
	name := args.At(1)
	if name.IsObject() { // the options {name, cause}
		name = r.Get(name.Object(), value.KeyName)
	}
	if !name.IsUndefined() {
		r.Put(&e.Object, value.KeyName, r.ToString(name).Value(), value.Hidden)
	}
	return &e.Object
}

// legacyErrorNames are in the order of their codes, from 1. A dash is a code that is no longer used.
const legacyErrorNames = "IndexSize - HierarchyRequest WrongDocument InvalidCharacter - NoModificationAllowed NotFound NotSupported " +
	"InUseAttribute InvalidState Syntax InvalidModification Namespace InvalidAccess - TypeMismatch Security Network Abort " +
	"URLMismatch QuotaExceeded Timeout InvalidNodeType DataClone"

func domExceptionCode(r *value.Run, this value.Value, _ value.Args) value.Value {
	name, code := r.GetV(this, value.KeyName), 0
	r.Step(100)
	for legacy := range strings.FieldsSeq(legacyErrorNames) {
		code++
		if name.IsString() && name.Str().Is(legacy+"Error") {
			return value.Int(code)
		}
	}
	return value.Int(0)
}

func newDOMException(r *value.Run, name, message string) *value.ErrorObject {
	domExceptionLibrary.load()
	e := r.Errorf(domExceptionPrototype, "%s", message)
	r.Put(&e.Object, value.KeyName, r.NewString(name).Value(), value.Hidden)
	return e
}

func throwDOMException(r *value.Run, name, message string, hints ...string) {
	r.Throw(newDOMException(r, name, message).Hint(hints...).Value())
}

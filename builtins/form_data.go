package builtins

import (
	"slices"

	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

var formDataPrototype *value.Object

func defineFormData() {
	formDataPrototype = value.NewSharedPrototype(value.ObjectPrototype)
	blobLibrary.defineClass(class{name: "FormData", cost: fixed(3), construct: formDataConstruct, prototype: formDataPrototype})
	define("FormData.prototype", formDataPrototype,
		method("append", 2, scales(5), formDataAppend),
		method("delete", 1, scales(3), formDataDelete),
		method("get", 1, scales(3), formDataGet),
		method("getAll", 1, scales(3), formDataGetAll),
		method("has", 1, scales(3), formDataHas),
		method("set", 2, scales(5), formDataSet),
		toStringTag("FormData"),
	)
	definePairIteration("FormData.prototype", formDataPrototype, func(r *value.Run, this value.Value) *value.Array {
		return receiver[*formData](r, this, "FormData").pairs(r)
	})
}

// formField's content is a string or a File.
type formField struct {
	name    value.String
	content value.Value
}

type formData struct{ fields []formField }

func (f *formData) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[formData]() + cap(f.fields)*value.SizeOf[formField]())
	for _, field := range f.fields {
		w.Value(field.name.Value())
		w.Value(field.content)
	}
}

// PlainData gives an object, in which a name that is repeated has an array.
func (f *formData) PlainData(r *value.Run) value.Value {
	o := r.NewObject()
	r.Hold(o.Value())
	for _, field := range f.fields {
		key := r.StringKey(field.name)
		switch earlier, repeated := r.GetOwn(o, key); {
		case !repeated:
			r.Put(o, key, field.content, value.Plain)
		case earlier.Value.Array() == nil:
			r.Put(o, key, r.NewArrayOf(earlier.Value, field.content).Value(), value.Plain)
		default:
			r.Append(earlier.Value.Array(), field.content)
		}
	}
	return o.Value()
}

// Inspect shows what a tool would get.
func (f *formData) Inspect(r *value.Run) inspect.View { return viewOfProperties(r, f.PlainData(r)) }

// pairs returns a held list of [name, content].
func (f *formData) pairs(r *value.Run) *value.Array {
	pairs := r.NewArray(len(f.fields))
	r.Hold(pairs.Value())
	for _, field := range f.fields {
		r.Append(pairs, r.NewArrayOf(field.name.Value(), field.content).Value())
	}
	return pairs
}

func (f *formData) add(r *value.Run, field formField) {
	r.Alloc(2 * value.SizeOf[formField]())
	f.fields = append(f.fields, field)
}

func formDataConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	if !args.At(0).IsUndefined() {
		r.ThrowTypeError("FormData takes no argument: add each field with append(name, value)")
	}
	o, _ := value.NewOpaque(r, r.InstanceShape(r.ProtoFor(newTarget, formDataPrototype)), formData{})
	return o
}

// readFormField reads the arguments (name, value, filename).
func readFormField(r *value.Run, args value.Args) formField {
	requireArguments(r, args, 2)
	name := wellFormedString(r, args[0])
	b, isBlob := value.DataOf[*blob](args[1])
	switch {
	case !isBlob:
		return formField{name, wellFormedString(r, args[1]).Value()}
	case b.name.IsString() && args.At(2).IsUndefined():
		return formField{name, args[1]}
	}
	file := *b
	file.name, file.lastModified = r.NewString("blob").Value(), value.Number(r.Host.Now())
	if !args.At(2).IsUndefined() {
		file.name = wellFormedString(r, args[2]).Value()
	}
	return formField{name, file.clone(r)}
}

// fieldsNamed returns a test that pays for itself.
func fieldsNamed(r *value.Run, name value.String) func(formField) bool {
	return func(field formField) bool {
		r.Step(1)
		return r.EqualStrings(field.name, name)
	}
}

// searchForm returns the receiver of a method that takes a name, and the test for that name.
func searchForm(r *value.Run, this value.Value, args value.Args) (*formData, func(formField) bool) {
	return receiver[*formData](r, this, "FormData"), fieldsNamed(r, wellFormedString(r, requiredArgument(r, args)))
}

func formDataAppend(r *value.Run, this value.Value, args value.Args) value.Value {
	receiver[*formData](r, this, "FormData").add(r, readFormField(r, args))
	return value.Undefined
}

func formDataDelete(r *value.Run, this value.Value, args value.Args) value.Value {
	f, matches := searchForm(r, this, args)
	f.fields = slices.DeleteFunc(f.fields, matches)
	return value.Undefined
}

func formDataGet(r *value.Run, this value.Value, args value.Args) value.Value {
	f, matches := searchForm(r, this, args)
	if i := slices.IndexFunc(f.fields, matches); i >= 0 {
		return f.fields[i].content
	}
	return value.Null
}

func formDataGetAll(r *value.Run, this value.Value, args value.Args) value.Value {
	f, matches := searchForm(r, this, args)
	found := r.NewArray(0)
	r.Hold(found.Value())
	for _, field := range f.fields {
		if matches(field) {
			r.Append(found, field.content)
		}
	}
	return found.Value()
}

func formDataHas(r *value.Run, this value.Value, args value.Args) value.Value {
	f, matches := searchForm(r, this, args)
	return value.Bool(slices.ContainsFunc(f.fields, matches))
}

func formDataSet(r *value.Run, this value.Value, args value.Args) value.Value {
	f, field := receiver[*formData](r, this, "FormData"), readFormField(r, args)
	matches := fieldsNamed(r, field.name)
	if first := slices.IndexFunc(f.fields, matches); first >= 0 {
		f.fields = slices.Insert(slices.DeleteFunc(f.fields, matches), first, field)
	} else {
		f.add(r, field)
	}
	return value.Undefined
}

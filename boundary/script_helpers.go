package boundary

import (
	"strings"

	"github.com/codemode/codemode/interp/value"
)

// helper is a global function that works on the running script's execution.
type helper struct {
	code *value.Code
	// timer says that it exists only if the host grants timers.
	timer bool
}

var helpers = map[string]*helper{}

func init() {
	define := func(name string, length int, timer bool, body func(*execution, value.Args) value.Value) {
		native := func(r *value.Run, _ value.Value, args value.Args) value.Value {
			return body(r.Host.(*host).current, args)
		}
		helpers[name] = &helper{&value.Code{Native: native, Name: value.Static(name), Length: length, Cost: 25}, timer}
	}
	define("search", 1, false, search)
	define("describe", 1, false, describe)
	define("text", 1, false, text)
	define("image", 1, false, image)
	define("exit", 0, false, exit)
	define("store", 2, false, store)
	define("load", 1, false, load)
	define("lastOutput", 0, false, lastOutput)
	define("setTimeout", 2, true, setTimeout)
	define("setInterval", 2, true, setInterval)
	define("clearTimeout", 1, true, clearTimer)
	define("clearInterval", 1, true, clearTimer)
}

// answer gives the script what the host has to say to a helper.
func (e *execution) answer(name string, data Data, err error) (v value.Value) {
	if err == nil {
		v, err = decode(e.r, data)
	}
	if err != nil {
		e.r.ThrowTypeError("%s: %v", name, err)
	}
	return v
}

var keyQuery = value.StaticKey("query")

func search(e *execution, args value.Args) value.Value {
	r, query := e.r, args.At(0)
	if !query.IsObject() {
		o := r.NewObject()
		r.Put(o, keyQuery, query, value.Plain)
		query = o.Value()
	}
	encoded := encode(r, exportNow(r, query, destination{name: "query"}), JSON)
	page, err := e.consult("search", string(encoded.Bytes), func() ([]byte, error) { return e.Tools.Search(r, encoded.Bytes) })
	return e.answer("search", Data{JSON, page}, err)
}

func describe(e *execution, args value.Args) value.Value {
	path := args.At(0)
	if tool := path.Function(); tool != nil {
		path = tool.Code.Name.Value()
	} else if ns, ok := NamespaceOf(path); ok {
		path = e.r.NewString(ns.Path()).Value()
	}
	name := stringArgument(e.r, path, `describe takes the path of a tool, as in describe("tools.ns.name")`)
	item, err := e.consult("describe", name, func() ([]byte, error) { return e.Tools.Describe(e.r, name) })
	return e.answer("describe", Data{JSON, item}, err)
}

func stringArgument(r *value.Run, v value.Value, usage string) string {
	if !v.IsString() {
		r.ThrowTypeError("%s, but got %s", usage, r.Describe(v))
	}
	r.Alloc(v.Str().Len())
	return strings.Clone(r.UTF8(v.Str()))
}

// text adds a line to the output: a string as it is, and anything else as JSON.
func text(e *execution, args value.Args) value.Value {
	if v := args.At(0); !v.IsObject() {
		e.log(e.r.UTF8(e.r.ToString(v)))
	} else {
		e.log(textOf(encode(e.r, exportNow(e.r, v, destination{name: "value", lenient: true}), JSON).Bytes))
	}
	return value.Undefined
}

func exit(e *execution, _ value.Args) value.Value {
	e.r.Abort(errExit)
	return value.Undefined
}

func store(e *execution, args value.Args) value.Value {
	r := e.r
	key := stringArgument(r, args.At(0), "store takes a string as its key")
	data := encode(r, exportNow(r, args.At(1), destination{name: "value"}), CBOR)
	r.Alloc(storeEntrySize)
	if e.state.changes == nil {
		r.Step(len(e.state.Values))
		e.state.changes, e.state.size = storedValues{}, e.consultNumber("stored", "", e.state.Values.size)
	}
	if err := e.state.store(key, data.Bytes, e.storedValue(key)); err != nil {
		r.ThrowRangeError("store: %v", err)
	}
	return value.Undefined
}

func load(e *execution, args value.Args) value.Value {
	key := stringArgument(e.r, args.At(0), "load takes a string as its key")
	if data, changed := e.state.changes[key]; changed {
		return e.answer("load", Data{CBOR, data}, nil)
	}
	return e.answer("load", Data{CBOR, e.storedValue(key)}, nil)
}

// storedValue returns what was stored under a key when the run began.
func (e *execution) storedValue(key string) []byte {
	data, _ := e.consult("load", key, func() ([]byte, error) { return e.state.Values[key], nil })
	return data
}

// lastOutput gives the whole of the latest output that was clipped, or undefined.
func lastOutput(e *execution, _ value.Args) value.Value {
	text, _ := e.consult("lastOutput", "", func() ([]byte, error) {
		e.r.Alloc(len(e.state.LastOutput))
		return []byte(e.state.LastOutput), nil
	})
	if len(text) == 0 {
		return value.Undefined
	}
	return e.r.NewStringBytes(text).Value()
}

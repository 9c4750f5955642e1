package engine

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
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
	define("lastCalls", 0, false, lastCalls)
	define("setImmediate", 1, false, setImmediate)
	define("clearImmediate", 1, false, clearTimer)
	define("setTimeout", 2, true, setTimeout)
	define("setInterval", 2, true, setInterval)
	define("clearTimeout", 1, true, clearTimer)
	define("clearInterval", 1, true, clearTimer)
}

// decodeForHelper gives the script what the host has to say to a helper.
func decodeForHelper(r *value.Run, name string, data boundary.Data, err error) (v value.Value) {
	if err == nil {
		v, err = decode(r, data)
	}
	if err != nil {
		r.ThrowTypeError("%s: %v", name, err)
	}
	return v
}

var keyQuery = value.StaticKey("query")

func search(e *execution, args value.Args) value.Value {
	e.machine.searched = true
	r, query := e.r, args.At(0)
	if !query.IsObject() {
		o := r.NewObject()
		r.Put(o, keyQuery, query, value.Plain)
		query = o.Value()
	}
	encoded := encode(r, exportNow(r, query, destination{name: "query"}), boundary.JSON)
	page, err := e.timeline.consult("search", string(encoded.Bytes), func() ([]byte, error) { return e.searchTools(encoded.Bytes) })
	return decodeForHelper(e.r, "search", boundary.Data{Bytes: page}, err)
}

func (e *execution) searchTools(text []byte) ([]byte, error) {
	var query catalog.Query
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	e.r.Step(len(text))
	if decoder.Decode(&query) != nil {
		return nil, errors.New("it takes a string, or {query?: string, namespace?: string, limit?: integer, offset?: integer}")
	}
	page, err := e.settings.Tools.Search(e.r, query)
	if err != nil {
		return nil, err
	}
	return json.Marshal(page)
}

func describe(e *execution, args value.Args) value.Value {
	e.machine.searched, e.machine.described = true, true
	path := args.At(0)
	if tool := path.Function(); tool != nil {
		path = tool.Code.Name.Value()
	} else if ns, ok := namespaceOf(path); ok {
		path = e.r.NewString(ns.Path()).Value()
	}
	name := stringArgument(e.r, path, `describe takes the path of a tool, as in describe("tools.ns.name")`)
	item, err := e.timeline.consult("describe", name, func() ([]byte, error) {
		item, err := e.settings.Tools.Describe(e.r, name)
		if err != nil {
			return nil, err
		}
		return json.Marshal(item)
	})
	return decodeForHelper(e.r, "describe", boundary.Data{Bytes: item}, err)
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
		shown := boundary.Result{Value: encode(e.r, exportNow(e.r, v, destination{name: "value", lenient: true}), boundary.JSON)}
		tools, _ := e.showTools(shown.Value.Bytes)
		e.log(cmp.Or(tools, shown.ValueText()))
	}
	return value.Undefined
}

func exit(e *execution, _ value.Args) value.Value {
	e.r.Abort(errExit)
	return value.Undefined
}

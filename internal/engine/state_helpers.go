package engine

import (
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/stored"
	"github.com/codemode/codemode/interp/value"
)

func store(e *execution, args value.Args) value.Value {
	r := e.r
	key := stringArgument(r, args.At(0), "store takes a string as its key")
	data := encode(r, exportNow(r, args.At(1), destination{name: "value"}), boundary.CBOR)
	r.Alloc(stored.EntrySize)
	if e.draft.Changes == nil {
		r.Step(len(e.draft.Before.Values))
		e.draft.Changes, e.draft.Size = stored.Values{}, e.consultNumber("stored", "", e.draft.Before.Values.Size)
	}
	if err := e.draft.Store(key, data.Bytes, e.storedValue(key)); err != nil {
		r.ThrowRangeError("store: %v", err)
	}
	return value.Undefined
}

func load(e *execution, args value.Args) value.Value {
	key := stringArgument(e.r, args.At(0), "load takes a string as its key")
	if data, changed := e.draft.Changes[key]; changed {
		return decodeForHelper(e.r, "load", boundary.Data{Format: boundary.CBOR, Bytes: data}, nil)
	}
	return decodeForHelper(e.r, "load", boundary.Data{Format: boundary.CBOR, Bytes: e.storedValue(key)}, nil)
}

// storedValue returns what was stored under a key when the run began.
func (e *execution) storedValue(key string) []byte {
	data, _ := e.timeline.consult("load", key, func() ([]byte, error) { return e.draft.Before.Values[key], nil })
	return data
}

// lastOutput gives the whole of the latest output that was clipped, or undefined.
func lastOutput(e *execution, _ value.Args) value.Value {
	text, _ := e.timeline.consult("lastOutput", "", func() ([]byte, error) {
		e.r.Alloc(len(e.draft.Before.LastOutput))
		return []byte(e.draft.Before.LastOutput), nil
	})
	if len(text) == 0 {
		return value.Undefined
	}
	return e.r.NewStringBytes(text).Value()
}

var (
	keyInput   = value.StaticKey("input")
	keyValue   = value.StaticKey("value")
	keyError   = value.StaticKey("error")
	keyOmitted = value.StaticKey("omitted")
)

// lastCalls gives the calls of the latest run that called tools and failed.
func lastCalls(e *execution, _ value.Args) value.Value {
	r := e.r
	data, _ := e.timeline.consult("lastCalls", "", func() ([]byte, error) { return e.draft.Before.LastCalls, nil })
	r.Scratch(2 * len(data))
	calls, err := stored.UnmarshalCalls(data)
	if err != nil {
		r.ThrowTypeError("lastCalls: %v", err)
	}
	list := r.NewArray(len(calls))
	r.Hold(list.Value())
	for _, c := range calls {
		entry := r.NewObject()
		r.Append(list, entry.Value())
		describeStoredCall(r, entry, c)
	}
	return list.Value()
}

func describeStoredCall(r *value.Run, entry *value.Object, c stored.Call) {
	put := func(key value.Key, v value.Value) { r.Put(entry, key, v, value.Plain) }
	put(value.KeyName, r.NewString(c.Name).Value())
	put(keyInput, decodeForHelper(r, "lastCalls", boundary.Data{Bytes: c.Input}, nil))
	put(keyStatus, r.NewString(c.Status).Value())
	data := boundary.Data{Bytes: c.Value}
	if c.CBOR {
		data.Format = boundary.CBOR
	}
	// A reply that the failed script never got to may be unreadable.
	v, err := decodeReply(r, data, c.Envelope, c.Raw && !c.Omitted)
	if err != nil {
		v, c.Omitted = value.Undefined, true
	}
	put(keyValue, v)
	if len(c.Error) > 0 {
		put(keyError, r.NewStringBytes(c.Error).Value())
	}
	if c.Omitted {
		put(keyOmitted, value.True)
	}
}

package builtins

import (
	"strings"

	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

// A Response is one that the script makes, to read or to stand in for a server's. Nothing fetches one.

var (
	responseLibrary   library
	responsePrototype *value.Object
)

func init() { responseLibrary.declare(defineResponse, "Response") }

func defineResponse() {
	blobLibrary.load()
	headersLibrary.load()
	responsePrototype = value.NewSharedPrototype(value.ObjectPrototype)
	responseLibrary.defineClass(class{name: "Response", cost: scales(20), construct: responseConstruct, prototype: responsePrototype},
		method("json", 1, scales(20), responseOfJSON),
	)
	define("Response.prototype", responsePrototype,
		field("Response", "status", func(_ *value.Run, p *response) value.Value { return value.Int(p.status) }),
		field("Response", "statusText", func(_ *value.Run, p *response) value.Value { return p.statusText.Value() }),
		field("Response", "ok", func(_ *value.Run, p *response) value.Value { return value.Bool(p.status < 300) }),
		field("Response", "headers", func(_ *value.Run, p *response) value.Value { return p.headers.Value() }),
		field("Response", "bodyUsed", func(_ *value.Run, p *response) value.Value { return value.Bool(p.used) }),
		constant("redirected", value.False),
		constant("type", value.Static("default").Value()),
		constant("url", value.String{}.Value()),
		method("arrayBuffer", 0, scales(5), bodyReader(blobBuffer)),
		method("blob", 0, scales(10), promising(responseBlob)),
		method("bytes", 0, scales(5), bodyReader(copyBytes)),
		method("clone", 0, scales(10), responseClone),
		method("json", 0, scales(8), bodyReader(func(r *value.Run, data []byte) value.Value {
			return jsonParse(r, value.Undefined, value.Args{blobText(r, data)})
		})),
		method("text", 0, scales(5), bodyReader(blobText)),
		toStringTag("Response"),
	)
}

type response struct {
	status     int
	statusText value.String
	headers    *value.Object
	body       blob // its block is nil if there is none
	used       bool
}

func (p *response) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[response]() - value.SizeOf[blob]())
	w.Value(p.statusText.Value())
	w.Object(p.headers)
	p.body.Trace(w)
}

// Inspect leaves out the body.
func (p *response) Inspect(*value.Run) inspect.View {
	return inspect.View{Fields: []inspect.Field{
		{Name: "status", Value: value.Int(p.status)},
		{Name: "statusText", Value: p.statusText.Value()},
		{Name: "headers", Value: p.headers.Value()},
		{Name: "bodyUsed", Value: value.Bool(p.used)},
	}}
}

// newResponse returns a held response with no body.
func newResponse(r *value.Run, proto *value.Object, options value.Value) (*value.Object, *response) {
	o, p := value.NewOpaque(r, r.InstanceShape(proto), response{status: 200})
	r.Hold(o.Value())
	if status := webOption(r, options, r.NewKey("status")); !status.IsUndefined() {
		code := r.ToInteger(status)
		if code < 200 || code > 599 {
			r.ThrowRangeError(`init["status"] must be in the range of 200 to 599, inclusive.`)
		}
		p.status = int(code)
	}
	if text := webOption(r, options, r.NewKey("statusText")); !text.IsUndefined() {
		p.statusText = r.ToString(text)
	}
	given := webOption(r, options, r.NewKey("headers"))
	r.Hold(given)
	p.headers = headersConstruct(r, nil, value.Args{given})
	return o, p
}

// contentType returns the headers, and the name of that one.
func (p *response) contentType(r *value.Run) (*headers, value.Value) {
	return receiver[*headers](r, p.headers.Value(), "Headers"), r.NewString("content-type").Value()
}

// setBody copies a string, bytes or a Blob. The media type applies unless the headers have one.
func (p *response) setBody(r *value.Run, content value.Value, mediaType value.String) {
	if p.status == 204 || p.status == 205 || p.status == 304 {
		r.ThrowTypeError("Response constructor: Invalid response status code %d", p.status)
	}
	r.Hold(content)
	parts := r.NewArrayOf(content).Value()
	r.Hold(parts)
	_, b := newBlob(r, blobPrototype, parts)
	p.body = *b
	if h, name := p.contentType(r); mediaType.Len() > 0 && h.get(r, name).IsNull() {
		h.add(r, name, mediaType.Value())
	}
}

func responseConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	o, p := newResponse(r, r.ProtoFor(newTarget, responsePrototype), args.At(1))
	content := args.At(0)
	b, isBlob := value.DataOf[*blob](content)
	_, isBytes := bytesIn(content)
	_, isQuery := value.DataOf[*searchParams](content)
	_, isForm := value.DataOf[*formData](content)
	switch {
	case content.IsNullish():
	case isBlob:
		p.setBody(r, content, b.mediaType)
	case isBytes:
		p.setBody(r, content, value.String{})
	case isQuery:
		p.setBody(r, content, r.NewString("application/x-www-form-urlencoded;charset=UTF-8"))
	case isForm, content.IsObject() && r.Has(content.Object(), value.SymbolAsyncIterator.Key()):
		r.ThrowTypeError("The body of a Response must be a string, bytes, a Blob or URLSearchParams")
	default:
		p.setBody(r, content, r.NewString("text/plain;charset=UTF-8"))
	}
	return o
}

func responseOfJSON(r *value.Run, _ value.Value, args value.Args) value.Value {
	o, p := newResponse(r, responsePrototype, args.At(1))
	text := jsonStringify(r, value.Undefined, value.Args{args.At(0)})
	if text.IsUndefined() {
		r.ThrowTypeError("Value is not JSON serializable")
	}
	p.setBody(r, text, r.NewString("application/json"))
	return o.Value()
}

// unreadResponse returns the receiver, if its body can still be read.
func unreadResponse(r *value.Run, this value.Value) *response {
	p := receiver[*response](r, this, "Response")
	if p.used {
		r.Throw(r.Errorf(value.TypeErrorPrototype, "Body is unusable: Body has already been read").
			Hint("Keep what the first read gave, or call clone() before it.").Value())
	}
	return p
}

func takeBody(r *value.Run, this value.Value) (*response, blob) {
	p := unreadResponse(r, this)
	p.used = p.body.block != nil
	return p, p.body
}

func bodyReader(read func(*value.Run, []byte) value.Value) value.Native {
	return promising(func(r *value.Run, this value.Value, _ value.Args) value.Value {
		_, body := takeBody(r, this)
		return read(r, body.data)
	})
}

func responseBlob(r *value.Run, this value.Value, _ value.Args) value.Value {
	p, body := takeBody(r, this)
	h, name := p.contentType(r)
	if given := h.get(r, name); given.IsString() {
		body.mediaType = r.NewString(strings.ReplaceAll(r.UTF8(mediaType(r, given)), "; ", ";"))
	}
	return body.clone(r)
}

func responseClone(r *value.Run, this value.Value, _ value.Args) value.Value {
	o, p := value.NewOpaque(r, responsePrototype.InstanceShape(), *unreadResponse(r, this))
	r.Hold(o.Value())
	p.headers = headersConstruct(r, nil, value.Args{p.headers.Value()})
	return o.Value()
}

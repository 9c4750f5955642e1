package builtins

import (
	"strings"

	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/internal/library/weburl"
	"github.com/codemode/codemode/interp/value"
)

var urlPrototype = value.NewSharedPrototype(value.ObjectPrototype)

var urlLibrary library

func init() { urlLibrary.declare(defineURL, "URL", "URLSearchParams") }

func defineURL() {
	defineSearchParams()
	urlLibrary.defineClass(class{name: "URL", length: 1, cost: scales(5), construct: urlConstruct, prototype: urlPrototype},
		method("canParse", 1, scales(5), urlCanParse),
		method("parse", 1, scales(5), urlParse),
	)
	href := urlGetter((*weburl.URL).Href)
	define("URL.prototype", urlPrototype,
		accessor("href", scales(8), href, urlSetHref),
		getter("origin", scales(8), urlOrigin),
		urlPart("protocol", (*weburl.URL).Protocol, (*weburl.URL).SetProtocol),
		urlPart("username", (*weburl.URL).Username, (*weburl.URL).SetUsername),
		urlPart("password", (*weburl.URL).Password, (*weburl.URL).SetPassword),
		urlPart("host", (*weburl.URL).Host, (*weburl.URL).SetHost),
		urlPart("hostname", (*weburl.URL).Hostname, (*weburl.URL).SetHostname),
		urlPart("port", (*weburl.URL).Port, (*weburl.URL).SetPort),
		urlPart("pathname", (*weburl.URL).Pathname, (*weburl.URL).SetPathname),
		accessor("search", scales(4), urlGetter((*weburl.URL).Search), urlSetSearch),
		getter("searchParams", scales(2), urlSearchParams),
		urlPart("hash", (*weburl.URL).Hash, (*weburl.URL).SetHash),
		method("toString", 0, scales(8), href),
		method("toJSON", 0, scales(8), href),
		toStringTag("URL"),
	)
}

type urlData struct {
	weburl.URL
	// params is the searchParams object, once asked for. Its changes reach the
	// query only when that is read, so that a run of appends stays linear.
	params value.Value
}

func (u *urlData) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[urlData]() + u.Size())
	w.Value(u.params)
}

// Inspect shows the fields that Node does.
func (u *urlData) Inspect(r *value.Run) inspect.View {
	now := u.current(r)
	field := func(name, text string) inspect.Field {
		v := r.NewString(text).Value()
		r.Hold(v)
		return inspect.Field{Name: name, Value: v}
	}
	return inspect.View{Fields: []inspect.Field{
		field("href", now.Href()), field("origin", u.origin(r)), field("protocol", now.Protocol()),
		field("username", now.Username()), field("password", now.Password()),
		field("host", now.Host()), field("hostname", now.Hostname()), field("port", now.Port()),
		field("pathname", now.Pathname()), field("search", now.Search()),
		{Name: "searchParams", Value: u.searchParams(r)}, field("hash", now.Hash()),
	}}
}

// current returns the URL with its query up to date.
func (u *urlData) current(r *value.Run) *weburl.URL {
	if params, ok := value.DataOf[*searchParams](u.params); ok && params.changed {
		u.SetSearch(urlText(r, params.encode(r)))
		params.changed = false
	}
	return &u.URL
}

// urlText pays for parsing and escaping s, and returns it as UTF-8.
func urlText(r *value.Run, s value.String) string {
	text := r.UTF8(s)
	r.Step(weburl.Work(text))
	r.Alloc(weburl.Growth * len(text))
	return text
}

// parseURL reads the arguments (url, base).
func parseURL(r *value.Run, args value.Args) (weburl.URL, bool) {
	input := heldString(r, args.At(0))
	if args.At(1).IsUndefined() {
		return weburl.Parse(urlText(r, input), nil)
	}
	base, ok := weburl.Parse(urlText(r, r.ToString(args[1])), nil)
	if !ok {
		return base, false
	}
	return weburl.Parse(urlText(r, input), &base)
}

func mustParseURL(r *value.Run, args value.Args) weburl.URL {
	u, ok := parseURL(r, args)
	if ok {
		return u
	}
	given := make([]string, 0, 2)
	for _, arg := range args[:min(len(args), 2)] {
		given = append(given, r.Describe(arg))
	}
	r.Throw(codedError(r, value.TypeErrorPrototype, "ERR_INVALID_URL", "Invalid URL").
		Hint("Cannot parse new URL(" + strings.Join(given, ", ") + `). A URL needs a scheme such as "https://", ` +
			"or an absolute base as the second argument; URL.canParse(text) tests one.").Value())
	return u
}

func urlConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	shape := r.InstanceShape(r.ProtoFor(newTarget, urlPrototype))
	o, _ := value.NewOpaque(r, shape, urlData{URL: mustParseURL(r, args)})
	return o
}

func urlCanParse(r *value.Run, _ value.Value, args value.Args) value.Value {
	_, ok := parseURL(r, args)
	return value.Bool(ok)
}

func urlParse(r *value.Run, _ value.Value, args value.Args) value.Value {
	u, ok := parseURL(r, args)
	if !ok {
		return value.Null
	}
	o, _ := value.NewOpaque(r, urlPrototype.InstanceShape(), urlData{URL: u})
	return o.Value()
}

func urlPart(name string, get func(*weburl.URL) string, set func(*weburl.URL, string)) row {
	return accessor(name, scales(4), urlGetter(get), func(r *value.Run, this value.Value, args value.Args) value.Value {
		u := receiver[*urlData](r, this, "URL")
		set(&u.URL, urlText(r, r.ToString(args.At(0))))
		return value.Undefined
	})
}

func urlGetter(get func(*weburl.URL) string) value.Native {
	return func(r *value.Run, this value.Value, _ value.Args) value.Value {
		return r.NewString(get(receiver[*urlData](r, this, "URL").current(r))).Value()
	}
}

func urlOrigin(r *value.Run, this value.Value, _ value.Args) value.Value {
	return r.NewString(receiver[*urlData](r, this, "URL").origin(r)).Value()
}

func (u *urlData) origin(r *value.Run) string {
	if u.Protocol() == "blob:" { // its origin is parsed from its path
		urlText(r, r.NewString(u.Pathname()))
	}
	return u.Origin()
}

func urlSetHref(r *value.Run, this value.Value, args value.Args) value.Value {
	u := receiver[*urlData](r, this, "URL")
	u.URL = mustParseURL(r, value.Args{args.At(0)})
	u.reloadParams(r)
	return value.Undefined
}

func urlSetSearch(r *value.Run, this value.Value, args value.Args) value.Value {
	u := receiver[*urlData](r, this, "URL")
	u.SetSearch(urlText(r, r.ToString(args.At(0))))
	u.reloadParams(r)
	return value.Undefined
}

func (u *urlData) reloadParams(r *value.Run) {
	if params, ok := value.DataOf[*searchParams](u.params); ok {
		params.decode(r, u.Search())
	}
}

func urlSearchParams(r *value.Run, this value.Value, _ value.Args) value.Value {
	return receiver[*urlData](r, this, "URL").searchParams(r)
}

func (u *urlData) searchParams(r *value.Run) value.Value {
	if u.params.IsUndefined() {
		o, _ := value.NewOpaque(r, searchParamsPrototype.InstanceShape(), searchParams{})
		u.params = o.Value()
		u.reloadParams(r)
	}
	return u.params
}

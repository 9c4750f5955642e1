package builtins

import (
	"encoding/hex"
	"strings"
	"unicode/utf16"

	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/internal/library/regex"
	"github.com/codemode/codemode/interp/value"
)

var (
	keyLastIndex = value.StaticKey("lastIndex")
	keyFlags     = value.StaticKey("flags")
	keySource    = value.StaticKey("source")

	regExpPrototype = value.NewSharedPrototype(value.ObjectPrototype)
	// regExpShape is that of a RegExp that overrides nothing.
	regExpShape = value.SharedShape(regExpPrototype, keyLastIndex).WithAttrs(value.LastIndexSlot, value.Writable)
)

// regExpFlags lists the flag getters in the order of their letters.
var regExpFlags = [...]struct {
	key    value.Key
	letter byte
}{
	{value.StaticKey("hasIndices"), 'd'}, {value.StaticKey("global"), 'g'}, {value.StaticKey("ignoreCase"), 'i'},
	{value.StaticKey("multiline"), 'm'}, {value.StaticKey("dotAll"), 's'}, {value.StaticKey("unicode"), 'u'},
	{value.StaticKey("unicodeSets"), 'v'}, {value.StaticKey("sticky"), 'y'},
}

func init() {
	realm.NewRegExp = func(r *value.Run, source, flags value.String) value.Value {
		return newRegExp(r, regExpPrototype, compilePattern(r, source, flags)).Value()
	}
	constructor := defineClass(class{name: "RegExp", length: 2, cost: scales(4),
		call: regExpCall, construct: regExpConstruct, prototype: regExpPrototype},
		method("escape", 1, scales(4), regExpEscape),
	)
	defineLastMatch(constructor)
	define("RegExp.prototype", regExpPrototype,
		method("exec", 1, scales(3), regExpExec).borrowing(value.Receiver),
		method("test", 1, scales(3), regExpTest).borrowing(value.Receiver),
		method("toString", 0, scales(6), regExpToString),
		getter("source", scales(2), regExpSource),
		getter("flags", fixed(6), regExpFlagLetters),
	)
	for _, flag := range regExpFlags {
		define("RegExp.prototype", regExpPrototype, getter(flag.key.Raw().Str().ASCII(), fixed(2), regExpFlag(flag.letter)))
	}
}

// pattern is a compiled regular expression, which any number of RegExps share.
type pattern struct {
	program       *regex.Program
	source, flags value.String
	cache         *patternCache
	groups        *value.Layout // of a match's `groups`; nil if none has a name
	mark          value.Mark
}

// patternCache spares a literal in a loop from being compiled at each turn.
type patternCache struct {
	compiled map[[2]string]*pattern
	// recent finds a pattern by the identity of its strings, as a literal repeats them.
	recent  [32]recentPattern
	matcher *regex.Matcher
	last    lastMatch
}

type recentPattern struct {
	source, flags value.String
	pattern       *pattern
}

// Trace empties the cache, so that only the patterns in use count.
func (c *patternCache) Trace(w *value.Walker) {
	if !w.Surveying() {
		c.compiled = nil
		clear(c.recent[:])
	}
	for _, p := range c.compiled {
		w.Visit(&regExp{p})
	}
	c.last.trace(w)
	if c.matcher != nil {
		w.Bytes(c.matcher.Size())
	}
}

func compilePattern(r *value.Run, source, flags value.String) *pattern {
	cache := value.StateOf[patternCache](r)
	recent := &cache.recent[source.Len()%len(cache.recent)]
	if recent.pattern == nil || recent.source != source || recent.flags != flags {
		*recent = recentPattern{source, flags, cache.compile(r, source, flags)}
	}
	return recent.pattern
}

func (c *patternCache) compile(r *value.Run, source, flags value.String) *pattern {
	if c.matcher == nil {
		c.matcher = regex.NewMatcher(r)
	}
	key := [2]string{r.WTF8(source), r.WTF8(flags)}
	r.Step(3 + (source.Len()+flags.Len())/value.BytesPerStep)
	if p := c.compiled[key]; p != nil {
		return p
	}
	program, err := regex.Compile(key[0], key[1], r)
	if err != nil {
		r.ThrowSyntaxError("%v", err)
	}
	r.Alloc(2 * value.SizeOf[pattern]())
	p := &pattern{program: program, source: source, flags: r.NewString(program.Flags().String()), cache: c}
	if names := program.Names(); len(names) > 0 {
		p.groups = &value.Layout{Bare: true}
		for _, group := range names {
			p.groups.Keys = append(p.groups.Keys, r.NewKey(group.Name))
		}
	}
	if c.compiled == nil {
		c.compiled = map[[2]string]*pattern{}
	}
	key[0], key[1] = strings.Clone(key[0]), strings.Clone(key[1])
	c.compiled[key] = p
	return p
}

func (p *pattern) has(flags regex.Flags) bool { return p.program.Flags().Has(flags) }
func (p *pattern) unicode() bool              { return p.has(regex.Unicode) }

// find returns the start and end of each group, or nil. They are valid until the next find of any pattern.
func (p *pattern) find(s value.String, from int, sticky bool) (spans []int) {
	c := p.cache
	if s.IsASCII() {
		spans = c.matcher.FindASCII(p.program, s.ASCII(), from, sticky)
	} else {
		spans = c.matcher.FindUTF16(p.program, s.Units(), from, sticky)
	}
	if spans != nil {
		c.last.subject, c.last.spans = s.Value(), append(c.last.spans[:0], spans...)
	}
	return spans
}

// regExp is the data of a RegExp.
type regExp struct{ *pattern }

func (re *regExp) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[regExp]())
	if w.First(&re.mark) {
		w.Bytes(value.SizeOf[pattern]() + re.program.Size())
		w.Value(re.source.Value())
		w.Value(re.flags.Value())
	}
}

func (re *regExp) Inspect(r *value.Run) inspect.View {
	return inspect.View{Text: regExpLiteral(r, escapeSource(r, re.source), re.flags)}
}

func asRegExp(v value.Value) *regExp {
	re, _ := value.DataOf[*regExp](v)
	return re
}

func newRegExp(r *value.Run, proto *value.Object, p *pattern) *value.Object {
	if proto == regExpPrototype {
		o, _ := value.NewOpaque(r, regExpShape, regExp{p})
		o.Slots()[0] = value.Int(0)
		return o
	}
	o, _ := value.NewOpaque(r, r.InstanceShape(proto), regExp{p})
	r.Put(o, keyLastIndex, value.Int(0), value.Writable)
	return o
}

func regExpCall(r *value.Run, _ value.Value, args value.Args) value.Value {
	if re := args.At(0); asRegExp(re) != nil && args.At(1).IsUndefined() && r.GetV(re, value.KeyConstructor) == r.Callee().Value() {
		return re
	}
	return regExpConstruct(r, nil, args).Value()
}

func regExpConstruct(r *value.Run, newTarget *value.Object, args value.Args) *value.Object {
	proto := r.ProtoFor(newTarget, regExpPrototype)
	var source, flags value.String
	if re := asRegExp(args.At(0)); re != nil {
		source, flags = re.source, re.flags
	} else if !args.At(0).IsUndefined() {
		source = heldString(r, args[0])
	}
	if !args.At(1).IsUndefined() {
		flags = r.ToString(args[1])
	}
	return newRegExp(r, proto, compilePattern(r, source, flags))
}

func regExpFlag(letter byte) value.Native {
	return func(r *value.Run, this value.Value, _ value.Args) value.Value {
		if this == regExpPrototype.Value() {
			return value.Undefined
		}
		return value.Bool(strings.IndexByte(receiver[*regExp](r, this, "RegExp").flags.ASCII(), letter) >= 0)
	}
}

func regExpFlagLetters(r *value.Run, this value.Value, _ value.Args) value.Value {
	o := objectReceiver(r, this, "RegExp")
	if o.Shape() == regExpShape {
		return asRegExp(this).flags.Value()
	}
	letters := r.NewBuilder()
	for _, flag := range regExpFlags {
		if r.Get(o, flag.key).Truthy() {
			letters.Byte(flag.letter)
		}
	}
	return letters.String().Value()
}

func regExpSource(r *value.Run, this value.Value, _ value.Args) value.Value {
	var source value.String
	if this != regExpPrototype.Value() {
		source = receiver[*regExp](r, this, "RegExp").source
	}
	return escapeSource(r, source).Value()
}

var lineBreakEscapes = map[uint16]string{'\n': "n", '\r': "r", 0x2028: "u2028", 0x2029: "u2029"}

// escapeSource returns a pattern as it would stand between slashes.
func escapeSource(r *value.Run, source value.String) value.String {
	if source.Len() == 0 {
		return r.NewString("(?:)")
	}
	r.Step(2 * source.Len())
	if source.IsASCII() && !strings.ContainsAny(source.ASCII(), "/\n\r") {
		return source
	}
	text := r.NewBuilder()
	escaped, inClass := false, false
	for i := range source.Len() {
		u := source.At(i)
		lineBreak := lineBreakEscapes[u]
		if !escaped && (lineBreak != "" || u == '/' && !inClass) {
			text.Byte('\\')
		}
		text.ASCII(lineBreak)
		if lineBreak == "" {
			text.Unit(u)
		}
		if !escaped && (u == '[' || u == ']') {
			inClass = u == '['
		}
		escaped = !escaped && u == '\\'
	}
	return text.String()
}

func regExpLiteral(r *value.Run, source, flags value.String) value.String {
	slash := r.Char('/').Value()
	return r.Join([]value.Value{slash, source.Value(), slash, flags.Value()})
}

func regExpToString(r *value.Run, this value.Value, _ value.Args) value.Value {
	o := objectReceiver(r, this, "RegExp")
	source := heldString(r, r.Get(o, keySource))
	return regExpLiteral(r, source, r.ToString(r.Get(o, keyFlags))).Value()
}

func regExpEscape(r *value.Run, _ value.Value, args value.Args) value.Value {
	if !args.At(0).IsString() {
		r.ThrowTypeError("RegExp.escape needs a string, not %s", r.Describe(args.At(0)))
	}
	s, text := args[0].Str(), r.NewBuilder()
	for at := 0; at < s.Len(); {
		r.Step(3)
		c, size := s.CodePointAt(at)
		switch {
		case at > 0 && c < 0x80 && value.DigitValue(byte(c)) < 36:
			text.Byte(byte(c))
		case strings.ContainsRune(`^$\.*+?()[]{}|/`, c):
			text.Byte('\\')
			text.Rune(c)
		case c >= '\t' && c <= '\r':
			text.ASCII(`\t\n\v\f\r`[2*(c-'\t'):][:2])
		case at == 0 && c < 0x80 && value.DigitValue(byte(c)) < 36,
			strings.ContainsRune(",-=<>#&!%:;@~'`\"", c), size == 1 && value.IsSpace(uint16(c)), utf16.IsSurrogate(c):
			r.Step(2)
			prefix, code := `\u`, []byte{byte(c >> 8), byte(c)}
			if c <= 0xFF {
				prefix, code = `\x`, code[1:]
			}
			text.ASCII(prefix)
			text.ASCIIBytes(hex.AppendEncode(make([]byte, 0, 4), code))
		default:
			text.Rune(c)
		}
		at += size
	}
	return text.String().Value()
}

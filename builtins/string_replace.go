package builtins

import (
	"encoding/binary"
	"strings"

	"github.com/codemode/codemode/internal/library/regex"
	"github.com/codemode/codemode/interp/value"
)

func init() {
	define("String.prototype", value.StringPrototype,
		method("replace", 2, scales(5), stringReplace(false)).borrowing(value.FirstArgument|value.SecondArgument),
		method("replaceAll", 2, scales(5), stringReplace(true)).borrowing(value.FirstArgument|value.SecondArgument),
	)
}

// replacer builds a subject with its matches replaced.
type replacer struct {
	subject   value.String
	callback  *value.Function // or else template
	template  value.String
	isLiteral bool // the template has no $
	text      value.Builder
	copied    int // how much of the subject is dealt with
	matched   bool
}

//go:noinline
func stringReplace(all bool) value.Native {
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		checkCoercible(r, this)
		isRegExp := asRegExp(args.At(0)) != nil
		if isRegExp && all {
			requireGlobal(r, args[0].Object())
		}
		x := replacer{subject: thisString(r, this), callback: args.At(1).Function()}
		var part value.String
		if !isRegExp {
			part = heldString(r, args.At(0))
		}
		if x.callback == nil {
			x.template = heldString(r, args.At(1))
			x.isLiteral = r.IndexOf(x.template, r.Char('$'), 0) < 0
		}
		if x.isLiteral && part.Len() > 0 && x.subject.IsASCII() && part.IsASCII() && x.template.IsASCII() {
			return replaceASCII(r, x.subject, part.ASCII(), x.template.ASCII(), all).Value()
		}
		x.text = r.NewBuilder()
		if isRegExp {
			x.replaceMatches(r, args[0].Object())
		} else {
			x.replaceText(r, part, all)
		}
		if !x.matched {
			x.text.String() // returns its block to the run
			return x.subject.Value()
		}
		x.text.Append(x.subject.View(x.copied, x.subject.Len()))
		return x.text.String().Value()
	}
}

// replaceASCII counts first, so that it can write straight into the result.
func replaceASCII(r *value.Run, subject value.String, part, replacement string, all bool) value.String {
	rest := subject.ASCII()
	count := 0
	if all {
		r.Step(len(rest) / 4)
		count = strings.Count(rest, part)
	} else {
		r.Step(len(rest) / 8)
		if strings.Contains(rest, part) {
			count = 1
		}
	}
	if count == 0 {
		return subject
	}
	r.Step(count)
	result, out := r.NewASCII(len(rest) + value.Product(count, len(replacement)) - count*len(part))
	if all && len(part) == 1 && len(replacement) == 1 {
		copy(out, rest)
		replaceByte(out, part[0], replacement[0])
		return result
	}
	for range count {
		at := strings.Index(rest, part)
		out = out[copy(out, rest[:at]):]
		out = out[copy(out, replacement):]
		rest = rest[at+len(part):]
	}
	copy(out, rest)
	return result
}

// replaceByte works on eight ASCII characters at a time.
func replaceByte(text []byte, from, to byte) {
	const ones = 0x0101010101010101
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		differs := ((word ^ ones*uint64(from)) + ones*0x7F) >> 7 & ones
		binary.LittleEndian.PutUint64(text, word^(differs^ones)*uint64(from^to))
	}
	for i, c := range text {
		if c == from {
			text[i] = to
		}
	}
}

func (x *replacer) replaceText(r *value.Run, part value.String, all bool) {
	for from := 0; from <= x.subject.Len(); {
		at := r.IndexOf(x.subject, part, from)
		if at < 0 {
			return
		}
		if x.isLiteral {
			x.replaceLiteral(r, at, at+part.Len())
		} else {
			x.replace(r, &match{subject: x.subject, spans: []int{at, at + part.Len()}})
		}
		from = at + max(part.Len(), 1)
		if !all {
			return
		}
	}
}

// reserve makes room for a result of that length.
func (x *replacer) reserve(length int) {
	const longText = 128 // a shorter one is worth narrowing, if it can be
	if !x.subject.IsASCII() && length > longText {
		x.text.GrowWide(length)
	} else {
		x.text.Grow(length)
	}
}

// replaceLiteral is replace for a template that needs nothing of the match.
func (x *replacer) replaceLiteral(r *value.Run, start, end int) {
	r.Step(2)
	if !x.matched {
		x.reserve(x.subject.Len() - (end - start) + x.template.Len())
	}
	x.text.Append(x.subject.View(x.copied, start))
	x.text.Append(x.template)
	x.copied, x.matched = end, true
}

func (x *replacer) replaceMatches(r *value.Run, o *value.Object) {
	global, unicode := searchFlags(r, o)
	if !global {
		if m, ok := execute(r, o, x.subject); ok {
			x.replace(r, &m)
		}
		return
	}
	setLastIndex(r, o, value.Int(0))
	if o.Shape() == regExpShape {
		x.replaceAllOf(r, asRegExp(o.Value()).pattern)
		return
	}
	for m, ok := executeNext(r, o, x.subject, unicode); ok; m, ok = executeNext(r, o, x.subject, unicode) {
		// JavaScript finds every match first, so a callback sees lastIndex at zero and cannot move the search.
		next := lastIndex(r, o)
		if !next.IsNumber() {
			r.Hold(next)
		}
		setLastIndex(r, o, value.Int(0))
		x.replace(r, &m)
		setLastIndex(r, o, next)
	}
}

// replaceAllOf serves a RegExp that overrides nothing, where no script can see lastIndex move.
func (x *replacer) replaceAllOf(r *value.Run, p *pattern) {
	m := match{subject: x.subject, pattern: p}
	sticky, unicode := p.has(regex.Sticky), p.unicode()
	for from := 0; from <= x.subject.Len(); {
		r.Step(2)
		m.spans = p.find(x.subject, from, sticky)
		if m.spans == nil {
			return
		}
		from = m.spans[1]
		if from == m.spans[0] {
			from = advance(x.subject, from, unicode)
		}
		x.replace(r, &m)
	}
}

// replace is done with the spans of m before any script code can run.
func (x *replacer) replace(r *value.Run, m *match) {
	start := m.start(r)
	end := min(start+m.length(r), x.subject.Len())
	r.Step(1)
	if start < x.copied {
		return
	}
	if x.isLiteral {
		x.replaceLiteral(r, start, end)
		return
	}
	r.Step(2)
	x.text.Append(x.subject.View(x.copied, start))
	if x.callback != nil {
		x.text.Append(r.ToString(x.call(r, m, start)))
	} else {
		x.expand(r, m, start, end)
	}
	x.copied, x.matched = end, true
}

func (x *replacer) call(r *value.Run, m *match, start int) value.Value {
	count := m.groupCount(r)
	groups := m.named(r, func(i int) value.Value { return m.group(r, i) })
	argc := count + 2
	if !groups.IsUndefined() {
		argc++
	}
	f := r.Push(x.callback, value.Undefined, argc)
	args := f.Args()
	args[argc-1] = groups
	for i := range count {
		args[i] = m.group(r, i)
	}
	args[count], args[count+1] = value.Int(start), x.subject.Value()
	return f.Invoke()
}

// expand writes the template with its $ patterns filled in.
func (x *replacer) expand(r *value.Run, m *match, start, end int) {
	t, dollar := x.template, r.Char('$')
	for {
		at := r.IndexOf(t, dollar, 0)
		if at < 0 || at == t.Len()-1 {
			x.text.Append(t)
			return
		}
		x.text.Append(t.View(0, at))
		t = t.View(at+1, t.Len())
		used := 1
		switch t.At(0) {
		case '$':
			x.text.Byte('$')
		case '&':
			x.text.Append(m.group(r, 0).Str())
		case '`':
			x.text.Append(x.subject.View(0, start))
		case '\'':
			x.text.Append(x.subject.View(end, x.subject.Len()))
		default:
			var group value.Value
			group, used = referredGroup(r, m, t)
			if used == 0 {
				x.text.Byte('$')
			} else if !group.IsUndefined() {
				x.text.Append(r.ToString(group))
			}
		}
		t = t.View(used, t.Len())
	}
}

// referredGroup reads `1`, `01` or `<name>` at the start of t. It uses no units if there is no such group.
func referredGroup(r *value.Run, m *match, t value.String) (group value.Value, used int) {
	if t.At(0) == '<' {
		groups, end := m.named(r, func(i int) value.Value { return m.group(r, i) }), r.IndexOf(t, r.Char('>'), 0)
		if groups.IsUndefined() || end < 0 {
			return value.Undefined, 0
		}
		return r.GetV(groups, r.StringKey(t.View(1, end))), end + 1
	}
	count, n := m.groupCount(r), 0
	for used < min(2, t.Len()) && t.At(used)-'0' <= 9 && 10*n+int(t.At(used)-'0') < count {
		n = 10*n + int(t.At(used)-'0')
		used++
	}
	if n == 0 {
		return value.Undefined, 0
	}
	return m.group(r, n), used
}

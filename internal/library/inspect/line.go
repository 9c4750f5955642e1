package inspect

import (
	"github.com/codemode/codemode/internal/wire/jsoncodec"
	"github.com/codemode/codemode/interp/value"
)

// Line prints the arguments of console.log: strings as they are, other values
// as Value does, and a first string as a format for those that follow.
func Line(r *value.Run, values ...value.Value) value.String {
	if len(values) == 1 && values[0].IsString() {
		return values[0].Str()
	}
	p := newPrinter(r)
	used := 0
	if len(values) > 0 && values[0].IsString() {
		used = len(values) - len(p.format(values[0].Str(), values[1:]))
	}
	for i := used; i < len(values); i++ {
		if i > 0 {
			p.text.Byte(' ')
		}
		p.argument(values[i])
	}
	return p.text.String()
}

func (p *printer) argument(v value.Value) {
	if v.IsString() {
		p.r.Step(1)
		p.raw(v.Str())
	} else {
		p.root(v)
	}
}

// format writes text with its specifiers replaced, and returns the unused arguments.
func (p *printer) format(text value.String, args []value.Value) []value.Value {
	p.r.Step(text.Len() / 4)
	done := 0
	for i := 0; i < text.Len()-1; i++ {
		if text.At(i) != '%' {
			continue
		}
		p.r.Step(valueSteps)
		p.raw(text.View(done, i))
		done, i = i, i+1
		if letter := text.At(i); letter == '%' {
			done = i
		} else if len(args) > 0 && p.specifier(letter, args[0]) {
			done, args = i+1, args[1:]
		}
	}
	p.raw(text.View(done, text.Len()))
	return args
}

// specifier writes v as %letter asks, and reports false if that is no specifier.
func (p *printer) specifier(letter uint16, v value.Value) bool {
	switch letter {
	case 's':
		if p.hasOwnConversion(v.Object()) {
			v = p.r.ToString(v).Value()
		}
		p.argument(v)
	case 'd', 'i', 'f':
		p.root(p.numeric(letter, v))
	case 'j':
		if text, ok := jsoncodec.Stringify(p.r, v, jsoncodec.Format{}); ok {
			p.raw(text)
		} else {
			p.root(value.Undefined)
		}
	case 'o', 'O':
		p.root(v)
	case 'c': // CSS, which text has no use for
	default:
		return false
	}
	return true
}

// hasOwnConversion reports whether o, which may be nil, is a function or is
// turned into a string by the script's own code.
func (p *printer) hasOwnConversion(o *value.Object) bool {
	for _, key := range [...]value.Key{value.KeyToString, value.SymbolToPrimitive.Key()} {
		if _, holder := p.r.Lookup(o, key); holder != nil && (!holder.Shared() || o.Class() == value.ClassFunction) {
			return true
		}
	}
	return false
}

func (p *printer) numeric(letter uint16, v value.Value) value.Value {
	switch {
	case v.IsSymbol():
		return value.NaN
	case letter == 'f':
		return value.Number(p.r.ParseFloat(p.r.ToString(v)))
	case v.IsBigInt():
		return v
	case letter == 'i':
		return value.Number(p.r.ParseInt(p.r.ToString(v), 0))
	}
	return value.Number(p.r.ToNumber(v))
}

package builtins

import (
	"math"
	"slices"
	"strings"

	"github.com/codemode/codemode/interp/value"
)

func init() {
	define("String.prototype", value.StringPrototype,
		method("indexOf", 1, scales(3), stringIndexOf).withShortcut(ofTwoStrings(func(r *value.Run, s, part value.String) value.Value {
			return value.Int(r.IndexOf(s, part, 0))
		})),
		method("lastIndexOf", 1, scales(3), stringLastIndexOf),
		method("includes", 1, scales(3), stringIncludes).withShortcut(ofTwoStrings(func(r *value.Run, s, part value.String) value.Value {
			return value.Bool(r.IndexOf(s, part, 0) >= 0)
		})),
		method("startsWith", 1, scales(3), stringStartsWith).withShortcut(ofTwoStrings(func(r *value.Run, s, part value.String) value.Value {
			return value.Bool(occursAt(r, s, part, 0))
		})),
		method("endsWith", 1, scales(3), stringEndsWith).withShortcut(ofTwoStrings(func(r *value.Run, s, part value.String) value.Value {
			return value.Bool(occursAt(r, s, part, s.Len()-part.Len()))
		})),
		method("split", 2, scales(4), stringSplit).borrowing(value.FirstArgument),
	)
}

// ofTwoStrings makes a shortcut for a search of one whole string for another.
//
//go:noinline
func ofTwoStrings(search func(r *value.Run, s, part value.String) value.Value) value.Shortcut {
	return func(r *value.Run, this, part, _ value.Value) (value.Value, bool) {
		if !this.IsString() || !part.IsString() {
			return value.Undefined, false
		}
		return search(r, this.Str(), part.Str()), true
	}
}

func occursAt(r *value.Run, s, part value.String, at int) bool {
	if s.IsASCII() && part.IsASCII() {
		r.Step(part.Len() / (4 * value.BytesPerStep))
		return at >= 0 && at <= s.Len() && strings.HasPrefix(s.ASCII()[at:], part.ASCII())
	}
	return at >= 0 && at+part.Len() <= s.Len() && r.EqualStrings(s.View(at, at+part.Len()), part)
}

func stringIndexOf(r *value.Run, this value.Value, args value.Args) value.Value {
	s, part := thisString(r, this), heldString(r, args.At(0))
	return value.Int(r.IndexOf(s, part, clampedIndex(r, args.At(1), s.Len(), 0)))
}

func stringLastIndexOf(r *value.Run, this value.Value, args value.Args) value.Value {
	s, part := thisString(r, this), heldString(r, args.At(0))
	at := s.Len() - part.Len()
	if from := r.ToNumber(args.At(1)); !math.IsNaN(from) {
		at = int(min(max(from, 0), float64(at)))
	}
	return value.Int(lastIndexOf(r, s, part, at))
}

// lastIndexOf returns where part last occurs in s at or before the given position, or -1.
func lastIndexOf(r *value.Run, s, part value.String, at int) int {
	const longPart = 8 // comparing a longer one at each candidate could cost more than hashing does
	switch {
	case at < 0:
		return -1
	case part.Len() == 0:
		return at
	case part.Len() > longPart && s.IsASCII() && part.IsASCII():
		found := strings.LastIndex(s.ASCII()[:at+part.Len()], part.ASCII())
		r.Step((at + part.Len() - found) / 4)
		return found
	}
	for ; at >= 0; at-- {
		candidate := lastIndexOfUnit(s.View(0, at+1), part.At(0))
		r.Step(1 + (at-candidate)/16)
		at = candidate
		if occursAt(r, s, part, at) {
			return at
		}
	}
	return -1
}

func lastIndexOfUnit(s value.String, unit uint16) int {
	switch {
	case !s.IsASCII():
		for i, u := range slices.Backward(s.Units()) {
			if u == unit {
				return i
			}
		}
	case unit < 0x80:
		return strings.LastIndexByte(s.ASCII(), byte(unit))
	}
	return -1
}

// searchText reads the receiver and the text that includes, startsWith or endsWith looks for.
func searchText(r *value.Run, this value.Value, args value.Args) (s, part value.String) {
	s = thisString(r, this)
	if asRegExp(args.At(0)) != nil {
		r.Throw(r.Errorf(value.TypeErrorPrototype, "First argument to String.prototype.%s must not be a regular expression",
			r.Callee().Code.Name.ASCII()).Hint("Use pattern.test(text).").Value())
	}
	return s, heldString(r, args.At(0))
}

func stringIncludes(r *value.Run, this value.Value, args value.Args) value.Value {
	s, part := searchText(r, this, args)
	return value.Bool(r.IndexOf(s, part, clampedIndex(r, args.At(1), s.Len(), 0)) >= 0)
}

func stringStartsWith(r *value.Run, this value.Value, args value.Args) value.Value {
	s, part := searchText(r, this, args)
	return value.Bool(occursAt(r, s, part, clampedIndex(r, args.At(1), s.Len(), 0)))
}

func stringEndsWith(r *value.Run, this value.Value, args value.Args) value.Value {
	s, part := searchText(r, this, args)
	return value.Bool(occursAt(r, s, part, clampedIndex(r, args.At(1), s.Len(), s.Len())-part.Len()))
}

func stringSplit(r *value.Run, this value.Value, args value.Args) value.Value {
	s, limit := thisString(r, this), value.MaxArrayLength
	if !args.At(1).IsUndefined() {
		limit = int(uint32(value.Int32(r.ToNumber(args[1]))))
	}
	parts := r.NewArray(min(likelyParts(r, s, args.At(0)), limit))
	r.Hold(parts.Value())
	if re := asRegExp(args.At(0)); re != nil {
		splitAtMatches(r, parts, s, re.pattern, limit)
	} else if separator := heldString(r, args.At(0)); args.At(0).IsUndefined() {
		r.Append(parts, s.Value())
	} else {
		splitAtText(r, parts, s, separator, limit)
	}
	if len(parts.Elements) > limit {
		r.Resize(parts, limit)
	}
	return parts.Value()
}

// likelyParts counts the parts of a split where that is quick, and else guesses.
func likelyParts(r *value.Run, s value.String, separator value.Value) int {
	if !s.IsASCII() || !separator.IsString() || separator.Str().Len() != 1 || !separator.Str().IsASCII() {
		return 4
	}
	r.Step(s.Len() / (4 * value.BytesPerStep))
	return strings.Count(s.ASCII(), separator.Str().ASCII()) + 1
}

func splitAtText(r *value.Run, parts *value.Array, s, separator value.String, limit int) {
	if separator.Len() == 0 {
		count := min(s.Len(), limit)
		r.Reserve(parts, count)
		for i := range count {
			r.Append(parts, r.Char(s.At(i)).Value())
		}
		return
	}
	from := 0
	for len(parts.Elements) < limit {
		to := r.IndexOf(s, separator, from)
		if to < 0 {
			r.Append(parts, r.Substring(s, from, s.Len()).Value())
			return
		}
		r.Append(parts, r.Substring(s, from, to).Value())
		from = to + separator.Len()
	}
}

func splitAtMatches(r *value.Run, parts *value.Array, s value.String, p *pattern, limit int) {
	from := 0
	for at := 0; at < s.Len() && len(parts.Elements) < limit; {
		spans := p.find(s, at, false)
		switch {
		case spans == nil || spans[0] == s.Len():
			at = s.Len()
		case spans[1] <= from:
			at = advance(s, at, p.unicode())
		default:
			r.Append(parts, r.Substring(s, from, spans[0]).Value())
			m := match{subject: s, spans: spans}
			for i := 1; i < p.program.Groups(); i++ {
				r.Append(parts, m.group(r, i))
			}
			from, at = spans[1], spans[1]
		}
	}
	if s.Len() > 0 || p.find(s, 0, true) == nil {
		r.Append(parts, r.Substring(s, from, s.Len()).Value())
	}
}

package builtins

import (
	"github.com/codemode/codemode/interp/value"
)

// lastMatch is the run's latest match of any pattern, which RegExp.$1 and its kin read.
type lastMatch struct {
	subject value.String
	spans   []int
}

func (m *lastMatch) trace(w *value.Walker) {
	w.Value(m.subject.Value())
	w.Bytes(cap(m.spans) * value.SizeOf[int]())
}

func (m *lastMatch) group(i int) (from, to int) {
	if 2*i >= len(m.spans) || m.spans[2*i] < 0 {
		return 0, 0
	}
	return m.spans[2*i], m.spans[2*i+1]
}

func defineLastMatch(constructor *value.Object) {
	define("RegExp", constructor,
		lastMatchPart("input", func(m *lastMatch) (int, int) { return 0, m.subject.Len() }),
		lastMatchPart("lastMatch", func(m *lastMatch) (int, int) { return m.group(0) }),
		lastMatchPart("lastParen", func(m *lastMatch) (int, int) { return m.group(max(len(m.spans)/2-1, 1)) }),
		lastMatchPart("leftContext", func(m *lastMatch) (int, int) { return 0, m.spans[0] }),
		lastMatchPart("rightContext", func(m *lastMatch) (int, int) { return m.spans[1], m.subject.Len() }),
	)
	for i, name := range [...]string{"$1", "$2", "$3", "$4", "$5", "$6", "$7", "$8", "$9"} {
		define("RegExp", constructor, lastMatchPart(name, func(m *lastMatch) (int, int) { return m.group(i + 1) }))
	}
}

func lastMatchPart(name string, part func(*lastMatch) (from, to int)) row {
	return getter(name, fixed(3), func(r *value.Run, _ value.Value, _ value.Args) value.Value {
		m := &value.StateOf[patternCache](r).last
		if m.spans == nil {
			return value.String{}.Value()
		}
		from, to := part(m)
		return r.Substring(m.subject, from, to).Value()
	})
}

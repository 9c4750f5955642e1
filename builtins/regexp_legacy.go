package builtins

import (
	"github.com/codemode/codemode/interp/value"
)

// lastMatch is the run's latest match of any pattern, which RegExp.$1 and its kin read.
type lastMatch struct {
	subject value.Value // a string, or undefined if it was dropped
	spans   []int
	wanted  bool // the run has read it before
}

// maxUnwantedSubject is the longest subject that is kept alive for a run that may never read it.
const maxUnwantedSubject = 1 << 16

func (m *lastMatch) trace(w *value.Walker) {
	if !w.Surveying() && !m.wanted && m.subject.IsString() && m.length() > maxUnwantedSubject {
		m.subject = value.Undefined
	}
	w.Slot(&m.subject)
	w.Bytes(cap(m.spans) * value.SizeOf[int]())
}

func (m *lastMatch) length() int { return m.subject.Str().Len() }

func (m *lastMatch) group(i int) (from, to int) {
	if 2*i >= len(m.spans) || m.spans[2*i] < 0 {
		return 0, 0
	}
	return m.spans[2*i], m.spans[2*i+1]
}

func defineLastMatch(constructor *value.Object) {
	define("RegExp", constructor,
		lastMatchPart("input", func(m *lastMatch) (int, int) { return 0, m.length() }),
		lastMatchPart("lastMatch", func(m *lastMatch) (int, int) { return m.group(0) }),
		lastMatchPart("lastParen", func(m *lastMatch) (int, int) { return m.group(max(len(m.spans)/2-1, 1)) }),
		lastMatchPart("leftContext", func(m *lastMatch) (int, int) { return 0, m.spans[0] }),
		lastMatchPart("rightContext", func(m *lastMatch) (int, int) { return m.spans[1], m.length() }),
	)
	for i, name := range [...]string{"$1", "$2", "$3", "$4", "$5", "$6", "$7", "$8", "$9"} {
		define("RegExp", constructor, lastMatchPart(name, func(m *lastMatch) (int, int) { return m.group(i + 1) }))
	}
}

func lastMatchPart(name string, part func(*lastMatch) (from, to int)) row {
	return getter(name, fixed(3), func(r *value.Run, _ value.Value, _ value.Args) value.Value {
		m := &value.StateOf[patternCache](r).last
		m.wanted = true
		if m.spans == nil {
			return value.String{}.Value()
		}
		if m.subject.IsUndefined() {
			r.Throw(r.Errorf(value.RangeErrorPrototype, "RegExp.%s is gone: the long text of the last match was freed", name).
				Hint("Keep the match and read its groups: `const m = re.exec(text)`, then m[1].").Value())
		}
		from, to := part(m)
		return r.Substring(m.subject.Str(), from, to).Value()
	})
}

package interp

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// joinedLength compiles the length of a sum or a template without making the string.
// A script that measures before it appends would otherwise copy its text at each turn:
//
//	if ((text + line).length < max) text += "\n" + line;
func (c *compiler) joinedLength(e *parser.Member) (operand, bool) {
	if e.Name != "length" || e.Optional || c.suspends(e.Object) {
		return operand{}, false
	}
	switch object := e.Object.(type) {
	case *parser.Template:
		return c.templateLength(object), true
	case *parser.Binary:
		if object.Op == parser.OpAdd {
			return c.sumLength(e, object), true
		}
	}
	return operand{}, false
}

func (c *compiler) templateLength(e *parser.Template) operand {
	fixed, pos := 0, position(e)
	for _, chunk := range e.Chunks {
		fixed += c.str(chunk.Cooked).Len()
	}
	parts := c.operands(e.Exprs, c.expr)
	c.unpaid += nodesPerStep * len(parts)
	return computed(func(f *value.Frame) value.Value {
		length := fixed
		for i := range parts {
			length += toText(f, parts[i].get(f), pos).Str().Len()
		}
		f.Run.CheckStringLength(length)
		return value.Int(length)
	})
}

// addends returns a, b and c for a + b + c.
func addends(e parser.Expr) (list []parser.Expr) {
	for {
		sum, ok := e.(*parser.Binary)
		if !ok || sum.Op != parser.OpAdd {
			list = append(list, e)
			slices.Reverse(list)
			return list
		}
		list, e = append(list, sum.Right), sum.Left
	}
}

func (c *compiler) sumLength(e *parser.Member, sum *parser.Binary) operand {
	parts := c.operands(addends(sum), c.second)
	c.unpaid += nodesPerStep * len(parts)
	plus, site := &binary{op: parser.OpAdd, pos: position(sum)}, c.siteOf(e, operand{})
	return computed(func(f *value.Frame) value.Value {
		r, first, rest := f.Run, parts[0].get(f), parts[1:]
		for ; !first.IsString() && len(rest) > 0; rest = rest[1:] {
			first = plus.add(f, first, rest[0].after(f, first))
		}
		if !first.IsString() {
			return site.load(f, first)
		}
		length := first.Str().Len()
		for i := range rest {
			part := rest[i].get(f)
			f.Pos = plus.pos
			length += r.ToString(r.ToPrimitive(part, value.HintDefault)).Len()
			r.CheckStringLength(length)
		}
		return value.Int(length)
	})
}

package check

import (
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/codemode/codemode/internal/plain"
	"github.com/codemode/codemode/parser"
)

// appendLiteral appends the JSON that e would become, if all of e is literal.
func (c *checker) appendLiteral(out []byte, e parser.Expr) ([]byte, bool) {
	c.Run.Step(4)
	switch e := e.(type) {
	case *parser.NullLit:
		return append(out, "null"...), true
	case *parser.BoolLit:
		return strconv.AppendBool(out, e.Value), true
	case *parser.NumberLit:
		return c.Run.AppendNumber(out, e.Value), !math.IsInf(e.Value, 0)
	case *parser.Unary:
		if number, ok := e.Operand.(*parser.NumberLit); ok && e.Op == parser.OpNeg {
			return c.appendLiteral(out, &parser.NumberLit{Value: -number.Value})
		}
	case *parser.StringLit:
		return appendText(out, e.Value)
	case *parser.Template:
		if len(e.Exprs) == 0 {
			return appendText(out, e.Chunks[0].Cooked)
		}
	case *parser.ArrayLit:
		return c.appendArray(out, e)
	case *parser.ObjectLit:
		return c.appendObject(out, e)
	}
	return nil, false
}

func appendText(out []byte, text string) ([]byte, bool) {
	return plain.AppendQuoted(out, text), utf8.ValidString(text)
}

func (c *checker) appendArray(out []byte, e *parser.ArrayLit) (_ []byte, ok bool) {
	out = append(out, '[')
	for i, element := range e.Elements {
		if i > 0 {
			out = append(out, ',')
		}
		if out, ok = c.appendLiteral(out, element); !ok {
			return nil, false
		}
	}
	return append(out, ']'), true
}

func (c *checker) appendObject(out []byte, e *parser.ObjectLit) (_ []byte, ok bool) {
	out = append(out, '{')
	seen := map[string]bool{}
	for i, property := range e.Properties {
		key, named := property.Key.(*parser.StringLit)
		if property.Kind != parser.PropertyValue || !named || seen[key.Value] {
			return nil, false
		}
		if seen[key.Value] = true; i > 0 {
			out = append(out, ',')
		}
		if out, ok = appendText(out, key.Value); !ok {
			return nil, false
		}
		if out, ok = c.appendLiteral(append(out, ':'), property.Value); !ok {
			return nil, false
		}
	}
	return append(out, '}'), true
}

package check

import (
	"math"
	"unicode/utf8"

	"github.com/codemode/codemode/internal/wire/plain"
	"github.com/codemode/codemode/parser"
)

// computed stands for a value that only the run can tell.
var computed plain.Node

// sketch returns the data that e would become, as far as the source tells.
func (c *checker) sketch(e parser.Expr) plain.Node {
	c.Run.Step(8)
	switch e := e.(type) {
	case *parser.NullLit:
		return plain.NewNull()
	case *parser.BoolLit:
		return plain.NewBool(e.Value)
	case *parser.NumberLit:
		return c.sketchNumber(e.Value)
	case *parser.Unary:
		if number, ok := e.Operand.(*parser.NumberLit); ok && e.Op == parser.OpNeg {
			return c.sketchNumber(-number.Value)
		}
	case *parser.StringLit:
		return sketchText(e.Value)
	case *parser.Template:
		if len(e.Exprs) == 0 {
			return sketchText(e.Chunks[0].Cooked)
		}
	case *parser.ArrayLit:
		return c.sketchArray(e)
	case *parser.ObjectLit:
		return c.sketchObject(e)
	}
	return computed
}

func (c *checker) sketchNumber(n float64) plain.Node {
	if math.IsInf(n, 0) {
		return computed
	}
	return plain.NewNumber(string(c.Run.AppendNumber(nil, n)))
}

func sketchText(text string) plain.Node {
	if !utf8.ValidString(text) {
		return computed
	}
	return plain.NewString(text)
}

func (c *checker) sketchArray(e *parser.ArrayLit) plain.Node {
	var items []plain.Node
	for _, element := range e.Elements {
		if _, spread := element.(*parser.Spread); spread {
			return computed
		}
		items = append(items, c.sketch(element))
	}
	return plain.NewArray(items...)
}

// sketchObject gives up on an object that may turn into another value, by toJSON or
// then. A spread or a computed key may bring those in.
func (c *checker) sketchObject(e *parser.ObjectLit) plain.Node {
	var members []plain.Node
	seen := map[string]bool{}
	for _, property := range e.Properties {
		key, named := property.Key.(*parser.StringLit)
		if property.Kind != parser.PropertyValue || !named || seen[key.Value] || !utf8.ValidString(key.Value) {
			return computed
		}
		member := c.sketch(property.Value)
		if member.Kind() == plain.Missing && (key.Value == "toJSON" || key.Value == "then") {
			return computed
		}
		seen[key.Value] = true
		members = append(members, member.Named(key.Value))
	}
	return plain.NewObject(members...)
}

package interp

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// maxRankingPath is the most links, as in `a.b.c`, from a comparator's argument to its part.
const maxRankingPath = 4

// ranking returns the Ranking that fn is, or nil.
func (u *unit) ranking(fn *parser.Function) *value.Ranking {
	difference := leadingDifference(fn)
	if difference == nil {
		return nil
	}
	left, path := u.argumentPart(fn, difference.Left, maxRankingPath)
	right, otherPath := u.argumentPart(fn, difference.Right, maxRankingPath)
	if left < 0 || right < 0 || left == right || !slices.EqualFunc(path, otherPath, u.r.SameKey) {
		return nil
	}
	u.charge(value.SizeOf[value.Ranking]() + cap(path)*value.SizeOf[value.Key]())
	return &value.Ranking{Path: path, Descending: left == 1}
}

// leadingDifference returns the `x - y` of a function of two parameters that only returns `x - y || …`.
func leadingDifference(fn *parser.Function) *parser.Binary {
	if len(fn.Params) != 2 || fn.Rest != nil || len(fn.Body) != 1 || fn.Async || fn.Generator {
		return nil
	}
	result, ok := fn.Body[0].(*parser.Return)
	if !ok {
		return nil
	}
	for e := result.Value; ; {
		if or, ok := e.(*parser.Logical); ok && or.Op == parser.OpOr {
			e = or.Left
		} else if difference, ok := e.(*parser.Binary); ok && difference.Op == parser.OpSub {
			return difference
		} else {
			return nil
		}
	}
}

// argumentPart returns which argument e is a part of, or -1, and the keys that lead to that part.
func (u *unit) argumentPart(fn *parser.Function, e parser.Expr, links int) (argument int, path []value.Key) {
	if links < 0 {
		return -1, nil
	}
	switch e := e.(type) {
	case *parser.Ident:
		return u.boundPart(fn, e)
	case *parser.Member:
		argument, path = u.argumentPart(fn, e.Object, links-1)
		return argument, append(path, u.r.StringKey(u.str(e.Name)))
	case *parser.Index:
		if n, ok := e.Key.(*parser.NumberLit); ok && n.Value == float64(uint16(n.Value)) {
			argument, path = u.argumentPart(fn, e.Object, links-1)
			return argument, append(path, u.r.IndexKey(int64(n.Value)))
		}
	}
	return -1, nil
}

// boundPart is argumentPart for a parameter, or for a name in one such as `[, count]`.
func (u *unit) boundPart(fn *parser.Function, name *parser.Ident) (argument int, path []value.Key) {
	isName := func(e parser.Element) bool {
		id, ok := e.Target.(*parser.Ident)
		return ok && id.Binding == name.Binding
	}
	for i, param := range fn.Params {
		if isName(param) {
			return i, nil
		}
		if p, ok := param.Target.(*parser.ArrayPattern); ok && localTargets(p, true) != nil {
			if at := slices.IndexFunc(p.Elements, isName); at >= 0 {
				return i, []value.Key{u.r.IndexKey(int64(at))}
			}
		}
	}
	return -1, nil
}

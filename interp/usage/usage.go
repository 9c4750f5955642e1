// Package usage follows values through a script's text, to tell a test for a property
// from a use of it. It is not API.
package usage

import (
	"github.com/codemode/codemode/parser"
)

// Use is what a script does with a value. A lower one shows more clearly that it expects undefined.
type Use uint8

const (
	// Tested is a look at whether the value is there: `x ?? y`, `if (x)`, `x?.y`.
	Tested Use = iota
	// Compared is a test for one value: `x === "open"`.
	Compared
	// Used is anything else.
	Used
)

// OfRead returns the use of the property that is read by the text that ends at end. A
// script that tests for a name anywhere knows that it is optional.
func (u *Index) OfRead(end parser.Pos) Use {
	read := u.readAt[end]
	if read == nil || u.ofName(read) == Tested {
		return Tested
	}
	return u.of(read)
}

// ofName returns the lowest use of all properties that have the name in n.
func (u *Index) ofName(n parser.Node) Use {
	name, ok := propertyName(n)
	if !ok {
		return Used
	}
	return lowest(u.names, name, u.readsOf[name], u.of)
}

// lowest returns the lowest use of nodes, and works it out once for each key.
func lowest[K comparable](known map[K]Use, key K, nodes []parser.Node, of func(parser.Node) Use) Use {
	if _, ok := known[key]; !ok {
		known[key] = Used // for a value that flows back to itself
		for _, n := range nodes {
			known[key] = min(of(n), known[key])
		}
	}
	return known[key]
}

// of returns the use of the value of n.
func (u *Index) of(n parser.Node) Use {
	const maxDepth = 40
	if u.depth == maxDepth {
		return Used
	}
	u.depth++
	defer func() { u.depth-- }()

	if target, ok := u.targets[n]; ok {
		return u.ofTarget(target)
	}
	switch parent := u.parents[n].(type) {
	case *parser.If, *parser.For, *parser.DoWhile:
		return Tested
	case *parser.Switch:
		return Compared
	case *parser.Chain, *parser.Await, *parser.Sequence:
		return u.of(parent)
	case *parser.Member:
		return testedIf(parent.Optional)
	case *parser.Index:
		return testedIf(parent.Optional && parent.Object == n)
	case *parser.Unary:
		return testedIf(parent.Op == parser.OpNot || parent.Op == parser.OpTypeof)
	case *parser.Logical:
		return u.unlessTest(parent, parent.Left == n)
	case *parser.Conditional:
		return u.unlessTest(parent, parent.Test == n)
	case *parser.Binary:
		return ofOperand(parent)
	case *parser.Call:
		return testedIf(parent.Callee == n && parent.Optional || parent.Callee != n && isTypeTest(parent.Callee))
	case *parser.Return:
		return u.ofResult(parent)
	case *parser.ArrayLit:
		return testedIf(u.isFiltered(parent))
	case *parser.ObjectLit:
		return min(testedIf(u.keys[n] == nil), u.ofName(u.keys[n]))
	case *parser.Assign:
		if parent.Value == n {
			return min(u.ofTarget(parser.Element{Target: parent.Target}), u.of(parent))
		}
		return testedIf(parent.Op == parser.OpCoalesce || parent.Op == parser.OpOr || parent.Op == parser.OpAnd)
	}
	return Used
}

func testedIf(isTest bool) Use {
	if isTest {
		return Tested
	}
	return Used
}

func (u *Index) unlessTest(whole parser.Node, isTest bool) Use {
	if isTest {
		return Tested
	}
	return u.of(whole)
}

func ofOperand(e *parser.Binary) Use {
	switch e.Op {
	case parser.OpEq, parser.OpNotEq, parser.OpStrictEq, parser.OpStrictNotEq:
		if isFlag(e.Left) || isFlag(e.Right) {
			return Tested
		}
		return Compared
	}
	return testedIf(e.Op == parser.OpInstanceof)
}

// isFlag reports whether e is undefined, null, true or false.
func isFlag(e parser.Expr) bool {
	switch e := e.(type) {
	case *parser.NullLit, *parser.BoolLit:
		return true
	case *parser.Ident:
		return e.Name == "undefined"
	case *parser.Unary:
		return e.Op == parser.OpVoid
	}
	return false
}

func (u *Index) ofTarget(e parser.Element) Use {
	id, isName := e.Target.(*parser.Ident)
	switch {
	case e.Default != nil:
		return Tested
	case !isName:
		return u.ofName(e.Target)
	case id.Binding == nil:
		return Used
	case len(u.mentions[id.Binding]) == 1 && !id.Binding.Persistent: // nothing reads it
		return Tested
	}
	return lowest(u.variables, id.Binding, u.mentions[id.Binding], u.of)
}

// isTypeTest reports whether callee is Boolean, Array.isArray or the like.
func isTypeTest(callee parser.Expr) bool {
	if id, ok := callee.(*parser.Ident); ok {
		return id.Name == "Boolean"
	}
	method, _ := propertyName(callee)
	return method == "isArray" || method == "isFinite" || method == "isInteger"
}

// ofResult returns the use of what a function returns.
func (u *Index) ofResult(statement parser.Node) Use {
	fn := u.enclosingFunction(statement)
	if _, isCallback := u.parents[fn].(*parser.Call); isCallback {
		return u.ofMentionedResult(fn)
	}
	return lowest(u.results, fn, u.callees[fn], u.ofMentionedResult)
}

func (u *Index) enclosingFunction(n parser.Node) parser.Node {
	for {
		if _, ok := n.(*parser.Function); ok {
			return n
		}
		n = u.parents[n]
	}
}

// ofMentionedResult returns the use of a function's result where n calls it or passes it on.
func (u *Index) ofMentionedResult(n parser.Node) Use {
	call, ok := u.parents[n].(*parser.Call)
	if !ok {
		return Used
	}
	if call.Callee == n {
		return u.of(call)
	}
	switch method, _ := propertyName(call.Callee); method {
	case "filter", "find", "findIndex", "findLast", "findLastIndex", "some", "every":
		return Tested
	}
	return testedIf(u.isFiltered(call))
}

// isFiltered reports whether the array that n gives goes straight to filter or find.
func (u *Index) isFiltered(n parser.Node) bool {
	method, _ := propertyName(u.parents[n])
	return method == "filter" || method == "find"
}

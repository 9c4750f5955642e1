package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// lendingCall is `object.name((…) => …)`. If the method only borrows the arrow, as `map`
// does, no script can have seen that object, so the next evaluation uses it again.
type lendingCall struct {
	methodCall
	arrow *closureSite
}

// lentArrow returns the site of a call's first argument, if that is an arrow whose
// own calls keep no hold on it.
func lentArrow(e *parser.Call, s callSite) *closureSite {
	if len(s.args) == 0 {
		return nil
	}
	if fn, ok := e.Args[0].(*parser.Function); !ok || fn.Kind != parser.FunctionArrow || fn.Async {
		return nil
	}
	arrow, _ := s.args[0].node.(*closureSite)
	return arrow
}

func (n *lendingCall) Eval(f *value.Frame) value.Value {
	this := n.member.object.get(f)
	method := n.member.method(f, this)
	fn := method.Function()
	if fn == nil {
		return n.refuse(f, method, "function")
	}
	g := n.push(f, fn, this)
	if !fn.Code.BorrowsCallback {
		return g.Invoke()
	}
	lent := g.Slots[value.FirstArgSlot].Function()
	result := g.Invoke()
	lent.Recycle()
	n.arrow.spare = lent
	return result
}

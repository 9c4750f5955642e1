package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// lender is a literal that can use its object again, if no script has seen that.
type lender interface {
	takeBack(*value.Run, *value.Object)
}

// lendingCall is a method call with a literal for its receiver or an argument, as in
// `rows.map((row) => …)` or `text.replace(/ +/g, " ")`. If the method only borrows
// that object, the next evaluation uses it again.
type lendingCall struct {
	methodCall
	loans []loan
}

// loan is a literal, and the slot of the callee's frame that its object goes to.
type loan struct {
	lender lender
	slot   int
}

// maxLoans is for the receiver and two arguments.
const maxLoans = 3

// loans returns the literals among the receiver and the first two arguments of a call.
func (c *compiler) loans(e *parser.Call, receiver operand, args []operand) (loans []loan) {
	if site, ok := receiver.node.(*regExpSite); ok {
		loans = append(loans, loan{site, value.ThisSlot})
	}
	for i := range min(len(args), maxLoans-1) {
		switch site := args[i].node.(type) {
		case *regExpSite:
			loans = append(loans, loan{site, value.FirstArgSlot + i})
		case *closureSite:
			// Any other kind of function may keep a hold on itself.
			if fn, ok := e.Args[i].(*parser.Function); ok && fn.Kind == parser.FunctionArrow && !fn.Async {
				c.charge(value.SizeOf[value.Function]() + len(site.captures)*value.ValueSize) // for its spare
				loans = append(loans, loan{site, value.FirstArgSlot + i})
			}
		}
	}
	return loans
}

func (n *lendingCall) Eval(f *value.Frame) value.Value {
	this := n.member.object.get(f)
	method := n.member.method(f, this)
	if !method.IsCallable() {
		return n.refuse(f, method, "function")
	}
	g := n.push(f, method.Function(), this)
	var lent [maxLoans]*value.Object
	for i, l := range n.loans {
		if method.Function().Code.Borrows.Has(l.slot) {
			lent[i] = g.Slots[l.slot].Object()
		}
	}
	result := g.Invoke()
	for i, l := range n.loans {
		if lent[i] != nil {
			l.lender.takeBack(f.Run, lent[i])
		}
	}
	return result
}

func (s *closureSite) takeBack(_ *value.Run, o *value.Object) {
	s.spare = o.Value().Function()
	s.spare.Recycle()
}

// regExpSite is a regular expression literal.
type regExpSite struct {
	spare          value.Spare
	pattern, flags value.String
	pos            int32
}

func (c *compiler) regExp(e *parser.RegExpLit) operand {
	return operand{node: &regExpSite{pattern: c.str(e.Pattern), flags: c.str(e.Flags), pos: position(e)}}
}

func (s *regExpSite) Eval(f *value.Frame) value.Value {
	if o := s.spare.Take(); o != nil {
		return o.Value()
	}
	f.Pos = s.pos
	return f.Run.Realm.NewRegExp(f.Run, s.pattern, s.flags)
}

func (s *regExpSite) takeBack(r *value.Run, o *value.Object) {
	o.Slots()[value.LastIndexSlot] = value.Int(0)
	s.spare.Put(r, o)
}

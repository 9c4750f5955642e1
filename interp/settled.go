package interp

import (
	"slices"
	"strings"

	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// SettledItems returns the items of `Promise.allSettled([…])`, or nil for any other call.
// Such a list asks for each outcome apart, so an unknown tool in it is one rejection, as a
// bad input is, and does not end the script.
func SettledItems(call *parser.Call) []parser.Expr {
	callee, ok := call.Callee.(*parser.Member)
	if !ok || callee.Name != "allSettled" || len(call.Args) != 1 {
		return nil
	}
	if list, ok := call.Args[0].(*parser.ArrayLit); ok && !slices.ContainsFunc(list.Elements, isSpread) {
		return list.Elements
	}
	return nil
}

// settleUnknownTools applies rejectUnknownTool to the SettledItems of call, which s was compiled from.
func (s *callSite) settleUnknownTools(call *parser.Call) {
	for i, item := range SettledItems(call) {
		list, isLiteral := s.args[0].node.(*arraySite)
		if _, isCall := item.(*parser.Call); isCall && isLiteral {
			list.items[i] = rejectUnknownTool(list.items[i])
		}
	}
}

// rejectUnknownTool gives a rejected promise where item throws for a tool that does not exist.
// It warns too, since a script may drop its rejections unread.
func rejectUnknownTool(item operand) operand {
	return computed(func(f *value.Frame) value.Value {
		v, threw := recovering(f, item.node)
		if !threw {
			return v
		}
		r := f.Run
		e := r.PendingException().ErrorObject()
		if e == nil || e.Kind != "UnknownTool" {
			r.Rethrow()
		}
		r.NoteMistake("This tool does not exist, so its promise was rejected. " + strings.Join(e.Hints(), " "))
		p := r.NewPromise()
		r.Reject(p, r.TakeException())
		return p.Value()
	})
}

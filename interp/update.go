package interp

import (
	"github.com/codemode/codemode/interp/value"
	"github.com/codemode/codemode/parser"
)

// update compiles ++ or --, and may emit steps.
func (c *compiler) update(e *parser.Update) operand {
	ref := c.reference(e.Target, nil, reads|writes)
	u := update{target: ref.target, delta: 1, prefix: e.Prefix, pos: position(e), load: ref.load}
	if e.Op == parser.OpSub {
		u.delta = -1
	}
	if slot, ok := ref.target.(local); ok {
		return operand{node: &localUpdate{int(slot), u}}
	}
	return operand{node: new(u)}
}

// update is ++ or --.
type update struct {
	delta  int64
	prefix bool
	pos    int32
	target target
	load   operand
}

func (u *update) Eval(f *value.Frame) value.Value {
	if p := u.target.address(f); p != nil && p.IsCounter() {
		return u.inPlace(p)
	}
	return u.loadAndStore(f)
}

func (u *update) loadAndStore(f *value.Frame) value.Value {
	r, old := f.Run, u.load.get(f)
	f.Pos = u.pos
	if !old.IsBigInt() {
		old = r.ToNumeric(old)
	}
	mark := r.Hold(old)
	next := value.Number(old.Float() + float64(u.delta))
	if old.IsBigInt() {
		next = bigIntOp(r, parser.OpAdd, old, r.BigIntOf(u.delta))
	}
	u.target.store(f, next)
	r.Release(mark)
	return u.result(old, next)
}

func (u *update) result(old, next value.Value) value.Value {
	if u.prefix {
		return next
	}
	return old
}

func (u *update) inPlace(p *value.Value) value.Value {
	old := *p
	p.Count(u.delta)
	return u.result(old, *p)
}

type localUpdate struct {
	slot int
	update
}

func (u *localUpdate) Eval(f *value.Frame) value.Value {
	p := &f.Slots[u.slot]
	if p.IsCounter() {
		return u.inPlace(p)
	}
	if n, ok := p.SmallBigInt(); ok {
		old := *p
		*p = f.Run.BigIntOf(n + u.delta)
		return u.result(old, *p)
	}
	return u.loadAndStore(f)
}

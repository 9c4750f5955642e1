package engine

import (
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/interp/value"
)

// A receiver takes data on its way out of a script.
type receiver interface {
	// receive gets the plain data, which is held, or what making it threw.
	receive(r *value.Run, v value.Value, failed bool)
}

// export gives v to a receiver as plain data: at once, or when the promises in it have settled.
func (e *execution) export(v value.Value, to destination, next receiver) {
	r := e.r
	f := flattener{r: r, destination: to}
	mark := r.Hold(v)
	thrown, failed := r.Try(func() { v = f.plain(v) })
	if failed {
		v = thrown
	} else if f.nonFinite != "" {
		e.warnings.Add(f.nonFinite + ". JSON has no NaN or Infinity, so each became null.")
	}
	r.Rehold(mark, v)
	if failed || len(f.pending) == 0 {
		next.receive(r, v, failed)
	} else {
		r.Alloc(value.SizeOf[pendingExport]())
		waiting := &pendingExport{e, to, next, v, len(f.pending)}
		for _, p := range f.pending {
			r.Subscribe(p, waiting)
		}
	}
	r.Release(mark)
}

// pendingExport is data that waits for the promises in it.
type pendingExport struct {
	e    *execution
	to   destination
	next receiver
	data value.Value
	left int
}

func (p *pendingExport) React(r *value.Run, v value.Value, rejected bool) {
	p.left--
	switch {
	case p.left < 0 || p.e.phase == scriptEnded:
	case rejected:
		p.left = 0
		p.next.receive(r, v, true)
	case p.left == 0:
		p.e.export(p.data, p.to, p.next)
	}
}

func (p *pendingExport) Waiter() (bool, *value.Promise) { return p.left > 0, nil }

func (p *pendingExport) Trace(w *value.Walker) {
	w.Bytes(value.SizeOf[pendingExport]())
	w.Value(p.data)
}

// exportNow is export for a helper that cannot wait. It throws what fails.
func exportNow(r *value.Run, v value.Value, to destination) value.Value {
	f := flattener{r: r, destination: to}
	v = f.plain(v)
	if len(f.pending) > 0 {
		throwKind(r, boundary.InvalidDataValue, to.name+" holds a promise that has not settled", "Await it first.")
	}
	r.Hold(v)
	return v
}

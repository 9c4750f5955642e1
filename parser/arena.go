package parser

import (
	"sync"

	"github.com/codemode/codemode/internal/base/slab"
)

// arena is the memory of one tree's commonest parts. Allocating them is much of
// what a short script costs, so a host that is done with a tree gives it back.
type arena struct {
	idents   slab.Of[Ident]
	strings  slab.Of[StringLit]
	numbers  slab.Of[NumberLit]
	members  slab.Of[Member]
	calls    slab.Of[Call]
	arrays   slab.Of[ArrayLit]
	objects  slab.Of[ObjectLit]
	arrows   slab.Of[Function]
	bindings slab.Of[Binding]
	scopes   slab.Of[Scope]
	exprs    lists[Expr]
	props    lists[Property]
	stmts    lists[Stmt]
	declared lists[*Binding]
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

// maxReusedSource keeps a large script's memory out of the pool.
const maxReusedSource = 16 << 10

// Release lets a later Parse reuse the tree's memory. Nothing may use the tree,
// or code compiled from it, afterward.
func (s *Script) Release() {
	a := s.arena
	s.Main, s.Free, s.arena = nil, nil, nil
	if len(s.Source) > maxReusedSource {
		return
	}
	for _, part := range [...]interface{ Reset() }{&a.idents, &a.strings, &a.numbers, &a.members, &a.calls, &a.arrays,
		&a.objects, &a.arrows, &a.bindings, &a.scopes, &a.exprs, &a.props, &a.stmts, &a.declared} {
		part.Reset()
	}
	arenas.Put(a)
}

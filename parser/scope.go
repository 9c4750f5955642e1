package parser

// Names of the bindings that a script uses without declaring them.
const (
	ThisName      = "this"
	NewTargetName = "new.target"
)

// BindingKind says how a name was declared.
type BindingKind uint8

// The kinds of binding.
const (
	BindVar BindingKind = iota
	BindLet             // also classes and catch parameters
	BindConst
	BindParam
	BindFunction
	BindPrivate  // a class's #name, created when its scope is entered
	BindImplicit // Function.This, NewTarget, Callee or Arguments; cannot be assigned
)

// Binding is one declared name.
type Binding struct {
	Name  string
	Kind  BindingKind
	Pos   Pos
	Owner *Function
	// Init is the function or the initializer that it is declared with, if it has one to itself.
	Init Expr
	// Slot is its place in Owner's frame. Scopes that are never open together share slots.
	Slot int
	// Captured is set when a function other than Owner uses it.
	Captured bool
	// Reassigned is set when anything but its one initialization writes it. It
	// always holds for a `var`, for a name declared twice, and for `this` in a
	// derived constructor.
	Reassigned bool
	// Early is set when some use may run, or some closure may capture it, before
	// it is initialized: from a hoisted function, from its own initializer, from
	// text above it or from another case of a switch.
	Early bool
	// Shadows is, for a `var` in a BodyScope, the parameter (or Arguments) of the
	// same name, whose value it starts with.
	Shadows *Binding
	// Persistent is set on the top-level names of a session's input. They live
	// in the session, so they have no slot and are never among Captures.
	Persistent bool

	resolution
}

// Boxed reports whether the binding needs a heap cell. Any other captured
// binding is final by the time a closure is made, which copies its value.
func (b *Binding) Boxed() bool { return b.Captured && (b.Reassigned || b.Early) }

// Scope is what must be set up on entering a block or a function.
type Scope struct {
	Bindings []*Binding
	// Functions are created, in order, on entry.
	Functions []*FunctionDecl
}

// Capture says where a new closure finds one outer binding.
type Capture struct {
	Binding *Binding
	// Outer indexes the enclosing function's Captures, or is -1 when that
	// function owns the binding.
	Outer int
}

// Script is a parsed and resolved script.
type Script struct {
	Source string
	// Main is the script as an async function. The script forms are already
	// applied: a last expression or an entry function has become a Return.
	Main *Function
	// Free lists the uses of names that the script does not declare.
	Free []*Ident
	// Nodes is the size of the tree.
	Nodes int

	arena *arena
}

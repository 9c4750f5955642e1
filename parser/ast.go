package parser

import (
	"math/big"
	"slices"
)

// Pos is a byte offset into the script as the host gave it.
type Pos int32

// Span is the source text [Start, End) of a node, without enclosing parentheses.
type Span struct{ Start, End Pos }

// Range returns the span, so that embedding a Span makes a Node.
func (s Span) Range() Span { return s }

// Node is any part of the tree.
type Node interface{ Range() Span }

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// Pattern is what a value can be bound or assigned to: *Ident, *ArrayPattern,
// *ObjectPattern and, in assignments, *Member, *Index and *PrivateMember.
type Pattern interface {
	Node
	pattern()
}

// Op is a unary, binary or logical operator.
type Op uint8

// The operators. OpNone marks a plain assignment.
const (
	OpNone Op = iota
	OpAdd
	OpSub
	OpMul
	OpDiv
	OpRem
	OpExp
	OpShl
	OpShr
	OpUShr
	OpBitAnd
	OpBitOr
	OpBitXor
	OpLess
	OpLessEq
	OpGreater
	OpGreaterEq
	OpEq
	OpNotEq
	OpStrictEq
	OpStrictNotEq
	OpIn
	OpInstanceof
	OpAnd
	OpOr
	OpCoalesce
	OpNot
	OpNeg
	OpPlus
	OpBitNot
	OpTypeof
	OpVoid
	OpDelete
)

// Text in the tree is WTF-8: UTF-8 that may also hold lone surrogates.
type (
	// Ident is a use or a declaration of a name. `this`, `new.target` and
	// private names are Idents too, named ThisName, NewTargetName and "#x".
	Ident struct {
		Span
		Name string
		// Binding is nil for a name that the script does not declare.
		Binding *Binding
		// Capture indexes the enclosing function's Captures, or is -1 when that
		// function owns the binding.
		Capture int
		// Early is set when this use may run before the binding is initialized.
		Early bool
		// Parenthesized tells `(a) = () => {}`, which names no function, from `a = () => {}`.
		Parenthesized bool
	}
	// NullLit is `null`.
	NullLit struct{ Span }
	// BoolLit is `true` or `false`.
	BoolLit struct {
		Span
		Value bool
	}
	// NumberLit is a Number literal.
	NumberLit struct {
		Span
		Value float64
	}
	// BigIntLit is a BigInt literal.
	BigIntLit struct {
		Span
		Value *big.Int
	}
	// StringLit is a string literal, or a property name written as an identifier.
	StringLit struct {
		Span
		Value string
	}
	// RegExpLit is a regular expression literal whose syntax has been checked.
	RegExpLit struct {
		Span
		Pattern, Flags string
	}
	// Template is a template literal. It has one more chunk than expressions.
	Template struct {
		Span
		Chunks []TemplateChunk
		Exprs  []Expr
	}
	// TemplateStrings is the strings array of a tagged template. The parser
	// turns tag`a${x}` into the Call tag(TemplateStrings, x).
	TemplateStrings struct {
		Span
		Chunks []TemplateChunk
	}
	// ArrayLit is an array literal. A nil element is a hole.
	ArrayLit struct {
		Span
		Elements []Expr
		cover
	}
	// ObjectLit is an object literal.
	ObjectLit struct {
		Span
		Properties []Property
		cover
		// patternOnly is the error to report unless the literal becomes a pattern.
		patternOnly *Error
	}
	// Spread is `...x` among array elements or arguments.
	Spread struct {
		Span
		Operand Expr
	}
	// Unary is a prefix operator other than ++, -- and await.
	Unary struct {
		Span
		Op      Op
		Operand Expr
	}
	// Update is ++ (OpAdd) or -- (OpSub).
	Update struct {
		Span
		Op     Op
		Prefix bool
		Target Pattern
	}
	// Binary is an operator that evaluates both operands.
	Binary struct {
		Span
		Op          Op
		Left, Right Expr
	}
	// Logical is &&, || or ??.
	Logical struct {
		Span
		Op          Op
		Left, Right Expr
	}
	// Assign is `=` (OpNone) or a compound or logical assignment.
	Assign struct {
		Span
		Op     Op
		Target Pattern
		Value  Expr
		cover
	}
	// Conditional is `a ? b : c`.
	Conditional struct {
		Span
		Test, Then, Else Expr
	}
	// Sequence is the comma operator.
	Sequence struct {
		Span
		Exprs []Expr
	}
	// Member is `a.b` or `a?.b`.
	Member struct {
		Span
		Object   Expr
		Name     string
		NamePos  Pos
		Optional bool
	}
	// Index is `a[b]` or `a?.[b]`.
	Index struct {
		Span
		Object, Key Expr
		Optional    bool
	}
	// PrivateMember is `a.#b` or `a?.#b`.
	PrivateMember struct {
		Span
		Object   Expr
		Name     *Ident
		Optional bool
	}
	// PrivateIn is `#a in b`.
	PrivateIn struct {
		Span
		Name   *Ident
		Object Expr
	}
	// Super is the Object of a Member or an Index, or the Callee of a Call.
	// NewTarget is set for a call only.
	Super struct {
		Span
		This, Callee, NewTarget *Ident
	}
	// Call is `f(x)` or `f?.(x)`.
	Call struct {
		Span
		Callee   Expr
		Args     []Expr
		Optional bool
	}
	// New is `new F(x)`.
	New struct {
		Span
		Callee Expr
		Args   []Expr
	}
	// Chain wraps a whole optional chain: an Optional link inside it skips to here.
	Chain struct {
		Span
		Expr Expr
	}
	// Await is `await x`.
	Await struct {
		Span
		Operand Expr
	}
	// Yield is `yield`, `yield x` or `yield* x`.
	Yield struct {
		Span
		Operand  Expr
		Delegate bool
	}
	// ArrayPattern is `[a, , b = 1, ...c]`. An element with no Target is a hole.
	ArrayPattern struct {
		Span
		Elements []Element
		Rest     Pattern
	}
	// ObjectPattern is `{a, b: c = 1, ...d}`.
	ObjectPattern struct {
		Span
		Properties []PatternProperty
		Rest       Pattern
	}
)

// TemplateChunk is the text between two substitutions. Invalid is set, in a
// tagged template only, when a bad escape leaves it with no cooked value.
type TemplateChunk struct {
	Cooked, Raw string
	Invalid     bool
}

// Element is a target with an optional default: a parameter or a part of a pattern.
type Element struct {
	Target  Pattern
	Default Expr
}

// PatternProperty is one entry of an object pattern. Key is as in Property.
type PatternProperty struct {
	Key      Expr
	Computed bool
	Element
}

// PropertyKind tells the entries of an object literal or a class apart.
type PropertyKind uint8

// The kinds of entry.
const (
	PropertyValue  PropertyKind = iota // `a: 1`, `a`, or a class field
	PropertyMethod                     // Value is a *Function, as for the next two
	PropertyGetter
	PropertySetter
	PropertySpread // `...Value`
	PropertyProto  // `__proto__: Value`
)

// Property is one entry of an object literal. A Key that is not Computed is a
// *StringLit, a *NumberLit or a *BigIntLit.
type Property struct {
	Kind     PropertyKind
	Key      Expr
	Computed bool
	Value    Expr
}

// FunctionKind says how a function treats `this`, `super` and `new`.
type FunctionKind uint8

// The kinds of function.
const (
	FunctionPlain FunctionKind = iota
	FunctionArrow
	FunctionMethod // also accessors and a class's initializers
	FunctionConstructor
	FunctionDerivedConstructor
	FunctionScript
)

// Function is any function, the script itself included. Its Span is the text
// that Function.prototype.toString gives.
type Function struct {
	Span
	Kind             FunctionKind
	Async, Generator bool
	// Name is the name written after `function`, if any.
	Name   string
	Params []Element
	Rest   Pattern
	// Body of a concise arrow is one Return.
	Body []Stmt

	// Scope holds the parameters. It also holds the body's declarations unless
	// a parameter has a default or a computed key; then BodyScope does.
	Scope, BodyScope *Scope
	// These are nil unless used, here or in a nested arrow; a derived constructor
	// always has This. Callee is the running function: it serves `super` and a
	// function expression's own name. None of them is listed in a Scope.
	This, NewTarget, Callee, Arguments *Binding
	// Captures lists the outer bindings that this function or one inside it uses.
	Captures []Capture
	// Slots is the frame size. Argument i arrives in slot i, which is also the
	// slot of parameter i when SimpleParams holds; otherwise every binding
	// lies above len(Params).
	Slots int
	// SimpleParams is set when each of Params is a name with no default.
	SimpleParams bool
	// Suspensions holds, in order, the position of each await, yield and
	// `for await` of this function, and of each `return x` of an async generator.
	Suspensions []Pos

	// vars lists the names that `var` declares anywhere in the body.
	vars []*Ident
	// properties lists a constructor's parameters that are declared as in `private a`.
	properties []*Ident
	// initializer marks a class's InstanceInit and StaticInit.
	initializer bool
}

// Suspends reports whether running n, a part of f, may park f.
func (f *Function) Suspends(n Node) bool {
	if len(f.Suspensions) == 0 || n == nil {
		return false
	}
	span := n.Range()
	i, _ := slices.BinarySearch(f.Suspensions, span.Start)
	return i < len(f.Suspensions) && f.Suspensions[i] < span.End
}

// Class is a class expression, or the value of a class declaration.
type Class struct {
	Span
	// Name is the constant that the class's own code sees, or nil.
	Name *Ident
	// Scope holds Name, the private names and the keys of computed fields.
	Scope   *Scope
	Extends Expr
	// Constructor is nil when the class does not write one.
	Constructor *Function
	// Members lists methods, accessors and computed fields in source order.
	Members []ClassMember
	// InstanceInit and StaticInit are methods that the parser makes, or nil. Their
	// bodies hold a FieldInit for each field and, for each static block, an
	// ExprStmt that calls an arrow made of the block.
	InstanceInit, StaticInit *Function

	// privateNames lists each #name that the class declares, once.
	privateNames []*Ident
}

// ClassMember is what is evaluated when a class is defined. A private Key is
// an *Ident that is not Computed. A computed field has no Value: its key is
// kept in the hidden constant that FieldKey declares.
type ClassMember struct {
	Property
	Static   bool
	FieldKey *Ident
}

func (*Ident) expr()           {}
func (*NullLit) expr()         {}
func (*BoolLit) expr()         {}
func (*NumberLit) expr()       {}
func (*BigIntLit) expr()       {}
func (*StringLit) expr()       {}
func (*RegExpLit) expr()       {}
func (*Template) expr()        {}
func (*TemplateStrings) expr() {}
func (*ArrayLit) expr()        {}
func (*ObjectLit) expr()       {}
func (*Spread) expr()          {}
func (*Unary) expr()           {}
func (*Update) expr()          {}
func (*Binary) expr()          {}
func (*Logical) expr()         {}
func (*Assign) expr()          {}
func (*Conditional) expr()     {}
func (*Sequence) expr()        {}
func (*Member) expr()          {}
func (*Index) expr()           {}
func (*PrivateMember) expr()   {}
func (*PrivateIn) expr()       {}
func (*Super) expr()           {}
func (*Call) expr()            {}
func (*New) expr()             {}
func (*Chain) expr()           {}
func (*Await) expr()           {}
func (*Yield) expr()           {}
func (*Function) expr()        {}
func (*Class) expr()           {}

func (*Ident) pattern()         {}
func (*Member) pattern()        {}
func (*Index) pattern()         {}
func (*PrivateMember) pattern() {}
func (*ArrayPattern) pattern()  {}
func (*ObjectPattern) pattern() {}

package parser

// Stmt is a statement. Empty statements, `debugger` and type declarations
// leave nothing in a list, and an empty Block where a statement is required.
type Stmt interface {
	Node
	stmt()
}

// A Scope field below is nil when the construct declares nothing.
type (
	// ExprStmt is an expression evaluated for its effects.
	ExprStmt struct {
		Span
		Expr Expr
	}
	// Declaration is `var`, `let` or `const`. A class declaration is a `let`
	// whose initializer is the *Class.
	Declaration struct {
		Span
		Kind        BindingKind
		Declarators []Declarator
	}
	// FunctionDecl marks where a function is declared. Its Scope creates it.
	FunctionDecl struct {
		Span
		Name     *Ident
		Function *Function
	}
	// FieldInit defines a class field on This. Key is a literal as in Property,
	// or an *Ident that holds a private name or a computed key.
	FieldInit struct {
		Span
		This  *Ident
		Key   Expr
		Value Expr
	}
	// Block is `{ … }`.
	Block struct {
		Span
		Scope *Scope
		Body  []Stmt
	}
	// If is `if`, with or without Else.
	If struct {
		Span
		Test       Expr
		Then, Else Stmt
	}
	// For is `for (;;)` and `while`. Init is a *Declaration, an *ExprStmt or nil.
	For struct {
		Span
		Scope        *Scope
		Init         Stmt
		Test, Update Expr
		Body         Stmt
	}
	// DoWhile is `do … while`.
	DoWhile struct {
		Span
		Body Stmt
		Test Expr
	}
	// ForEach is `for…in`, `for…of` and `for await…of`. Scope is set for `let`
	// and `const`; without it each item is assigned to Target. Subject is
	// resolved inside Scope, where the names are not yet initialized.
	ForEach struct {
		Span
		Kind    ForEachKind
		Scope   *Scope
		Target  Pattern
		Subject Expr
		Body    Stmt

		// declaration is the head that declares Target, if any.
		declaration *Declaration
	}
	// Switch is `switch`. Subject is resolved outside Scope.
	Switch struct {
		Span
		Scope   *Scope
		Subject Expr
		Cases   []Case
	}
	// Labeled is `label: statement`.
	Labeled struct {
		Span
		Label string
		Body  Stmt
	}
	// Break is `break`, with or without a label.
	Break struct {
		Span
		Label string
	}
	// Continue is `continue`, with or without a label.
	Continue struct {
		Span
		Label string
	}
	// Return is `return`, with or without a value.
	Return struct {
		Span
		Value Expr
	}
	// Throw is `throw`.
	Throw struct {
		Span
		Value Expr
	}
	// Try is `try` with Catch, Finally or both. CatchScope holds Param's names.
	Try struct {
		Span
		Body, Catch, Finally *Block
		Param                Pattern
		CatchScope           *Scope
	}
)

// Declarator is one name or pattern of a Declaration. Init may be nil.
type Declarator struct {
	Target Pattern
	Init   Expr
}

// Case is a clause of a Switch. Test is nil for `default`.
type Case struct {
	Test Expr
	Body []Stmt
}

// ForEachKind tells the loops over a subject apart.
type ForEachKind uint8

// The kinds of ForEach.
const (
	ForIn ForEachKind = iota
	ForOf
	ForAwaitOf
)

func (*ExprStmt) stmt()     {}
func (*Declaration) stmt()  {}
func (*FunctionDecl) stmt() {}
func (*FieldInit) stmt()    {}
func (*Block) stmt()        {}
func (*If) stmt()           {}
func (*For) stmt()          {}
func (*DoWhile) stmt()      {}
func (*ForEach) stmt()      {}
func (*Switch) stmt()       {}
func (*Labeled) stmt()      {}
func (*Break) stmt()        {}
func (*Continue) stmt()     {}
func (*Return) stmt()       {}
func (*Throw) stmt()        {}
func (*Try) stmt()          {}

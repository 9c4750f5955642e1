package parser

// Walk calls visit for n and, unless that returns false, walks each child of n.
func Walk(n Node, visit func(Node) bool) {
	var walk visitor
	walk = func(n Node) {
		if visit(n) {
			walk.children(n)
		}
	}
	walk.node(n)
}

// visitor is called for nodes, never for nil.
type visitor func(Node)

func (v visitor) node(n Node) {
	if n != nil {
		v(n)
	}
}

// optional visits a child whose field has a pointer type.
func optional[T any, P interface {
	*T
	Node
}](v visitor, children ...P) {
	for _, child := range children {
		if child != nil {
			v(child)
		}
	}
}

func (v visitor) exprs(list ...Expr) {
	for _, expr := range list {
		v.node(expr)
	}
}

func (v visitor) stmts(list ...Stmt) {
	for _, stmt := range list {
		v.node(stmt)
	}
}

func (v visitor) elements(list ...Element) {
	for _, element := range list {
		v.node(element.Target)
		v.node(element.Default)
	}
}

// children visits the direct children of n.
func (v visitor) children(n Node) {
	switch n := n.(type) {
	case *Member:
		v(n.Object)
	case *Call:
		v(n.Callee)
		v.exprs(n.Args...)
	case *Binary:
		v.exprs(n.Left, n.Right)
	case *Logical:
		v.exprs(n.Left, n.Right)
	case *Template:
		v.exprs(n.Exprs...)
	case *ArrayLit:
		v.exprs(n.Elements...)
	case *ObjectLit:
		for _, property := range n.Properties {
			v.exprs(property.Key, property.Value)
		}
	case *Spread:
		v(n.Operand)
	case *Unary:
		v(n.Operand)
	case *Update:
		v(n.Target)
	case *Assign:
		v.elements(Element{n.Target, n.Value})
	case *Conditional:
		v.exprs(n.Test, n.Then, n.Else)
	case *Sequence:
		v.exprs(n.Exprs...)
	case *Index:
		v.exprs(n.Object, n.Key)
	case *PrivateMember:
		v.exprs(n.Object, n.Name)
	case *PrivateIn:
		v.exprs(n.Name, n.Object)
	case *Super:
		optional(v, n.This, n.Callee, n.NewTarget)
	case *New:
		v(n.Callee)
		v.exprs(n.Args...)
	case *Chain:
		v(n.Expr)
	case *Await:
		v(n.Operand)
	case *Yield:
		v.node(n.Operand)
	case *ArrayPattern:
		v.elements(n.Elements...)
		v.node(n.Rest)
	case *ObjectPattern:
		for _, property := range n.Properties {
			v(property.Key)
			v.elements(property.Element)
		}
		v.node(n.Rest)
	case *Function:
		v.elements(n.Params...)
		v.node(n.Rest)
		v.stmts(n.Body...)
	case *Class:
		v.classChildren(n)
	default:
		v.statementChildren(n)
	}
}

func (v visitor) classChildren(n *Class) {
	optional(v, n.Name)
	v.node(n.Extends)
	optional(v, n.Constructor)
	for _, member := range n.Members {
		v.exprs(member.Key, member.Value)
		optional(v, member.FieldKey)
	}
	optional(v, n.InstanceInit, n.StaticInit)
}

func (v visitor) statementChildren(n Node) {
	switch n := n.(type) {
	case *ExprStmt:
		v(n.Expr)
	case *Declaration:
		for _, declarator := range n.Declarators {
			v.elements(Element{declarator.Target, declarator.Init})
		}
	case *FunctionDecl:
		v.exprs(n.Name, n.Function)
	case *FieldInit:
		v.exprs(n.This, n.Key, n.Value)
	case *Block:
		v.stmts(n.Body...)
	case *If:
		v(n.Test)
		v.stmts(n.Then, n.Else)
	case *For:
		v.node(n.Init)
		v.exprs(n.Test, n.Update)
		v(n.Body)
	case *DoWhile:
		v(n.Body)
		v(n.Test)
	case *ForEach:
		v(n.Target)
		v(n.Subject)
		v(n.Body)
	case *Switch:
		v(n.Subject)
		for _, clause := range n.Cases {
			v.node(clause.Test)
			v.stmts(clause.Body...)
		}
	case *Labeled:
		v(n.Body)
	case *Return:
		v.node(n.Value)
	case *Throw:
		v(n.Value)
	case *Try:
		v(n.Body)
		v.node(n.Param)
		optional(v, n.Catch, n.Finally)
	}
}

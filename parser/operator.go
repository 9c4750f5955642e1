package parser

import "github.com/codemode/codemode/lexer"

type precedence uint8

const (
	precLowest precedence = iota
	precCoalesce
	precOr
	precAnd
	precBitOr
	precBitXor
	precBitAnd
	precEquality
	precCompare
	precShift
	precSum
	precProduct
	precPower
)

var opText = [...]string{
	OpAdd: "+", OpSub: "-", OpMul: "*", OpDiv: "/", OpRem: "%", OpExp: "**",
	OpShl: "<<", OpShr: ">>", OpUShr: ">>>", OpBitAnd: "&", OpBitOr: "|", OpBitXor: "^",
	OpLess: "<", OpLessEq: "<=", OpGreater: ">", OpGreaterEq: ">=",
	OpEq: "==", OpNotEq: "!=", OpStrictEq: "===", OpStrictNotEq: "!==",
	OpIn: "in", OpInstanceof: "instanceof", OpAnd: "&&", OpOr: "||", OpCoalesce: "??",
	OpNot: "!", OpNeg: "-", OpPlus: "+", OpBitNot: "~", OpTypeof: "typeof", OpVoid: "void", OpDelete: "delete",
}

// String returns the operator as it is written.
func (op Op) String() string { return opText[op] }

func (op Op) isLogical() bool { return op == OpAnd || op == OpOr || op == OpCoalesce }

// rightFloor returns the precedence that the right operand of op must exceed.
func rightFloor(op Op, prec precedence) precedence {
	switch op {
	case OpExp:
		return prec - 1 // it groups from the right
	case OpCoalesce:
		return precAnd // so that a following || or && is seen beside it and refused
	}
	return prec
}

func binaryOperator(kind lexer.Kind) (Op, precedence) {
	switch kind {
	case lexer.Coalesce:
		return OpCoalesce, precCoalesce
	case lexer.Or:
		return OpOr, precOr
	case lexer.And:
		return OpAnd, precAnd
	case lexer.Pipe:
		return OpBitOr, precBitOr
	case lexer.Caret:
		return OpBitXor, precBitXor
	case lexer.Amp:
		return OpBitAnd, precBitAnd
	case lexer.Eq:
		return OpEq, precEquality
	case lexer.NotEq:
		return OpNotEq, precEquality
	case lexer.StrictEq:
		return OpStrictEq, precEquality
	case lexer.StrictNotEq:
		return OpStrictNotEq, precEquality
	case lexer.Less:
		return OpLess, precCompare
	case lexer.LessEq:
		return OpLessEq, precCompare
	case lexer.Greater:
		return OpGreater, precCompare
	case lexer.GreaterEq:
		return OpGreaterEq, precCompare
	case lexer.In:
		return OpIn, precCompare
	case lexer.Instanceof:
		return OpInstanceof, precCompare
	case lexer.Shl:
		return OpShl, precShift
	case lexer.Shr:
		return OpShr, precShift
	case lexer.UShr:
		return OpUShr, precShift
	case lexer.Plus:
		return OpAdd, precSum
	case lexer.Minus:
		return OpSub, precSum
	case lexer.Star:
		return OpMul, precProduct
	case lexer.Slash:
		return OpDiv, precProduct
	case lexer.Percent:
		return OpRem, precProduct
	case lexer.StarStar:
		return OpExp, precPower
	}
	return OpNone, precLowest
}

func assignOperator(kind lexer.Kind) (Op, bool) {
	switch kind {
	case lexer.Assign:
		return OpNone, true
	case lexer.PlusAssign:
		return OpAdd, true
	case lexer.MinusAssign:
		return OpSub, true
	case lexer.StarAssign:
		return OpMul, true
	case lexer.SlashAssign:
		return OpDiv, true
	case lexer.PercentAssign:
		return OpRem, true
	case lexer.StarStarAssign:
		return OpExp, true
	case lexer.ShlAssign:
		return OpShl, true
	case lexer.ShrAssign:
		return OpShr, true
	case lexer.UShrAssign:
		return OpUShr, true
	case lexer.AmpAssign:
		return OpBitAnd, true
	case lexer.PipeAssign:
		return OpBitOr, true
	case lexer.CaretAssign:
		return OpBitXor, true
	case lexer.AndAssign:
		return OpAnd, true
	case lexer.OrAssign:
		return OpOr, true
	case lexer.CoalesceAssign:
		return OpCoalesce, true
	}
	return OpNone, false
}

func unaryOperator(kind lexer.Kind) Op {
	switch kind {
	case lexer.Bang:
		return OpNot
	case lexer.Minus:
		return OpNeg
	case lexer.Plus:
		return OpPlus
	case lexer.Tilde:
		return OpBitNot
	case lexer.Typeof:
		return OpTypeof
	case lexer.Void:
		return OpVoid
	case lexer.Delete:
		return OpDelete
	}
	return OpNone
}

func updateOperator(kind lexer.Kind) Op {
	switch kind {
	case lexer.Increment:
		return OpAdd
	case lexer.Decrement:
		return OpSub
	}
	return OpNone
}

package lexer

import "github.com/tdewolff/parse/v2/js"

// Kind is the class of a token.
type Kind = js.TokenType

// Tokens that carry a value, and the two that end the input.
const (
	Illegal      = js.ErrorToken // Text says what is wrong
	EOF          = js.WhitespaceToken
	Name         = js.IdentifierToken
	PrivateName  = js.PrivateIdentifierToken
	Number       = js.NumericToken // also a BigInt
	String       = js.StringToken
	RegExp       = js.RegExpToken
	TemplateOpen = js.TemplateStartToken // template text that ends in ${
	TemplateEnd  = js.TemplateEndToken   // template text that ends in a backtick
)

// Punctuation.
const (
	LBrace      = js.OpenBraceToken
	RBrace      = js.CloseBraceToken
	LParen      = js.OpenParenToken
	RParen      = js.CloseParenToken
	LBracket    = js.OpenBracketToken
	RBracket    = js.CloseBracketToken
	Dot         = js.DotToken
	Semicolon   = js.SemicolonToken
	Comma       = js.CommaToken
	Question    = js.QuestionToken
	QuestionDot = js.OptChainToken
	Colon       = js.ColonToken
	Arrow       = js.ArrowToken
	Ellipsis    = js.EllipsisToken
	At          = js.PunctuatorToken
)

// Operators.
const (
	Plus        = js.AddToken
	Minus       = js.SubToken
	Star        = js.MulToken
	Slash       = js.DivToken
	Percent     = js.ModToken
	StarStar    = js.ExpToken
	Shl         = js.LtLtToken
	Shr         = js.GtGtToken
	UShr        = js.GtGtGtToken
	Amp         = js.BitAndToken
	Pipe        = js.BitOrToken
	Caret       = js.BitXorToken
	And         = js.AndToken
	Or          = js.OrToken
	Coalesce    = js.NullishToken
	Less        = js.LtToken
	LessEq      = js.LtEqToken
	Greater     = js.GtToken
	GreaterEq   = js.GtEqToken
	Eq          = js.EqEqToken
	NotEq       = js.NotEqToken
	StrictEq    = js.EqEqEqToken
	StrictNotEq = js.NotEqEqToken
	Bang        = js.NotToken
	Tilde       = js.BitNotToken
	Increment   = js.IncrToken
	Decrement   = js.DecrToken

	Assign         = js.EqToken
	PlusAssign     = js.AddEqToken
	MinusAssign    = js.SubEqToken
	StarAssign     = js.MulEqToken
	SlashAssign    = js.DivEqToken
	PercentAssign  = js.ModEqToken
	StarStarAssign = js.ExpEqToken
	ShlAssign      = js.LtLtEqToken
	ShrAssign      = js.GtGtEqToken
	UShrAssign     = js.GtGtGtEqToken
	AmpAssign      = js.BitAndEqToken
	PipeAssign     = js.BitOrEqToken
	CaretAssign    = js.BitXorEqToken
	AndAssign      = js.AndEqToken
	OrAssign       = js.OrEqToken
	CoalesceAssign = js.NullishEqToken
)

// Words with a meaning of their own, everywhere or in some places.
const (
	As         = js.AsToken
	Async      = js.AsyncToken
	Await      = js.AwaitToken
	Break      = js.BreakToken
	Case       = js.CaseToken
	Catch      = js.CatchToken
	Class      = js.ClassToken
	Const      = js.ConstToken
	Continue   = js.ContinueToken
	Debugger   = js.DebuggerToken
	Default    = js.DefaultToken
	Delete     = js.DeleteToken
	Do         = js.DoToken
	Else       = js.ElseToken
	Enum       = js.EnumToken
	Export     = js.ExportToken
	Extends    = js.ExtendsToken
	False      = js.FalseToken
	Finally    = js.FinallyToken
	For        = js.ForToken
	From       = js.FromToken
	Function   = js.FunctionToken
	Get        = js.GetToken
	If         = js.IfToken
	Implements = js.ImplementsToken
	Import     = js.ImportToken
	In         = js.InToken
	Instanceof = js.InstanceofToken
	Interface  = js.InterfaceToken
	Let        = js.LetToken
	New        = js.NewToken
	Null       = js.NullToken
	Of         = js.OfToken
	Return     = js.ReturnToken
	Set        = js.SetToken
	Static     = js.StaticToken
	Super      = js.SuperToken
	Switch     = js.SwitchToken
	Target     = js.TargetToken
	This       = js.ThisToken
	Throw      = js.ThrowToken
	True       = js.TrueToken
	Try        = js.TryToken
	Typeof     = js.TypeofToken
	Var        = js.VarToken
	Void       = js.VoidToken
	While      = js.WhileToken
	With       = js.WithToken
	Yield      = js.YieldToken
)

// Token is one token and where it lies in the source.
type Token struct {
	// Text is the decoded value of a word or a string, the raw text between the
	// delimiters of a template, and the source text of anything else.
	Text       string
	Start, End int32
	Kind       Kind
	// AfterNewline is set when a line break lies between this token and the last.
	AfterNewline bool
	// Escaped marks a word written with \u. Its Kind is Name, whatever it spells.
	Escaped bool
	// Unfinished marks an Illegal token that more input could complete.
	Unfinished bool
}

// IsWord reports whether t is a name or a keyword, as may follow a dot.
func (t *Token) IsWord() bool { return js.IsIdentifierName(t.Kind) }

// Is reports whether t is the given word, written without escapes.
func (t *Token) Is(word string) bool { return t.Text == word && t.IsWord() && !t.Escaped }

// IsIdentifier reports whether t can name a variable in strict code. That
// includes `await`, which only some functions reserve.
func (t *Token) IsIdentifier() bool {
	kind := t.Kind
	if t.Escaped {
		if keyword, ok := js.Keywords[t.Text]; ok {
			kind = keyword
		}
	}
	switch kind {
	case Name, Await:
		return true
	case Implements, Interface, Let, Static, js.PackageToken, js.PrivateToken, js.ProtectedToken, js.PublicToken:
		return false
	}
	return js.IsIdentifier(kind)
}

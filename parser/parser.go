// Package parser turns a script into a syntax tree whose names are resolved to
// slots. It is not API.
//
// Parsing is recursive descent with one token of lookahead. TypeScript's types
// are skipped like white space, so positions stay true. A second pass resolves
// names and reports the early errors that depend on scopes.
package parser

import "github.com/codemode/codemode/lexer"

const (
	// MaxSourceBytes is the size of the largest script.
	MaxSourceBytes = 1 << 20
	// MaxNesting bounds how deep the syntax may nest.
	MaxNesting = 1000
	// MaxTreeDepth bounds the depth of the tree, in which each link of a chain
	// such as a+b+c, a.b().c() or else-if is a level too.
	MaxTreeDepth = 2500
)

// Options adjusts how a script is read.
type Options struct {
	// Session reads one input of a session: its top-level names are Persistent,
	// no function is called for it, and a leading { may start an object literal.
	Session bool
	// Poll, unless nil, is called every few thousand bytes. Its error ends the parse.
	Poll func() error
}

// Parse parses and resolves a script, the body of a strict async function. The
// error, if any, is an *Error or what Options.Poll returned.
func Parse(source string, options Options) (_ *Script, failure error) {
	defer recoverInterruption(&failure)
	code, err := findCode(source)
	if err != nil {
		return nil, err
	}
	script, err := parse(source, code, options, options.Session)
	if err != nil && options.Session {
		// A leading { that starts no object literal starts a block.
		asObject := err
		script, err = parse(source, code, options, false)
		if err != nil && !err.incomplete && (asObject.incomplete || asObject.Pos > err.Pos) {
			err = asObject
		}
	}
	if err != nil {
		return nil, diagnose(err, source, code)
	}
	return script, nil
}

func parse(source string, code Span, options Options, objectFirst bool) (script *Script, err *Error) {
	err = catch(func() {
		p := parser{source: source, options: options, lex: lexer.Scan(source[:code.End], int(code.Start)), arena: arenas.Get().(*arena)}
		p.poll = options.Poll
		script = &Script{Source: source, Main: p.script(objectFirst), arena: p.arena}
		resolve(script, options)
	})
	return script, err
}

type parser struct {
	source  string
	options Options
	lex     lexer.Lexer
	tok     lexer.Token
	// lastEnd is where the token before tok ends.
	lastEnd Pos
	depth   int
	fn      functionContext
	// ambient is set inside `declare`, where functions have no bodies.
	ambient bool
	// defaultExport is the name that `export default` has declared.
	defaultExport *Ident
	speculation
	poller
	*arena
}

func (p *parser) next() {
	p.lastEnd = Pos(p.tok.End)
	p.lex.Next(&p.tok)
	p.spend(int(Pos(p.tok.End) - p.lastEnd))
	p.checkToken()
}

// checkToken fails if tok is no token. No other reading of the text could help.
func (p *parser) checkToken() {
	if p.tok.Kind == lexer.Illegal {
		panic(&Error{Pos: p.pos(), Message: p.tok.Text, incomplete: p.tok.Unfinished, final: true})
	}
}

// peek returns the token after tok.
func (p *parser) peek() *lexer.Token {
	mark := p.lex.Mark()
	p.lex.Next(&p.peeked)
	p.lex.Reset(mark)
	return &p.peeked
}

// nextOnLine reports whether the token after tok is of this kind and on the same line.
func (p *parser) nextOnLine(kind lexer.Kind) bool {
	next := p.peek()
	return next.Kind == kind && !next.AfterNewline
}

// nameFollows reports whether the token after tok is an identifier on the same line.
func (p *parser) nameFollows() bool {
	next := p.peek()
	return next.IsIdentifier() && !next.AfterNewline
}

func (p *parser) pos() Pos { return Pos(p.tok.Start) }

// from returns the span from start to the end of the last token read.
func (p *parser) from(start Pos) Span { return Span{start, p.lastEnd} }

// take reads tok and returns its span.
func (p *parser) take() Span {
	start := p.pos()
	p.next()
	return p.from(start)
}

func (p *parser) at(kind lexer.Kind) bool { return p.tok.Kind == kind }

// atOnLine is at for a token that cannot follow a line break.
func (p *parser) atOnLine(kind lexer.Kind) bool { return p.at(kind) && !p.tok.AfterNewline }

func (p *parser) eat(kind lexer.Kind) bool {
	if !p.at(kind) {
		return false
	}
	p.next()
	return true
}

func (p *parser) eatWord(word string) bool { return p.tok.Is(word) && p.eat(p.tok.Kind) }

// expect reads a token of the given kind and returns its position.
func (p *parser) expect(kind lexer.Kind) Pos {
	if !p.at(kind) {
		panic(p.expected("'" + kind.String() + "'"))
	}
	return p.take().Start
}

// before reports whether a list that ends in closer goes on.
func (p *parser) before(closer lexer.Kind) bool { return !p.at(closer) && !p.at(lexer.EOF) }

// close reads the bracket that matches the one at opener.
func (p *parser) close(closer lexer.Kind, opener Pos) {
	if !p.eat(closer) {
		panic(p.unclosed("'"+closer.String()+"'", opener))
	}
}

// separator reads the comma after an item of a bracketed list, unless the list ends.
func (p *parser) separator(closer lexer.Kind, opener Pos) {
	if !p.at(closer) && !p.eat(lexer.Comma) {
		panic(p.unclosed("',' or '"+closer.String()+"'", opener))
	}
}

// atStatementEnd reports whether a semicolon is here or may be inserted.
func (p *parser) atStatementEnd() bool {
	return p.at(lexer.Semicolon) || p.tok.AfterNewline || !p.before(lexer.RBrace)
}

func (p *parser) semicolon() {
	if !p.atStatementEnd() {
		panic(p.expected("';' or a new line"))
	}
	p.eat(lexer.Semicolon)
}

// enter counts a level of nesting, which leave gives back.
func (p *parser) enter() {
	p.depth++
	if p.depth > MaxNesting {
		panic(tooDeep(p.pos()))
	}
}

func (p *parser) leave() { p.depth-- }

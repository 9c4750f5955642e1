package parser

import "github.com/codemode/codemode/lexer"

// maxRereadBytes bounds the text that is read again after wrong guesses, so
// that parsing is linear whatever the input. Real scripts stay far below it.
const maxRereadBytes = 4 * MaxSourceBytes

// speculation is the state of looking ahead, which only TypeScript needs beyond
// a token or two.
type speculation struct {
	peeked lexer.Token
	reread int
	// refuted holds the positions where a guess has failed, so that it is not
	// made again each time an enclosing guess fails.
	refuted map[Pos]bool
	// typeTooDeep is set once a type has been given up for its depth.
	typeTooDeep bool
}

func (s *speculation) refute(pos Pos) {
	if s.refuted == nil {
		s.refuted = map[Pos]bool{}
	}
	s.refuted[pos] = true
}

type checkpoint struct {
	mark    lexer.Mark
	tok     lexer.Token
	lastEnd Pos
}

func (p *parser) checkpoint() checkpoint { return checkpoint{p.lex.Mark(), p.tok, p.lastEnd} }

func (p *parser) rewind(c checkpoint) {
	p.reread += int(p.tok.End - c.tok.End)
	if p.reread > maxRereadBytes {
		panic(limitError(Pos(c.tok.Start), "too much of this code reads as both types and expressions; split it into simpler statements"))
	}
	p.lex.Reset(c.mark)
	p.tok, p.lastEnd = c.tok, c.lastEnd
}

// skipIf keeps what skip has read only if it reports true.
func (p *parser) skipIf(skip func() bool) bool {
	start := p.checkpoint()
	if skip() {
		return true
	}
	p.rewind(start)
	return false
}

// lookahead reports what test does, and reads nothing.
func (p *parser) lookahead(test func() bool) bool {
	start := p.checkpoint()
	result := test()
	p.rewind(start)
	return result
}

// attempt is skipIf for a guess that builds nodes and may meet a syntax error.
func (p *parser) attempt(guess func() bool) bool {
	pos := p.pos()
	if p.refuted[pos] {
		return false
	}
	fn, depth, ambient := p.fn, p.depth, p.ambient
	exprs, props, stmts := p.exprs.begin(), p.props.begin(), p.stmts.begin()
	return p.skipIf(func() (ok bool) {
		if err := catch(func() { ok = guess() }); err != nil && err.final {
			panic(err)
		}
		if !ok {
			p.fn, p.depth, p.ambient = fn, depth, ambient
			p.exprs.drop(exprs)
			p.props.drop(props)
			p.stmts.drop(stmts)
			p.refute(pos)
		}
		return ok
	})
}

package regex

import (
	"fmt"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	maxNesting = 1000 // bounds the recursion of the parser and of the compiler
	maxGroups  = 1 << 15
	endOfInput = -1
)

type parser struct {
	tree
	source      []rune // code points with the u flag, code units without
	pos         int
	unicode     bool
	modifiers   Flags
	totalGroups int
	hasNames    bool
	open        []disjunction
	lastNamedAt map[string]int
	wantedNames []string
}

// A disjunction that is being parsed: where it starts, and where its latest alternative does.
type disjunction struct{ start, alternative int }

// A syntaxFault unwinds the parser.
type syntaxFault string

func parse(pattern, letters string) (_ *tree, err error) {
	flags, err := parseFlags(letters)
	if err != nil {
		return nil, err
	}
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case syntaxFault:
			err = &SyntaxError{fmt.Sprintf("Invalid regular expression: /%s/%s: %s", excerpt(pattern), letters, fault)}
		default:
			if fault != ErrStringSets {
				panic(fault)
			}
			err = ErrStringSets
		}
	}()
	p := &parser{tree: tree{flags: flags, groups: 1}, unicode: flags.Has(Unicode), modifiers: flags}
	p.source = decodePattern(pattern, p.unicode)
	p.countGroups()
	p.root = p.disjunction()
	if p.peek() != endOfInput {
		p.fail("Unmatched ')'")
	}
	for _, name := range p.wantedNames {
		if _, ok := p.nameIndex[name]; !ok {
			p.fail("Invalid named capture referenced")
		}
	}
	return &p.tree, nil
}

// decodePattern splits WTF-8 into code points, or else into code units.
func decodePattern(pattern string, codePoints bool) []rune {
	source := make([]rune, 0, len(pattern))
	for len(pattern) > 0 {
		c, size := utf8.DecodeRuneInString(pattern)
		if size == 1 && len(pattern) >= 3 && pattern[0] == 0xED {
			c, size = 0xD000|rune(pattern[1]&0x3F)<<6|rune(pattern[2]&0x3F), 3
		}
		pattern = pattern[size:]
		if c > maxUnit && !codePoints {
			lead, trail := utf16.EncodeRune(c)
			source = append(source, lead, trail)
		} else {
			source = append(source, c)
		}
	}
	return source
}

// countGroups looks ahead, because what \2 and \k mean depends on groups that come later.
func (p *parser) countGroups() {
	inClass := false
	for ; p.pos < len(p.source); p.pos++ {
		switch c := p.peek(); {
		case c == '\\':
			p.pos++
		case c == '[' || c == ']':
			inClass = c == '['
		case c != '(' || inClass:
		case p.peekAt(1) != '?':
			p.totalGroups++
		case p.peekAt(2) == '<' && p.peekAt(3) != '=' && p.peekAt(3) != '!':
			p.totalGroups++
			p.hasNames = true
		}
	}
	p.pos = 0
}

func (p *parser) fail(reason string) { panic(syntaxFault(reason)) }

func (p *parser) peek() rune { return p.peekAt(0) }

func (p *parser) peekAt(offset int) rune {
	if p.pos+offset >= len(p.source) {
		return endOfInput
	}
	return p.source[p.pos+offset]
}

func (p *parser) next() rune {
	c := p.peek()
	p.pos++
	return c
}

// eat skips the ASCII text if it comes next.
func (p *parser) eat(text string) bool {
	for i := range len(text) {
		if p.peekAt(i) != rune(text[i]) {
			return false
		}
	}
	p.pos += len(text)
	return true
}

func (p *parser) node(kind nodeKind, children ...*node) *node {
	return &node{kind: kind, flags: p.modifiers, children: children}
}

// list joins children, leaving out a node that would hold only one.
func (p *parser) list(kind nodeKind, children []*node) *node {
	if len(children) == 1 {
		return children[0]
	}
	return p.node(kind, children...)
}

func (p *parser) char(c rune) *node {
	n := p.node(nodeChar)
	n.char = c
	return n
}

func (p *parser) assertion(op opcode) *node {
	n := p.node(nodeAssertion)
	n.assertion = op
	return n
}

// Disjunction = Alternative { "|" Alternative }
func (p *parser) disjunction() *node {
	depth := len(p.open)
	if depth > maxNesting {
		p.fail("Regular expression too deeply nested")
	}
	p.open = append(p.open, disjunction{p.pos, p.pos})
	alternatives := []*node{p.alternative()}
	for p.eat("|") {
		p.open[depth].alternative = p.pos
		alternatives = append(alternatives, p.alternative())
	}
	p.open = p.open[:depth]
	return p.list(nodeAlternation, alternatives)
}

// Alternative = { Term }
func (p *parser) alternative() *node {
	var terms []*node
	for c := p.peek(); c != endOfInput && c != '|' && c != ')'; c = p.peek() {
		terms = append(terms, p.term())
	}
	return p.list(nodeSequence, terms)
}

// Term = Assertion | Atom [ Quantifier [ "?" ] ]
func (p *parser) term() *node {
	switch {
	case p.eat("^"):
		return p.assertion(choose(p.modifiers.Has(Multiline), opLineStart, opInputStart))
	case p.eat("$"):
		return p.assertion(choose(p.modifiers.Has(Multiline), opLineEnd, opInputEnd))
	case p.eat(`\b`):
		return p.assertion(opWordBoundary)
	case p.eat(`\B`):
		return p.assertion(opNotWordBoundary)
	}
	firstGroup := p.groups
	atom, repeatable := p.atom()
	least, most, ok := p.quantifier()
	if !ok {
		return atom
	}
	if !repeatable {
		p.fail("Invalid quantifier")
	}
	n := p.node(nodeRepeat, atom)
	n.min, n.max, n.lazy = least, most, p.eat("?")
	n.group, n.groupEnd = int32(firstGroup), int32(p.groups)
	return n
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// Quantifier = "*" | "+" | "?" | "{" Digits [ "," [ Digits ] ] "}"
func (p *parser) quantifier() (least, most int32, ok bool) {
	start := p.pos
	switch p.next() {
	case '*':
		return 0, unbounded, true
	case '+':
		return 1, unbounded, true
	case '?':
		return 0, 1, true
	case '{':
		least, most, ok = p.counts()
		if ok {
			return least, most, true
		}
		if p.unicode {
			p.fail("Incomplete quantifier")
		}
	}
	p.pos = start
	return 0, 0, false
}

// counts reads what follows the "{" of a quantifier.
func (p *parser) counts() (least, most int32, ok bool) {
	least, ok = p.decimal()
	if !ok {
		return 0, 0, false
	}
	most = least
	if p.eat(",") {
		most, ok = p.decimal()
		if !ok {
			most = unbounded
		}
	}
	if !p.eat("}") {
		return 0, 0, false
	}
	if least > most {
		p.fail("numbers out of order in {} quantifier")
	}
	return least, most, true
}

// decimal reads a number, stopping its growth at unbounded.
func (p *parser) decimal() (n int32, ok bool) {
	for isDigit(p.peek()) {
		n, ok = int32(min(int64(n)*10+int64(p.next()-'0'), unbounded)), true
	}
	return n, ok
}

// Atom = "." | Class | Group | "\" AtomEscape | Character
func (p *parser) atom() (n *node, repeatable bool) {
	start := p.pos
	c := p.next()
	switch c {
	case '.':
		excluded := choose(p.modifiers.Has(DotAll), nil, lineTerminators)
		return p.namedClass(namedSet{spans: excluded, negated: true, caseClosed: true}), true
	case '[':
		return p.class(), true
	case '(':
		return p.group()
	case '\\':
		return p.atomEscape(), true
	case '*', '+', '?':
		p.fail("Nothing to repeat")
	case '{':
		if _, _, isQuantifier := p.counts(); isQuantifier || p.unicode {
			p.fail("Nothing to repeat")
		}
		p.pos = start + 1
	case '}', ']':
		if p.unicode {
			p.fail("Lone quantifier brackets")
		}
	}
	return p.char(c), true
}

// Group = "(" [ "?=" | "?!" | "?<=" | "?<!" | "?<" Name ">" | "?" Modifiers ":" ] Disjunction ")"
func (p *parser) group() (n *node, repeatable bool) {
	switch {
	case !p.eat("?"):
		return p.capture(), true
	case p.eat("="), p.eat("!"):
		return p.lookaround(false), !p.unicode
	case p.eat("<="), p.eat("<!"):
		return p.lookaround(true), false
	case p.eat("<"):
		p.declareName(p.groupName())
		return p.capture(), true
	}
	outer := p.modifiers
	p.readModifiers()
	n = p.groupBody()
	p.modifiers = outer
	return n, true
}

func (p *parser) groupBody() *node {
	body := p.disjunction()
	if !p.eat(")") {
		p.fail("Unterminated group")
	}
	return body
}

func (p *parser) capture() *node {
	if p.groups == maxGroups {
		p.fail("Too many captures")
	}
	group := int32(p.groups)
	p.groups++
	n := p.node(nodeCapture, p.groupBody())
	n.group = group
	return n
}

func (p *parser) lookaround(behind bool) *node {
	negated := p.peekAt(-1) == '!'
	n := p.node(nodeLookaround, p.groupBody())
	n.behind, n.negated = behind, negated
	return n
}

// Modifiers = { "i" | "m" | "s" } [ "-" { "i" | "m" | "s" } ]
func (p *parser) readModifiers() {
	var seen Flags
	removing := false
	for !p.eat(":") {
		if !removing && p.eat("-") {
			removing = true
			continue
		}
		flag := flagOf(p.next()) & (IgnoreCase | Multiline | DotAll)
		if flag == 0 {
			p.fail("Invalid group")
		}
		if seen.Has(flag) {
			p.fail("Repeated flag in flag group")
		}
		seen |= flag
		p.modifiers = choose(removing, p.modifiers&^flag, p.modifiers|flag)
	}
	if removing && seen == 0 {
		p.fail("Invalid flag group")
	}
}

// declareName gives a name to the next group. A name may recur only in another alternative.
func (p *parser) declareName(name string) {
	if p.nameIndex == nil {
		p.nameIndex, p.lastNamedAt = map[string]int{}, map[string]int{}
	}
	index, recurs := p.nameIndex[name]
	if !recurs {
		index = len(p.names)
		p.nameIndex[name] = index
		p.names = append(p.names, NamedGroup{Name: name})
	} else if !p.inEarlierAlternative(p.lastNamedAt[name]) {
		p.fail("Duplicate capture group name")
	}
	p.names[index].Groups = append(p.names[index].Groups, p.groups)
	p.lastNamedAt[name] = p.pos - 1
}

func (p *parser) inEarlierAlternative(pos int) bool {
	for _, d := range p.open {
		if d.start <= pos && pos < d.alternative {
			return true
		}
	}
	return false
}

// groupName reads an identifier and the ">" after it.
func (p *parser) groupName() string {
	var name []rune
	for len(name) == 0 || !p.eat(">") {
		c := p.next()
		switch {
		case c == '\\' && p.eat("u"):
			var ok bool
			c, ok = p.unicodeEscape(true)
			if !ok {
				p.fail("Invalid Unicode escape")
			}
		case isLead(c) && isTrail(p.peek()):
			c = utf16.DecodeRune(c, p.next())
		}
		if !IsIdentifierChar(c, len(name) == 0) {
			p.fail("Invalid capture group name")
		}
		name = append(name, c)
	}
	return string(name)
}

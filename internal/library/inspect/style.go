package inspect

import "github.com/codemode/codemode/interp/value"

// style is the escape sequence that starts a color.
type style string

// The colors are Node's.
const (
	styleNumber    style = "\x1b[33m"
	styleString    style = "\x1b[32m"
	styleUndefined style = "\x1b[90m"
	styleNull      style = "\x1b[1m"
	styleSpecial   style = "\x1b[36m"
	styleDate      style = "\x1b[35m"
	styleText      style = "\x1b[31m"
	styleNone      style = "\x1b[0m"
)

func styleOf(primitive value.Value) style {
	switch primitive.Type() {
	case value.TypeUndefined:
		return styleUndefined
	case value.TypeNull:
		return styleNull
	case value.TypeString, value.TypeSymbol:
		return styleString
	}
	return styleNumber
}

func (p *printer) begin(s style) {
	if p.color {
		p.text.ASCII(string(s))
	}
}

func (p *printer) end() { p.begin(styleNone) }

func (p *printer) styled(s style, text string) {
	p.begin(s)
	p.text.ASCII(text)
	p.end()
}

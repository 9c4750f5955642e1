package inspect

import (
	"strings"

	"github.com/codemode/codemode/interp/value"
)

var keyStack, keyErrors = value.StaticKey("stack"), value.StaticKey("errors")

// error writes the line that starts an error's stack, in brackets if the error
// is inside something, and then its other properties.
func (p *printer) error(o *value.Object) {
	nested := len(p.path) > 1
	if nested {
		p.text.Byte('[')
	}
	shown := []value.Key{keyStack}
	if p.errorName(o) {
		shown = append(shown, value.KeyName)
	}
	if message := p.textAt(o, value.KeyMessage); message.Len() > 0 {
		p.text.ASCII(": ")
		p.raw(message)
		shown = append(shown, value.KeyMessage)
	}
	if nested {
		p.text.Byte(']')
	}
	l := list{brackets: "{}", optional: true}
	p.properties(&l, o, shown)
	for _, key := range [...]value.Key{value.KeyCause, keyErrors} {
		if own, ok := p.r.GetOwn(o, key); ok && own.Attrs&value.Enumerable == 0 {
			p.item(&l)
			p.text.Byte('[')
			p.key(key)
			p.text.ASCII("]: ")
			p.content(own)
		}
	}
	p.finish(&l)
}

// errorName prefers the name of a subclass that has left `name` as it inherited
// it. It reports whether it wrote the `name` property.
func (p *printer) errorName(o *value.Object) bool {
	name := p.textAt(o, value.KeyName)
	class := p.className(o)
	_, holder := p.r.Lookup(o, value.KeyName)
	switch {
	case name.Len() == 0:
		p.text.ASCII("Error")
		return false
	case holder.Shared() && class.IsASCII() && strings.HasSuffix(class.ASCII(), "Error"):
		name = class
	}
	p.raw(name)
	return true
}

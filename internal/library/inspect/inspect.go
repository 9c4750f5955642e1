// Package inspect prints values as Node's console does, but whole: no depth or
// number of items is cut off. It is not API.
//
// Printing pays the run's budget as it goes. It calls no getter, and runs script
// code only for a format specifier that converts its argument.
package inspect

import (
	"slices"

	"github.com/codemode/codemode/interp/value"
)

// Value prints v on one line. A string gets its quotes.
func Value(r *value.Run, v value.Value) value.String {
	p := newPrinter(r)
	p.root(v)
	return p.text.String()
}

// Inspectable is the data of an object from value.NewOpaque that shows its state.
type Inspectable interface {
	// Inspect must run no script code. What it allocates is held for it.
	Inspect(r *value.Run) View
}

// View is what an Inspectable shows, ahead of its own properties.
type View struct {
	// Text, if not empty, stands in place of the name and the braces: /a+/g.
	Text value.String
	// Name, if not empty, replaces the name of the class: [Map Iterator].
	Name string
	// Note is an item that is printed as it is: <items unknown>.
	Note string
	// Fields are printed as `name: value`.
	Fields []Field
	// Items are printed as they are, or two at a time as `key => value` if Pairs is set.
	Items []value.Value
	Pairs bool
}

// Field is a named part of a View.
type Field struct {
	Name  string
	Value value.Value
	// Internal puts the name in brackets. Hex prints a Uint8Array as <00 ff>.
	Internal, Hex bool
}

// Trace implements value.Tracer.
func (v *View) Trace(w *value.Walker) {
	w.Bytes(cap(v.Items) * value.ValueSize)
	w.Value(v.Text.Value())
	w.Values(v.Items)
	for _, field := range v.Fields {
		w.Value(field.Value)
	}
}

type printer struct {
	r    *value.Run
	text value.Builder
	// path has the objects being printed, and cycles those that are inside themselves.
	path, cycles []*value.Object
	// terminal puts marks for Pretty into the text, and escapes all other control characters.
	terminal, color bool
}

const (
	// maxDepth is deeper than the output limit lets anyone read, and within the stack's.
	maxDepth   = 10_000
	valueSteps = 4
)

func newPrinter(r *value.Run) printer {
	r.Step(valueSteps)
	return printer{r: r, text: r.NewBuilder()}
}

// root prints v a second time if it has cycles, as their labels come before them.
func (p *printer) root(v value.Value) {
	start := p.text.Len()
	p.cycles = nil
	p.value(v)
	if p.cycles != nil {
		p.text.Truncate(start)
		p.value(v)
	}
}

func (p *printer) value(v value.Value) {
	p.r.Step(valueSteps)
	o := v.Object()
	if o == nil {
		p.begin(styleOf(v))
		p.primitive(v)
		p.end()
		return
	}
	p.r.Step((len(p.path) + len(p.cycles)) / 8)
	label := slices.Index(p.cycles, o) + 1
	switch {
	case slices.Contains(p.path, o):
		if label == 0 {
			p.cycles = append(p.cycles, o)
		}
		p.label("[Circular *", label, "]")
	case len(p.path) == maxDepth:
		p.styled(styleSpecial, "[nested too deeply to print]")
	default:
		if label > 0 {
			p.label("<ref *", label, "> ")
		}
		p.r.Nest()
		mark := p.r.Hold(v)
		p.path = append(p.path, o)
		p.object(o)
		p.path = p.path[:len(p.path)-1]
		p.r.Release(mark)
		p.r.Unnest()
	}
}

func (p *printer) label(before string, n int, after string) {
	p.begin(styleSpecial)
	p.text.ASCII(before)
	p.text.Number(float64(n))
	p.text.ASCII(after)
	p.end()
}

// list is the items between a pair of brackets.
type list struct {
	brackets string
	// optional leaves out the brackets if there are no items.
	optional bool
	started  bool
}

// item writes what comes before the next item of l.
func (p *printer) item(l *list) {
	switch {
	case l.started:
		p.text.Byte(',')
		p.space(markNext)
		return
	case l.optional:
		p.text.Byte(' ')
	}
	l.started = true
	p.text.Byte(l.brackets[0])
	p.space(markOpen)
}

func (p *printer) finish(l *list) {
	if l.started {
		p.space(markClose)
		p.text.Byte(l.brackets[1])
	} else if !l.optional {
		p.text.ASCII(l.brackets)
	}
}

// space writes a space at which Pretty may break the line.
func (p *printer) space(mark byte) {
	if !p.terminal {
		mark = ' '
	}
	p.text.Byte(mark)
}

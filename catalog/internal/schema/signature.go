package schema

import (
	"math"
	"strings"

	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/wire/plain"
)

// Room is how many bytes the types in a signature may take. A type that needs more
// loses its comments, then its inner levels, then its last properties.
type Room struct {
	Input, Output int
	// OneLine leaves out comments even if there is room.
	OneLine bool
}

// detail is one way to write a type.
type detail struct {
	commentBytes int // for each property; 0 puts the type on one line
	depth        int // levels of objects
	choices      int // values of an enum
	fields       int // of an object
}

// details is ordered from the fullest to the barest.
var details = [...]detail{
	{2000, 24, all, all}, {160, 24, 40, all},
	{0, 24, 40, all}, {0, 3, 12, all}, {0, 2, 12, all}, {0, 1, 12, all},
	{0, 1, 4, 60}, {0, 1, 4, 24}, {0, 1, 4, 8}, {0, 0, 0, 0},
}

const all = math.MaxInt

// Signature writes a call to a function as TypeScript, followed by the types that it names.
func Signature(name string, input, output *Schema, room Room) string {
	in := fit(input, Input, room.Input, room.OneLine, nil)
	out := fit(output, Output, room.Output, room.OneLine, in.taken)
	parameter := "input: " + in.text
	if input.acceptsNoArgument() {
		parameter = "input?: " + in.text
	}
	if in.text == "{}" || input.listsNoProperties() {
		parameter = ""
	}
	lines := []string{name + "(" + parameter + "): Promise<" + out.text + ">"}
	return strings.Join(append(append(lines, in.declarations...), out.declarations...), "\n")
}

// acceptsNoArgument reports whether {}, which stands for a missing argument, is valid.
func (s *Schema) acceptsNoArgument() bool {
	return s.Validate(nil, new(plain.NewObject()), Input) == nil
}

// listsNoProperties reports whether s is such as {"type": "object", "properties": {}}.
func (s *Schema) listsNoProperties() bool {
	all := s.at(meter.OrFree(nil), nil)
	return len(all) == 1 && listsAllProperties(all) && all[0].impliedTypes() == 0
}

// fit writes s in the most detail that there is room for. Each attempt stops when it
// has overrun, so the work is bounded by the room and not by the schema.
func fit(s *Schema, d Direction, room int, oneLine bool, reserved map[string]bool) *printer {
	var p *printer
	for _, level := range details {
		if oneLine && level.commentBytes > 0 {
			continue
		}
		p = &printer{detail: level, direction: d, room: room, reserved: reserved}
		p.print(s)
		if p.room >= 0 {
			return p
		}
	}
	return &printer{text: "unknown"}
}

// outline describes s in a few words, for a message.
func (s *Schema) outline(d Direction) string {
	const room = 200
	r := s.resolved().rules()
	if r.types != 0 && r.types&(objectType|arrayType) == 0 && r.choices == nil {
		return r.typeNames()
	}
	return fit(s, d, room, true, nil).text
}

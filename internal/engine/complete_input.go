package engine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/codemode/codemode/internal/base/identifier"
	"github.com/codemode/codemode/interp/value"
)

// bracket is one that is still open at the end of the text being completed.
type bracket struct {
	char   byte
	offset int
	// entry is where its current entry starts, and commas counts those before it.
	entry, commas int
	// keys are those that an object has so far, and inValue says that the last has its colon.
	keys    []string
	inValue bool
}

// openBrackets makes do without the grammar, as the text is unfinished. It returns nothing
// if the text ends in a string.
func openBrackets(text string) (open []bracket) {
	for i := 0; i < len(text); i++ {
		switch c, last := text[i], len(open)-1; {
		case strings.IndexByte("\"'`", c) >= 0:
			i = endOfString(text, i)
			if i >= len(text) {
				return nil
			}
		case strings.IndexByte("([{", c) >= 0:
			open = append(open, bracket{char: c, offset: i, entry: i + 1})
		case last < 0:
		case strings.IndexByte(")]}", c) >= 0:
			open = open[:last]
		case c == ':' || c == ',':
			open[last].separate(text, i)
		}
	}
	return open
}

func endOfString(text string, start int) int {
	i := start + 1
	for ; i < len(text) && text[i] != text[start]; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}

// separate takes note of a colon or a comma.
func (b *bracket) separate(text string, at int) {
	if !b.inValue {
		b.keys = append(b.keys, strings.Trim(text[b.entry:at], " \t\n\"'"))
	}
	b.inValue = text[at] == ':'
	if text[at] == ',' {
		b.entry = at + 1
		b.commas++
	}
}

// inputKeys lists the keys that a tool's input still lacks, if before ends where one of them
// would be written.
func (s *Session) inputKeys(r *value.Run, before string) (keys []string) {
	open := openBrackets(before)
	if len(open) == 0 {
		return nil
	}
	object := open[len(open)-1]
	if object.char != '{' || strings.TrimSpace(before[object.entry:]) != "" {
		return nil
	}
	var position []string
	for _, b := range slices.Backward(open[:len(open)-1]) {
		switch {
		case b.char == '[':
			position = slices.Insert(position, 0, strconv.Itoa(b.commas))
		case b.char == '{' && b.inValue:
			position = slices.Insert(position, 0, b.keys[len(b.keys)-1])
		case b.char == '(' && b.commas == 0:
			return slices.DeleteFunc(s.inputNames(r, before[:b.offset], position), func(name string) bool {
				return slices.Contains(object.keys, name) || !identifier.Valid(name)
			})
		default:
			return nil
		}
	}
	return nil
}

// inputNames asks the tool that text ends in, under whatever name the session has for it.
func (s *Session) inputNames(r *value.Run, text string, position []string) []string {
	callee := s.follow(r, trailingPath(text)).Function()
	if callee == nil || callee.Code.Native == nil {
		return nil
	}
	if tool := s.machine.settings.Tools.Find(r.UTF8(callee.Code.Name)); tool != nil {
		return tool.InputNames(position...)
	}
	return nil
}

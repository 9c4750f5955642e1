package editor

import (
	"bufio"
	"strings"
	"unicode"
)

// In paste mode a terminal brackets what is pasted, so that its line breaks run nothing.
const (
	pasteModeOn  = "\x1b[?2004h"
	pasteModeOff = "\x1b[?2004l"
	pasteStart   = "200~"
	pasteEnd     = "\x1b[201~"
)

// key is a key with a name, such as "ctrl-a" or "alt-left", or else text to insert.
type key struct{ name, text string }

type keyReader struct {
	*bufio.Reader
	// afterReturn makes one Enter of CR LF.
	afterReturn bool
}

func (r *keyReader) next() (key, error) {
	c, _, err := r.ReadRune()
	if c == '\n' && r.afterReturn {
		c, _, err = r.ReadRune()
	}
	r.afterReturn = c == '\r'
	if err != nil {
		return key{}, err
	}
	if c != '\x1b' {
		return keyOf(c), nil
	}
	// A terminal sends a sequence in one piece, so this was the Escape key itself.
	if r.Buffered() == 0 {
		return key{name: "escape"}, nil
	}
	c, _, err = r.ReadRune()
	if c == '[' || c == 'O' {
		return r.sequence()
	}
	k := keyOf(c)
	return key{name: "alt-" + k.name + k.text}, err
}

func keyOf(c rune) key {
	switch {
	case c == '\r' || c == '\n':
		return key{name: "enter"}
	case c == '\t':
		return key{name: "tab"}
	case c == '\b' || c == '\x7f':
		return key{name: "backspace"}
	case unicode.IsControl(c):
		return key{name: "ctrl-" + string(c+'a'-1)}
	}
	return key{text: string(c)}
}

// sequence reads the rest of a control sequence: its parameters and a final byte.
func (r *keyReader) sequence() (key, error) {
	var code []byte
	for len(code) == 0 || code[len(code)-1] < '@' {
		c, err := r.ReadByte()
		if err != nil {
			return key{}, err
		}
		code = append(code, c)
	}
	if string(code) == pasteStart {
		return r.paste()
	}
	return key{name: sequenceName(string(code))}, nil
}

func sequenceName(code string) string {
	switch code {
	case "A":
		return "up"
	case "B":
		return "down"
	case "C":
		return "right"
	case "D":
		return "left"
	case "H", "1~", "7~":
		return "home"
	case "F", "4~", "8~":
		return "end"
	case "3~":
		return "delete"
	case "1;3C", "1;5C":
		return "alt-f"
	case "1;3D", "1;5D":
		return "alt-b"
	}
	return "unknown"
}

func (r *keyReader) paste() (key, error) {
	var pasted strings.Builder
	for !strings.HasSuffix(pasted.String(), pasteEnd) {
		part, err := r.ReadString('~')
		if err != nil {
			return key{}, err
		}
		pasted.WriteString(part)
	}
	text := strings.TrimSuffix(pasted.String(), pasteEnd)
	return key{text: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)}, nil
}

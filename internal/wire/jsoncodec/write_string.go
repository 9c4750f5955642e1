package jsoncodec

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/codemode/codemode/interp/value"
)

// pieceLength is how many units fit a chunk's room, even if all are escaped.
const pieceLength = chunkRoom / 8

func (w *writer) quote(s value.String) {
	w.makeRoom()
	w.chunk = append(w.chunk, '"')
	for s.Len() > pieceLength {
		_, size := s.CodePointAt(pieceLength - 1)
		cut := pieceLength - 1 + size
		w.piece(s.View(0, cut))
		w.makeRoom()
		s = s.View(cut, s.Len())
	}
	w.piece(s)
	w.chunk = append(w.chunk, '"')
}

func (w *writer) piece(s value.String) {
	if !s.IsASCII() {
		w.r.Step(s.Len() / 4)
		w.chunk = appendUnits(w.chunk, s)
		return
	}
	for text := s.Bytes(); ; {
		n := plainPrefix(text)
		w.chunk = append(w.chunk, text[:n]...)
		if n == len(text) {
			return
		}
		w.r.Step(1)
		w.chunk, text = appendEscape(w.chunk, rune(text[n])), text[n+1:]
	}
}

func appendUnits(text []byte, s value.String) []byte {
	for i, units := 0, s.Units(); i < len(units); {
		if u := units[i]; u < utf8.RuneSelf && isPlain[u] {
			text = append(text, byte(u))
			i++
			continue
		}
		c, size := s.CodePointAt(i)
		i += size
		if c < utf8.RuneSelf || utf16.IsSurrogate(c) {
			text = appendEscape(text, c)
		} else {
			text = utf8.AppendRune(text, c)
		}
	}
	return text
}

var shortEscapes = [...]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

func appendEscape(text []byte, c rune) []byte {
	if int(c) < len(shortEscapes) && shortEscapes[c] != 0 {
		return append(text, '\\', shortEscapes[c])
	}
	const hex = "0123456789abcdef"
	return append(text, '\\', 'u', hex[c>>12], hex[c>>8&15], hex[c>>4&15], hex[c&15])
}

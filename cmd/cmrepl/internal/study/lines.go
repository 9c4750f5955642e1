package study

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

const (
	maxLine   = 1 << 20  // a longer line is abridged as it streams past
	maxString = 64 << 10 // abridging empties longer strings
	maxDepth  = 6        // and containers that lie deeper than any reader looks
)

var errLineTooLong = errors.New("over 1 MiB even without its long strings and nested values")

// A lineReader yields the lines of a trace in bounded memory. A trace records
// whole files as tool input, and such a call must still count.
type lineReader struct {
	in *bufio.Reader
	// depth is how many levels of containers an abridged line keeps.
	depth int
}

func newLineReader() *lineReader {
	return &lineReader{in: bufio.NewReaderSize(nil, maxLine)}
}

func (r *lineReader) reset(in io.Reader) *bufio.Reader {
	r.in.Reset(in)
	r.depth = maxDepth
	return r.in
}

// next returns a line that is valid until the next call, errLineTooLong for one
// that it had to pass over, or io.EOF.
func (r *lineReader) next() ([]byte, error) {
	line, err := r.in.ReadSlice('\n')
	if err == bufio.ErrBufferFull {
		short := abridger{maxDepth: r.depth}
		for short.write(line); err == bufio.ErrBufferFull; short.write(line) {
			line, err = r.in.ReadSlice('\n')
		}
		line = short.out
		if len(line) > maxLine && (err == nil || err == io.EOF) {
			return nil, errLineTooLong
		}
	}
	if err == io.EOF && len(line) > 0 {
		err = nil
	}
	// Files joined with cat have a byte order mark in the middle.
	return bytes.TrimSpace(bytes.TrimPrefix(line, byteOrderMark)), err
}

// An abridger copies JSON text without the bulk that the study never reads.
type abridger struct {
	out         []byte
	depth       int
	maxDepth    int
	inString    bool
	escaped     bool
	stringStart int  // where in out the open string's text begins
	emptied     bool // the open string passed maxString
}

func (a *abridger) write(chunk []byte) {
	for _, c := range chunk {
		if len(a.out) > maxLine {
			return
		}
		if a.inString {
			a.stringByte(c)
		} else {
			a.structureByte(c)
		}
	}
}

func (a *abridger) stringByte(c byte) {
	switch {
	case a.escaped:
		a.escaped = false
	case c == '\\':
		a.escaped = true
	case c == '"':
		a.inString, a.emptied = false, false
	}
	if a.inString && len(a.out)-a.stringStart >= maxString {
		a.out, a.emptied = a.out[:a.stringStart], true
	}
	if !a.emptied && a.depth <= a.maxDepth {
		a.out = append(a.out, c)
	}
}

func (a *abridger) structureByte(c byte) {
	if c == '}' || c == ']' {
		a.depth--
	}
	if a.depth <= a.maxDepth {
		a.out = append(a.out, c)
	}
	switch c {
	case '{', '[':
		a.depth++
	case '"':
		a.inString, a.stringStart = true, len(a.out)
	}
}

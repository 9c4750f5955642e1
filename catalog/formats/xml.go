package formats

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/encoded"
	"github.com/codemode/codemode/internal/wire/plain"
)

// element gives the schema of the reply. One shape for all elements means that a list of
// one is still a list.
type element struct {
	Name       string            `json:"name"`
	Attributes map[string]string `json:"attributes"`
	Children   []element         `json:"children"`
	Text       string            `json:"text"`
}

// maxXMLDepth keeps a reply, at two levels an element, within what a script can take.
const maxXMLDepth = 120

func parseXML(ctx context.Context, in wholeText) (encoded.JSON[element], error) {
	const bytesPerAttribute = 128
	if err := reserveTree(ctx, in.Text, "=", bytesPerAttribute); err != nil {
		return nil, err
	}
	r := xmlReader{decoder: xml.NewDecoder(strings.NewReader(withoutBOM(in.Text))), size: growth{ctx: ctx}}
	r.decoder.Entity = xml.HTMLEntity
	// The text has been decoded already, whatever its declaration says.
	r.decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	for {
		token, err := r.decoder.RawToken()
		switch {
		case err == io.EOF && len(r.open) > 0:
			err = r.errorf("<%s> is not closed", r.open[len(r.open)-1].name)
		case err == io.EOF && r.out == nil:
			err = errors.New("it has no element")
		case err == io.EOF:
			return r.out, nil
		case err == nil:
			err = r.take(token)
		}
		if err != nil {
			return nil, catalog.Failf("the text is not valid XML: %v", err)
		}
		if err := r.size.reach(len(r.out)); err != nil {
			return nil, err
		}
	}
}

// xmlReader writes JSON as it reads tokens.
type xmlReader struct {
	decoder *xml.Decoder
	size    growth
	out     []byte
	open    []openElement
	text    []byte // all the character data so far
}

type openElement struct {
	name                 string
	textStart            int
	hasChildren, hasText bool
}

func (r *xmlReader) errorf(format string, args ...any) error {
	line, _ := r.decoder.InputPos()
	return fmt.Errorf("line %d: %.300s", line, fmt.Sprintf(format, args...))
}

func (r *xmlReader) take(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		return r.start(token)
	case xml.EndElement:
		return r.end(qualified(token.Name))
	case xml.CharData:
		r.text = append(r.text, token...)
		if strings.Trim(string(token), " \t\r\n") == "" {
			return nil
		}
		if len(r.open) == 0 {
			return r.errorf("there is text outside the root element")
		}
		r.open[len(r.open)-1].hasText = true
	}
	return nil
}

func qualified(name xml.Name) string { return strings.TrimPrefix(name.Space+":"+name.Local, ":") }

func (r *xmlReader) start(tag xml.StartElement) error {
	switch depth := len(r.open); {
	case depth == maxXMLDepth:
		return r.errorf("elements are nested more than %d levels deep", maxXMLDepth)
	case depth == 0 && r.out != nil:
		return r.errorf("there is a second root element; put one around them all")
	case depth > 0 && r.open[depth-1].hasChildren:
		r.out = append(r.out, ',')
	case depth > 0:
		r.open[depth-1].hasChildren = true
	}
	name := qualified(tag.Name)
	r.open = append(r.open, openElement{name: name, textStart: len(r.text)})
	attributes := make([]plain.Node, len(tag.Attr))
	for i, attribute := range tag.Attr {
		attributes[i] = plain.NewString(attribute.Value).Named(qualified(attribute.Name))
	}
	r.out = append(plain.AppendQuoted(append(r.out, `{"name":`...), name), `,"attributes":`...)
	r.out = append(new(plain.NewObject(attributes...)).AppendJSON(r.out), `,"children":[`...)
	return nil
}

// end gives an element that mixes text with elements all the text inside it, in order, and
// one that holds only elements none.
func (r *xmlReader) end(name string) error {
	if len(r.open) == 0 {
		return r.errorf("</%s> closes nothing", name)
	}
	closed := r.open[len(r.open)-1]
	if closed.name != name {
		return r.errorf("<%s> is closed by </%s>", closed.name, name)
	}
	r.open = r.open[:len(r.open)-1]
	text := ""
	if closed.hasText || !closed.hasChildren {
		text = string(r.text[closed.textStart:])
	}
	r.out = append(plain.AppendQuoted(append(r.out, `],"text":`...), text), '}')
	return nil
}

package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/codemode/codemode/internal/wire/plain"
)

// A style is a way to write a value as text. Most come from RFC 6570.
type style struct {
	in      location
	prefix  string // before the whole value
	named   bool   // values are written as name=value
	explode bool
	// delimiter stands between the items of a value that is not exploded, and
	// separator between those of one that is. Without a separator, they stay apart.
	delimiter, separator string
	deep                 bool   // members are written as name[key]=value
	verbatim             bool   // nothing is percent-encoded
	reserved             string // what allowReserved lets through
}

// readStyle reads the style, explode and allowReserved fields of node, which may be nil.
func readStyle(in location, node *plain.Node) (style, error) {
	name := given(node, "style").Text()
	s := style{in: in, delimiter: ",", named: in == inQuery || in == inCookie}
	switch {
	case (in == inPath || in == inHeader) && cmp.Or(name, "simple") == "simple":
		s.separator, s.verbatim = ",", in == inHeader
	case in == inPath && name == "label":
		s.prefix, s.separator = ".", "."
	case in == inPath && name == "matrix":
		s.prefix, s.separator, s.named = ";", ";", true
	case s.named && cmp.Or(name, "form") == "form":
		s.explode = true
	case in == inCookie && name == "cookie":
		s.explode, s.verbatim = true, true
	case in == inQuery && name == "spaceDelimited":
		s.delimiter = "%20"
	case in == inQuery && name == "pipeDelimited":
		s.delimiter = "%7C"
	case in == inQuery && name == "deepObject":
		s.deep = true
	case in == inPath || in == inHeader || s.named:
		return s, fmt.Errorf("the style %q is not defined for a %s", name, in)
	default:
		return s, fmt.Errorf("%q is not a parameter location", in)
	}
	if explode := given(node, "explode"); explode != nil {
		s.explode = explode.IsTrue()
	}
	if node.Get("allowReserved").IsTrue() {
		// Whatever has a meaning in the location is still encoded.
		s.reserved = "%!$'()*,:@" + map[location]string{inPath: "&+=", inQuery: "/?", inCookie: "&+/=?"}[in]
	}
	return s, nil
}

// A styleWriter writes the values of one parameter or form, and keeps its first fault.
type styleWriter struct {
	*style
	err   error
	spent int
}

// write returns name=value pairs for a query, cookies or a form, and otherwise one text.
// An empty array or object gives nothing.
func (w *styleWriter) write(s *style, name string, value *plain.Node) (parts []string) {
	w.style = s
	switch {
	case s.deep || !isContainer(*value):
		parts = w.brackets(nil, name, value)
	case s.explode && s.in == inQuery:
		parts = w.explodedForm(name, value)
	case s.explode:
		parts = w.exploded(name, value)
	default:
		parts = w.joined(name, value)
	}
	if s.separator != "" && parts != nil {
		parts = []string{s.prefix + strings.Join(parts, s.separator)}
	}
	return parts
}

// spend counts a name that is about to be written, and reports whether to go on. Names
// are repeated for each item, so a small value could otherwise become a vast request.
func (w *styleWriter) spend(name string) bool {
	const maxBytes, bytesPerField = 16 << 20, 100
	w.spent += bytesPerField + len(name)
	if w.spent > maxBytes && w.err == nil {
		w.failf("it has too many fields, or their names are too long; send less at a time")
	}
	return w.err == nil
}

func (w *styleWriter) failf(format string, args ...any) {
	w.err = cmp.Or(w.err, fmt.Errorf(format, args...))
}

func (w *styleWriter) exploded(name string, value *plain.Node) (parts []string) {
	for _, item := range value.Items() {
		parts = append(parts, w.pair(name, w.item(&item, w.separator)))
	}
	for _, member := range value.Members() {
		parts = append(parts, w.item(new(plain.NewString(member.Key)), w.separator, "=")+"="+w.item(&member, w.separator))
	}
	return parts
}

func (w *styleWriter) joined(name string, value *plain.Node) []string {
	var items []string
	for _, item := range value.Items() {
		items = append(items, w.item(&item, w.delimiter))
	}
	for _, member := range value.Members() {
		items = append(items, w.item(new(plain.NewString(member.Key)), w.delimiter), w.item(&member, w.delimiter))
	}
	if items == nil {
		return nil
	}
	return []string{w.pair(name, strings.Join(items, w.delimiter))}
}

func (w *styleWriter) pair(name, text string) string {
	switch {
	case !w.named || !w.spend(name):
		return text
	case text == "" && w.in == inPath:
		return w.escape(name)
	case w.in == inCookie: // its name is a token already
		return name + "=" + text
	}
	return w.escape(name) + "=" + text
}

// item writes a part of a container, which the server must not take for several.
func (w *styleWriter) item(n *plain.Node, marks ...string) string {
	if kind := n.Kind(); kind == plain.Array || kind == plain.Object || kind == plain.Null {
		w.failf("OpenAPI defines no way to send %s inside it", map[plain.Kind]string{
			plain.Array: "an array", plain.Object: "an object", plain.Null: "null"}[kind])
	}
	text := w.escape(n.Text())
	for _, mark := range marks {
		if mark != "" && strings.Contains(text, mark) {
			w.failf("%.40q contains the character that separates its items", n.Text())
		}
	}
	return text
}

func (w *styleWriter) escape(text string) string {
	if !w.verbatim {
		return percentEncode(text, w.reserved)
	}
	if err := checkVerbatim(w.in, text); err != nil {
		w.err = cmp.Or(w.err, err)
	}
	return text
}

// checkVerbatim refuses text that could end its header or its cookie.
func checkVerbatim(in location, text string) error {
	switch {
	case strings.ContainsFunc(text, func(c rune) bool { return unicode.IsControl(c) && c != '\t' }):
		return fmt.Errorf("a %s cannot contain a line break or another control character", in)
	case in == inCookie && strings.ContainsAny(text, "; \t,\\"):
		return errors.New("a cookie cannot contain a space, comma, semicolon or backslash")
	}
	return nil
}

// percentEncode encodes all but the unreserved characters and those in keep. A kept
// percent sign must itself begin an encoded byte.
func percentEncode(text, keep string) string {
	const hex = "0123456789ABCDEF"
	var out strings.Builder
	for i := range len(text) {
		c := text[i]
		kept := strings.IndexByte(keep, c) >= 0 &&
			(c != '%' || i+3 <= len(text) && strings.Trim(text[i+1:i+3], hex+"abcdef") == "")
		if kept || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0 {
			out.WriteByte(c)
		} else {
			out.Write([]byte{'%', hex[c>>4], hex[c&15]})
		}
	}
	return out.String()
}

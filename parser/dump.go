package parser

import (
	"fmt"
	"strconv"
	"strings"
)

// Dump prints the tree of a script as nested lists, with a line for each statement:
//
//	(Return (Binary + a (Call f 1)))
func Dump(script *Script) string {
	var d dumper
	visitor(d.node).stmts(script.Main.Body...)
	return strings.TrimPrefix(d.text.String(), "\n")
}

type dumper struct {
	text  strings.Builder
	depth int
}

// maxIndent keeps the text in proportion to the script however deep that nests.
const maxIndent = 20

func (d *dumper) node(n Node) {
	if _, ok := n.(Stmt); ok {
		d.text.WriteString("\n" + strings.Repeat("  ", min(d.depth, maxIndent)))
		d.depth++
		defer func() { d.depth-- }()
	} else {
		d.text.WriteByte(' ')
	}
	if text := leafText(n); text != "" {
		d.text.WriteString(text)
		return
	}
	d.text.WriteString("(" + strings.TrimPrefix(fmt.Sprintf("%T", n), "*parser."))
	for _, detail := range details(n) {
		if detail != "" {
			d.text.WriteString(" " + detail)
		}
	}
	visitor(d.node).children(n)
	d.text.WriteByte(')')
}

// leafText gives a name or a literal as it could be written, and nothing for other nodes.
func leafText(n Node) string {
	switch n := n.(type) {
	case *Ident:
		return n.Name
	case *Super:
		return "super"
	case *NullLit:
		return "null"
	case *BoolLit:
		return strconv.FormatBool(n.Value)
	case *NumberLit:
		return strconv.FormatFloat(n.Value, 'g', -1, 64)
	case *BigIntLit:
		return n.Value.String() + "n"
	case *StringLit:
		return strconv.Quote(n.Value)
	case *RegExpLit:
		return "/" + n.Pattern + "/" + n.Flags
	}
	return ""
}

// details gives what a node holds besides its children.
func details(n Node) []string {
	switch n := n.(type) {
	case *Unary:
		return []string{n.Op.String()}
	case *Binary:
		return []string{n.Op.String()}
	case *Logical:
		return []string{n.Op.String()}
	case *Assign:
		return []string{n.Op.String() + "="}
	case *Update:
		return []string{when(n.Prefix, "prefix"), strings.Repeat(n.Op.String(), 2)}
	case *Member:
		return []string{when(n.Optional, "?") + "." + n.Name}
	case *Index:
		return []string{when(n.Optional, "?.")}
	case *PrivateMember:
		return []string{when(n.Optional, "?.")}
	case *Call:
		return []string{when(n.Optional, "?.")}
	case *Template:
		return quoteChunks(n.Chunks)
	case *TemplateStrings:
		return quoteChunks(n.Chunks)
	case *Yield:
		return []string{when(n.Delegate, "*")}
	case *Function:
		return []string{when(n.Async, "async"), when(n.Generator, "*"), when(n.Kind == FunctionArrow, "=>"), n.Name}
	case *Declaration:
		return []string{[...]string{BindVar: "var", BindLet: "let", BindConst: "const"}[n.Kind]}
	case *ForEach:
		return []string{[...]string{ForIn: "in", ForOf: "of", ForAwaitOf: "await of"}[n.Kind]}
	case *Labeled:
		return []string{n.Label}
	case *Break:
		return []string{n.Label}
	case *Continue:
		return []string{n.Label}
	}
	return nil
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func quoteChunks(chunks []TemplateChunk) []string {
	quoted := make([]string, len(chunks))
	for i, chunk := range chunks {
		quoted[i] = strconv.Quote(chunk.Raw)
	}
	return quoted
}

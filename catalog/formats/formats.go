// Package formats offers scripts tools.formats, which reads CSV, YAML, TOML, XML and gzip and
// writes CSV. The tools are read-only and local, and reach nothing but their input.
package formats

import (
	"context"
	"strings"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/encoded"
	"github.com/codemode/codemode/internal/wire/plain"
)

// maxOutputBytes caps what an input may expand to.
const maxOutputBytes = 64 << 20

// Tools returns the namespace.
func Tools() catalog.Member {
	const options = catalog.Cheap | catalog.Auxiliary
	return catalog.Namespace("formats", "CSV, YAML, TOML, XML and gzip",
		catalog.Func("parseCsv", "Parse CSV or TSV.", catalog.ReadOnly, parseCSV, options),
		catalog.Func("writeCsv", "Write rows as CSV.", catalog.ReadOnly, writeCSV, options),
		catalog.Func("parseYaml", "Parse YAML.", catalog.ReadOnly, parseYAML, options),
		catalog.Func("parseToml", "Parse TOML.", catalog.ReadOnly, parseTOML, options),
		catalog.Func("parseXml", "Parse XML, such as RSS.", catalog.ReadOnly, parseXML, options),
		catalog.Func("gunzip", "Decompress gzip.", catalog.ReadOnly, gunzip, options),
	)
}

// wholeText is also what files.read gives, so that its reply can be passed on as it is.
type wholeText struct {
	Text string `json:"text"`
}

// data is a reply of any shape.
type data = encoded.JSON[any]

func withoutBOM(text string) string { return strings.TrimPrefix(text, "\uFEFF") }

func tooLarge() error { return catalog.Failf("the result would be larger than the limit of 64 MiB") }

// reserveTree charges the run for the tree that a library is about to build, which is many
// times the size of its text. A value needs one of the marks.
func reserveTree(ctx context.Context, text, marks string, bytesPerMark int) error {
	count := 0
	for _, mark := range marks {
		count += strings.Count(text, string(mark))
	}
	if boundary.ChargeReply(ctx, len(text)+count*bytesPerMark) != nil {
		return catalog.Failf("parsing this text would need more memory than the script has; parse it in parts")
	}
	return ctx.Err()
}

func encode(tree plain.Node) ([]byte, error) {
	text := tree.AppendJSON(nil)
	if len(text) > maxOutputBytes {
		return nil, tooLarge()
	}
	return text, nil
}

// growth charges the run for a reply as it grows, and stops one that passes the cap.
type growth struct {
	ctx     context.Context
	charged int
}

func (g *growth) reach(bytes int) error {
	const chunk = 256 << 10
	if bytes > maxOutputBytes {
		return tooLarge()
	}
	if bytes < g.charged+chunk {
		return nil
	}
	more := bytes - g.charged
	g.charged = bytes
	if err := g.ctx.Err(); err != nil {
		return err
	}
	return boundary.ChargeReply(g.ctx, more)
}

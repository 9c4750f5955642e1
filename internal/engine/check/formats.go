package check

import (
	"slices"
	"strings"

	"github.com/codemode/codemode/catalog"
)

// formatTools are the tools of catalog/formats, with the names that models reach for in their place.
var formatTools = [...]struct{ names, tool, call string }{
	{"YAML yaml jsyaml jsYaml", "parseYaml", "await tools.formats.parseYaml({ text })"},
	{"TOML toml", "parseToml", "await tools.formats.parseToml({ text })"},
	{"DOMParser XMLParser xml2js", "parseXml", "await tools.formats.parseXml({ text }), which gives {name, attributes, children, text}"},
	{"Papa CSV", "parseCsv", "await tools.formats.parseCsv({ text }), or writeCsv({ rows })"},
	{"DecompressionStream zlib pako", "gunzip", "await tools.formats.gunzip({ bytes }), which gives {bytes}"},
}

// formatHint returns advice for the name of a parser that scripts lack, or "".
func formatHint(root *catalog.Branch, name string) string {
	for _, format := range formatTools {
		if !slices.Contains(strings.Fields(format.names), name) {
			continue
		}
		if _, formats := root.Lookup("formats"); formats != nil {
			if tool, _ := formats.Lookup(format.tool); tool != nil {
				return "Use " + format.call + "."
			}
		}
		return "There is no such library, and the host has not mounted tools.formats." + format.tool + ". Look for another tool with search(query)."
	}
	return ""
}

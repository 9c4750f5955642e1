package engine

import (
	"context"
	"strings"
	"time"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/engine/check"
	"github.com/codemode/codemode/parser"
)

// awaitTools waits for the unavailable namespaces that a script needs, such as a server that is
// still starting, and takes the tools anew. It returns when the run began, as the wait is part of it.
func (s *Settings) awaitTools(ctx context.Context, source string) (began time.Time) {
	began = time.Now()
	if !s.Tools.CanWake() {
		return began
	}
	// The rest of the time is for the run to say what is missing.
	ctx, cancel := context.WithTimeout(ctx, s.LimitsInForce().Timeout/10*9)
	defer cancel()
	needs := toolNeeds{tools: s.Tools, poll: ctx.Err, paths: map[string]bool{}}
	s.parseInTurn(ctx, source, needs.read)
	s.Tools = s.Tools.Wake(ctx, needs.paths, needs.browses)
	return began
}

// toolNeeds is what a script's text says of the tools that it needs. It errs towards too many.
type toolNeeds struct {
	tools catalog.View
	poll  func() error
	// paths has each dotted path that the script names, and the paths above it.
	paths map[string]bool
	// browses says that the script searches the tools, or uses them as a whole.
	browses bool
}

func (n *toolNeeds) read(source string) {
	tree, err := parser.Parse(source, parser.Options{Poll: n.poll})
	if err != nil {
		return
	}
	defer tree.Release()
	computes := false
	parser.Walk(tree.Main, func(node parser.Node) bool {
		if call, ok := node.(*parser.Call); ok && isLookup(pathOf(call.Callee)) {
			n.browses = true
			for _, argument := range call.Args {
				n.addWords(argument)
			}
		}
		path := pathOf(node)
		computes = computes || path == check.ToolsName
		n.add(path)
		return path == ""
	})
	if computes {
		n.browses = true
		n.addWords(tree.Main)
	}
}

// addWords takes any string or property in a part of the script for a name that it may compute.
func (n *toolNeeds) addWords(root parser.Node) {
	parser.Walk(root, func(node parser.Node) bool {
		switch node := node.(type) {
		case *parser.StringLit:
			n.add(node.Value)
		case *parser.Member:
			n.add(node.Name)
		}
		return true
	})
}

func (n *toolNeeds) add(path string) {
	const maxPath = 600 // a long string is no name
	path = strings.TrimPrefix(path, check.ToolsName+".")
	for len(path) <= maxPath && path != "" && !n.paths[path] {
		n.paths[path] = true
		if tool := n.tools.Find(path); tool != nil && tool.Script() != nil {
			n.read(tool.Script().Source)
		}
		path = path[:max(strings.LastIndexByte(path, '.'), 0)]
	}
}

func isLookup(path string) bool {
	name := strings.TrimPrefix(path, check.ToolsName+"."+check.HelpersName+".")
	return name == "search" || name == "describe"
}

// pathOf spells a short chain of constant members of a global, and gives "" for any other node.
func pathOf(node parser.Node) (path string) {
	const maxParts = 8
	for range maxParts {
		switch part := node.(type) {
		case *parser.Ident:
			if part.Binding != nil {
				return ""
			}
			return part.Name + path
		case *parser.Member:
			node, path = part.Object, "."+part.Name+path
		case *parser.Index:
			key, constant := part.Key.(*parser.StringLit)
			if !constant {
				return ""
			}
			node, path = part.Object, "."+key.Value+path
		default:
			return ""
		}
	}
	return ""
}

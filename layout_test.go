package codemode_test

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/codemode/codemode"

// layers lists the packages from the bottom up. A package may import only from lower
// layers. An entry also covers the packages beneath it that have no entry of their own.
var layers = [][]string{
	{"internal/base", "internal/testkit", "internal/wire/cboritem"},
	{"internal/library", "internal/wire/plain", "internal/wire/stored", "internal/wire/callscope"},
	{"lexer", "boundary"},
	{"interp/value", "parser", "internal/wire/journal", "catalog/internal", "internal/engine/output"},
	{"internal/wire/jsoncodec", "internal/wire/cborcodec", "catalog", "boundary/folder", "boundary/postgres"},
	{"internal/library/inspect"},
	// The library and the evaluator know nothing of each other.
	{"builtins", "interp"},
	{"internal/engine/check"},
	{"internal/engine"},
	// The root does not import the adapters, nor they the root.
	{".", "catalog/files", "catalog/formats", "catalog/mcp", "catalog/openapi"},
	{"internal/testkit/scripttest", "internal/testkit/storetest"},
	{"cmd", "conformance", "examples", "fuzz"},
}

// hostPackages are the API.
var hostPackages = []string{".", "boundary", "boundary/folder", "boundary/postgres", "catalog", "catalog/files", "catalog/formats", "catalog/mcp", "catalog/openapi"}

type goPackage struct {
	ImportPath, Name, Dir, Doc string
	Imports                    []string
	Module                     *struct{ Path string }
}

func goList(t *testing.T, args ...string) (packages []goPackage) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list", "-json=ImportPath,Name,Dir,Doc,Imports,Module"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(out)); ; {
		var p goPackage
		if err := decoder.Decode(&p); err == io.EOF {
			return packages
		} else if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, p)
	}
}

// folderOf gives the folder of one of this module's packages.
func folderOf(importPath string) (folder string, ours bool) {
	if importPath == module {
		return ".", true
	}
	return strings.CutPrefix(importPath, module+"/")
}

// placeOf gives the entry that covers a folder, and its layer.
func placeOf(t *testing.T, folder string) (entry string, layer int) {
	for entry = folder; entry != ""; entry = entry[:max(strings.LastIndex(entry, "/"), 0)] {
		layer = slices.IndexFunc(layers, func(l []string) bool { return slices.Contains(l, entry) })
		if layer >= 0 {
			return entry, layer
		}
	}
	t.Fatalf("%s is in no layer", folder)
	return "", 0
}

func TestImportsRunOneWay(t *testing.T) {
	for _, p := range goList(t, "./...") {
		from, _ := folderOf(p.ImportPath)
		fromEntry, fromLayer := placeOf(t, from)
		for _, path := range p.Imports {
			if to, ours := folderOf(path); ours {
				if toEntry, toLayer := placeOf(t, to); toLayer >= fromLayer && toEntry != fromEntry {
					t.Errorf("%s imports %s, which is not below it", from, to)
				}
			}
		}
	}
}

func TestAHostLinksLittle(t *testing.T) {
	const maxModules = 6
	modules := map[string]bool{}
	for _, p := range goList(t, "-deps", ".", "./catalog") {
		for _, unwanted := range []string{"net/http", "os/exec", "modelcontextprotocol", "yaml", "pgx", "database/sql", "readline", "golang.org/x/term"} {
			if strings.Contains(p.ImportPath, unwanted) {
				t.Errorf("a host links %s", p.ImportPath)
			}
		}
		if p.Module != nil && p.Module.Path != module {
			modules[p.Module.Path] = true
		}
	}
	if len(modules) > maxModules {
		t.Errorf("a host links %d other modules: %v", len(modules), modules)
	}
}

func TestTheContractAndTheCatalogLinkNoInterpreter(t *testing.T) {
	for _, p := range goList(t, "-deps", "./boundary/...", "./catalog/...") {
		folder, ours := folderOf(p.ImportPath)
		if top, _, _ := strings.Cut(folder, "/"); ours && slices.Contains([]string{"interp", "parser", "lexer", "builtins"}, top) {
			t.Errorf("they link %s", folder)
		}
	}
}

func TestEveryPackageSaysWhatItIs(t *testing.T) {
	for _, p := range goList(t, "./...") {
		if p.Doc == "" {
			t.Errorf("%s has no doc comment", p.ImportPath)
		}
		folder, _ := folderOf(p.ImportPath)
		if p.Name == "main" || strings.Contains(folder, "internal/") || slices.Contains(hostPackages, folder) {
			continue
		}
		doc, err := exec.CommandContext(t.Context(), "go", "doc", p.Dir).Output()
		if err != nil || !strings.Contains(strings.Join(strings.Fields(string(doc)), " "), "not API") {
			t.Errorf("%s does not say that it is not API (%v)", folder, err)
		}
	}
}

func TestAHeaderOnlyDeclares(t *testing.T) {
	files := token.NewFileSet()
	for _, p := range goList(t, "./...") {
		paths, _ := filepath.Glob(filepath.Join(p.Dir, "*.go"))
		for _, path := range paths {
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			for node := range ast.Preorder(file) {
				if init := initializer(node); init != nil && !declares(init) {
					t.Errorf("%v: write this statement on a line of its own", files.Position(init.Pos()))
				}
			}
		}
	}
}

func initializer(node ast.Node) ast.Stmt {
	switch node := node.(type) {
	case *ast.IfStmt:
		return node.Init
	case *ast.SwitchStmt:
		return node.Init
	case *ast.TypeSwitchStmt:
		return node.Init
	}
	return nil
}

func declares(statement ast.Stmt) bool {
	assignment, ok := statement.(*ast.AssignStmt)
	return ok && assignment.Tok == token.DEFINE
}

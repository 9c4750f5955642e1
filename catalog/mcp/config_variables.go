package mcp

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/codemode/codemode/internal/wire/plain"
)

// references match a variable in each dialect that has them.
var references = sync.OnceValue(func() map[dialect]*regexp.Regexp {
	const braced = `\$\{(?:(?:env:[\w.-]+|[A-Za-z_]\w*)(?::-[^}]*)?|/|(?:input|workspaceFolder):[^}]*)\}`
	return map[dialect]*regexp.Regexp{
		common:   regexp.MustCompile(braced),
		gemini:   regexp.MustCompile(braced + `|\$[A-Za-z_]\w*`),
		openCode: regexp.MustCompile(`\{(?:env|file):[^}]+\}`),
	}
})

// text reads a scalar, and expands its variables.
func (r *entryReader) text(field *plain.Node) string {
	if kind := field.Kind(); kind != plain.Number && kind != plain.Bool && !r.present(field, plain.String) {
		return ""
	}
	if r.file.dialect == codex {
		return field.Text()
	}
	return references()[r.file.dialect].ReplaceAllStringFunc(field.Text(), func(reference string) string {
		return r.expand(field, reference)
	})
}

// path is text in which a leading ~ is the home folder.
func (r *entryReader) path(field *plain.Node) string {
	if !strings.HasPrefix(field.Text(), "~") {
		return r.text(field) // a variable's value is taken as it is
	}
	return r.file.withHome(r.text(field))
}

func (r *entryReader) expand(field *plain.Node, reference string) string {
	name := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(reference, "$"), "{"), "}")
	kind, argument, _ := strings.Cut(name, ":")
	switch {
	case r.file.dialect == openCode && kind == "file":
		content := strings.TrimSpace(r.readFile(field, argument, filepath.Dir(r.file.path)))
		set(&r.server.variables, field.Key, content)
		return content
	case r.file.dialect == openCode:
		value, _ := r.variable(argument)
		return value
	case kind == "input":
		return r.input(field, argument)
	}
	if value, known := r.file.editorVariable(kind); known {
		return value
	}
	name, fallback, hasFallback := strings.Cut(strings.TrimPrefix(name, "env:"), ":-")
	if hasFallback {
		value, _ := r.variable(name)
		return cmp.Or(value, fallback)
	}
	// Gemini CLI makes one that is not set empty in "env", and elsewhere leaves $NAME for a shell to expand.
	isOptional := r.file.dialect == gemini && (r.inEnv || !strings.HasPrefix(reference, "${"))
	if _, isSet := r.variable(name); isSet || !isOptional {
		return r.required(field, name)
	}
	r.warnf("%q has %s, which is not set", field.Key, reference)
	if r.inEnv {
		return ""
	}
	return reference
}

func (r *entryReader) variable(name string) (value string, isSet bool) {
	value, isSet = r.file.lookupEnv(name)
	if isSet {
		set(&r.server.variables, name, value)
	}
	return value, isSet
}

func (r *entryReader) required(field *plain.Node, name string) string {
	value, isSet := r.variable(name)
	if !isSet {
		r.failf("%q needs the environment variable %s, which is not set", field.Key, name)
	}
	return value
}

// input stands in for VS Code's prompt: api-key is taken from $API_KEY, or else is the input's default.
func (r *entryReader) input(field *plain.Node, id string) string {
	name := strings.ToUpper(regexp.MustCompile(`\W`).ReplaceAllString(id, "_"))
	if value, isSet := r.variable(name); isSet {
		return value
	}
	for _, input := range cmp.Or(r.file.root.Get("inputs"), r.file.root.Get("mcp").Get("inputs")).Items() {
		if input.Get("id").Text() == id && input.Get("default") != nil {
			return input.Get("default").Text()
		}
	}
	r.failf("%q has ${input:%s}, which only an editor can ask for; set the environment variable %s in its place", field.Key, id, name)
	return ""
}

func (f *configFile) editorVariable(name string) (value string, known bool) {
	switch name {
	case "userHome":
		return f.home(), true
	case "workspaceFolder", "workspaceRoot", "workspacePath":
		return f.workspace(), true
	case "workspaceFolderBasename":
		return filepath.Base(f.workspace()), true
	case "extensionPath":
		return filepath.Dir(f.path), true
	case "pathSeparator", "/":
		return string(filepath.Separator), true
	}
	return "", false
}

func (f *configFile) home() string {
	home, _ := os.UserHomeDir()
	return home
}

func (f *configFile) withHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~") && os.IsPathSeparator(path[1]) {
		return f.home() + path[1:]
	}
	return path
}

// workspace is the project that the file belongs to, or for a user's own file the working directory.
func (f *configFile) workspace() string {
	project := filepath.Dir(filepath.Dir(f.path))
	if (f.folder() == ".vscode" || f.folder() == ".cursor") && (project != f.home() || f.folder() == ".vscode") {
		return project
	}
	dir, _ := os.Getwd()
	return dir
}

func (r *entryReader) readFile(field *plain.Node, path, base string) string {
	path = r.file.withHome(path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		r.failf("%q: %w", field.Key, err)
	}
	return strings.TrimPrefix(string(content), "\ufeff")
}

// envFile reads NAME=value lines. As in the editors, and unlike in the dotenv libraries for Go,
// a $ in a value is only a character: it may be part of a password.
func (r *entryReader) envFile(field *plain.Node) map[string]string {
	assignment := regexp.MustCompile(`(?m)^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(.*))`)
	comment := regexp.MustCompile(`(^|\s)#.*`)
	escapes := strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\"`, `"`)
	content := strings.ReplaceAll(r.readFile(field, r.text(field), r.file.workspace()), "\r\n", "\n")
	env := map[string]string{}
	for _, match := range assignment.FindAllStringSubmatch(content, -1) {
		env[match[1]] = escapes.Replace(match[2]) + match[3] + strings.TrimSpace(comment.ReplaceAllString(match[4], ""))
	}
	return env
}

package gateway

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/base/clip"
	"github.com/codemode/codemode/internal/base/spell"
	"github.com/codemode/codemode/internal/wire/plain"
)

const (
	// maxDirectName is the longest name that model APIs take for a tool.
	maxDirectName = 64
	// maxEchoedInput is the longest input that is repeated in the advice to a model.
	maxEchoedInput = 2000
)

var notInDirectName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// directTool is a tool of the catalog that is also offered beside execute.
type directTool struct {
	definition *mcp.Tool
	spelling   string
}

func directTools(tools catalog.View, globs []string) (direct []directTool) {
	if len(globs) == 0 {
		return nil
	}
	// A name is counted over all tools, so that choosing one more does not rename another.
	uses := map[string]int{executeName: 1, resumeName: 1}
	for tool := range tools.Tools() {
		uses[directName(tool.Path())]++
	}
	for tool := range tools.Narrow(catalog.Matching(globs...)).Tools() {
		name := directName(tool.Path())
		if uses[name] > 1 || len(name) > maxDirectName {
			suffix := fmt.Sprintf("_%.4x", sha256.Sum256([]byte(tool.Path())))
			name = clip.First(name, maxDirectName-len(suffix)) + suffix
		}
		direct = append(direct, directTool{spelling: tool.Spelling(), definition: &mcp.Tool{
			Name: name, Description: tool.Description(), InputSchema: objectSchema(tool.InputSchema()),
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.Effect() == boundary.ReadOnly, IdempotentHint: tool.Idempotent()},
		}})
	}
	return direct
}

func directName(path string) string { return notInDirectName.ReplaceAllString(path, "_") }

// objectSchema gives a schema the type that MCP demands, as clients refuse the whole list over one that lacks it.
func objectSchema(schema json.RawMessage) json.RawMessage {
	keywords := []plain.Node{plain.NewString("object").Named("type")}
	root, _ := plain.ParseJSON(schema, nil)
	for _, keyword := range root.Members() {
		if keyword.Key != "type" {
			keywords = append(keywords, keyword)
		}
	}
	return new(plain.NewObject(keywords...)).AppendJSON(nil)
}

// callByName answers a call to anything but execute. A direct tool is called by a script
// of one line, so that it passes the same limits, policy, approval and audit.
func (g *gateway) callByName(ctx context.Context, request *mcp.CallToolRequest) *mcp.CallToolResult {
	if request.Params.Name == resumeName && g.Store != nil {
		return g.handleResume(ctx, request)
	}
	offered := g.offerTo(request)
	name, input := request.Params.Name, compactInput(request.Params.Arguments)
	i := slices.IndexFunc(offered.direct, func(tool directTool) bool { return tool.definition.Name == name })
	if i < 0 {
		return reply(failure(boundary.UnknownTool, adviceOnName(offered.tools, name, input)))
	}
	return g.serve(ctx, request, job{code: "return await " + offered.direct[i].spelling + "(input)", input: input})
}

func compactInput(arguments json.RawMessage) string {
	var input bytes.Buffer
	if json.Compact(&input, arguments) != nil || input.String() == "null" {
		return "{}"
	}
	return input.String()
}

// adviceOnName gives a client that has called a tool of the catalog by name the call to write instead.
func adviceOnName(tools catalog.View, name, input string) string {
	name = clip.Shorten(name, 2*maxDirectName)
	if len(input) > maxEchoedInput {
		input = "{ /* the same input */ }"
	}
	meant := toolsMeantBy(tools, name)
	switch len(meant) {
	case 0:
		return fmt.Sprintf("There is no tool %q. Tools are called from a script; to find one, call execute with %s",
			name, codeArgument(fmt.Sprintf("return search(%s)", plain.AppendQuoted(nil, name))))
	case 1:
		return fmt.Sprintf("Nothing was called, as %s can be called only from a script. Call execute with %s",
			name, codeArgument(fmt.Sprintf("return await %s(%s)", meant[0], input)))
	}
	return fmt.Sprintf("Nothing was called, as %s can be called only from a script, and names several tools. %s Call execute with, for example, %s",
		name, spell.DidYouMean(meant[:min(len(meant), 5)]...), codeArgument(fmt.Sprintf("return await %s(%s)", meant[0], input)))
}

func codeArgument(code string) string {
	return fmt.Sprintf(`{"code": %s}`, plain.AppendQuoted(nil, code))
}

// toolsMeantBy gives the spellings of the tools that a name stands for, in any of the forms that
// clients give names: crm.get-user, crm_get_user, mcp__crm__get-user or get-user.
func toolsMeantBy(tools catalog.View, name string) []string {
	if tool := tools.Find(name); tool != nil {
		return []string{tool.Spelling()}
	}
	var whole, bare []string
	name = wordsOf(name)
	for tool := range tools.Tools() {
		_, withoutNamespace, _ := strings.Cut(tool.Path(), ".")
		if strings.HasSuffix(" "+name, " "+wordsOf(tool.Path())) {
			whole = append(whole, tool.Spelling())
		} else if name == wordsOf(withoutNamespace) {
			bare = append(bare, tool.Spelling())
		}
	}
	if whole != nil {
		return whole
	}
	return bare
}

func wordsOf(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return strings.ContainsRune("._-/: ", c) })
	return strings.Join(words, " ")
}

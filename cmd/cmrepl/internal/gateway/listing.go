package gateway

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/base/clip"
)

const (
	executeName = "execute"
	// startupWait is how long the first list of tools waits for servers that are starting. It leaves
	// time to answer within five seconds.
	startupWait = 4500 * time.Millisecond
	// maxNamespaceList keeps the instructions within the 2,048 characters that some clients show.
	maxNamespaceList = 1600
)

// offer is what the gateway offers one identity, until the catalog changes.
type offer struct {
	tools  catalog.View
	direct []directTool
	// definitions are those of execute, of resume and of the direct tools.
	definitions []*mcp.Tool
}

// offerTo waits for the servers that are starting, which takes no more than startupWait.
func (g *gateway) offerTo(request mcp.Request) *offer {
	<-g.listed
	return g.clients.senderOf(request).offer.Load()
}

// followCatalog makes the first listing, and then tells the clients of each change.
func (g *gateway) followCatalog(ctx context.Context) {
	starting, cancel := context.WithTimeout(ctx, startupWait)
	defer cancel()
	g.Upstream.AwaitServers(starting)
	g.updateListing()
	close(g.listed)
	for {
		select {
		case <-g.Upstream.ToolsChanged():
			if g.updateListing() {
				g.registerExecute()
			}
		case <-ctx.Done():
			return
		}
	}
}

// registerExecute gives the SDK the tool's handler, which also has it notify the clients.
// What they are told of the tool comes from the listing.
func (g *gateway) registerExecute() {
	g.server.AddTool(&mcp.Tool{Name: executeName, InputSchema: json.RawMessage(`{"type":"object"}`)}, g.execute)
}

func (g *gateway) updateListing() (changed bool) {
	for _, who := range g.clients.identities {
		changed = g.updateOffer(who) || changed
	}
	return changed
}

func (g *gateway) updateOffer(who *identity) (changed bool) {
	tools, definition := g.Runtime.Tools(who.options...), g.Runtime.Definition(who.options...)
	next := &offer{tools: tools, direct: directTools(tools, g.Direct)}
	next.definitions = []*mcp.Tool{{
		Name: executeName, Description: definition.Description, InputSchema: definition.InputSchema,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: onlyReads(tools)},
	}}
	if g.Store != nil {
		next.definitions = append(next.definitions, resumeTool)
	}
	for _, tool := range next.direct {
		next.definitions = append(next.definitions, tool.definition)
	}
	last := who.offer.Swap(next)
	return last == nil || !reflect.DeepEqual(last.definitions, next.definitions)
}

// onlyReads is false while a server is down, as a script could wake it and write.
func onlyReads(tools catalog.View) bool {
	for tool := range tools.Tools() {
		if tool.Effect() != boundary.ReadOnly {
			return false
		}
	}
	return !tools.MayMatchLater("*")
}

// route is middleware for all that the SDK's own table of tools cannot answer.
func (g *gateway) route(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, ok := request.(*mcp.CallToolRequest); ok && call.Params.Name != executeName {
			return g.callByName(ctx, call), nil
		}
		// The SDK would answer these with empty lists, though the gateway declares only tools.
		if feature, _, _ := strings.Cut(method, "/"); feature == "prompts" || feature == "resources" {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "the gateway offers tools, and no " + feature}
		}
		result, err := next(ctx, method, request)
		if err != nil {
			return nil, err
		}
		switch result := result.(type) {
		case *mcp.InitializeResult:
			result.Instructions = g.instructions(request)
		case *mcp.DiscoverResult:
			result.Instructions = g.instructions(request)
			g.keepPrivate(&result.Cacheable)
		case *mcp.ListToolsResult:
			result.Tools = g.offerTo(request).definitions
			g.keepPrivate(&result.Cacheable)
		}
		return result, nil
	}
}

// keepPrivate keeps a cache from giving one named client what was meant for another.
func (g *gateway) keepPrivate(result *mcp.Cacheable) {
	if len(g.Clients) > 0 {
		result.CacheScope = "private"
	}
}

// instructions name the namespaces, those that are still starting too, since some clients
// show a model nothing else until it asks for a tool.
func (g *gateway) instructions(request mcp.Request) string {
	tools := g.Runtime.Tools(g.clients.senderOf(request).options...)
	names := tools.Root().Names()
	for _, skipped := range tools.Skipped() {
		if tools.MayMatchLater(skipped.Path + ".") {
			names = append(names, skipped.Path)
		}
	}
	if len(names) == 0 {
		return "The execute tool runs a JavaScript program and gives its result."
	}
	slices.Sort(names)
	return "The execute tool runs a JavaScript program that calls the tools of these namespaces: " +
		clip.Shorten(strings.Join(slices.Compact(names), ", "), maxNamespaceList) + ". Use it for any task that needs them. " +
		`One program can make many calls and return only the answer. In a program, search("some words") finds tools.`
}

package gateway

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/cmd/cmrepl/internal/roster"
)

// identityHeader names the sender of an HTTP request to the handlers behind the SDK. It is
// always set by the gateway, from the token.
const identityHeader = "Cmrepl-Client"

// identity is whom a token stands for: one of [Config].Clients, or with none of those, everybody.
// Its name is the owner of its runs in the store.
type identity struct {
	roster.Client
	// options apply to each of its runs.
	options []codemode.Option
	offer   atomic.Pointer[offer]
	// sessionless has its requests with no session id: those of the one client over stdio,
	// or those over HTTP in sessionlessVersion.
	sessionless *client
}

func newIdentity(config Config, named roster.Client) *identity {
	who := &identity{Client: named, options: slices.Concat(config.Options, []codemode.Option{codemode.WithLimits(named.Limits)})}
	if len(named.Deny) > 0 {
		keep := func(tool codemode.Tool) bool { return !who.denies(tool) }
		who.options = append(who.options, codemode.WithFilter(keep), codemode.WithPolicy(who.policy))
	}
	return who
}

func (who *identity) isNamed() bool { return who.Name != "" }

func (who *identity) allows(tool codemode.Tool) bool {
	return slices.ContainsFunc(who.Allow, tool.Matches)
}

func (who *identity) denies(tool codemode.Tool) bool {
	return slices.ContainsFunc(who.Deny, tool.Matches)
}

// policy is for a resumed script, which can still name a tool that has been taken away.
func (who *identity) policy(_ context.Context, call codemode.Call) codemode.Decision {
	if who.denies(call.Tool) {
		return codemode.Deny("this client may no longer use the tool")
	}
	return codemode.Allow()
}

func (cs *clients) senderOf(request mcp.Request) *identity {
	if extra := request.GetExtra(); extra != nil {
		return cs.identities[extra.Header.Get(identityHeader)]
	}
	return cs.identities[""]
}

// Package host turns the tool, limit and approval flags that the commands of cmrepl
// share into a runtime. It is not API.
package host

import (
	"errors"
	"flag"
	"net"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
)

// ToolHelp describes the flags that choose tools.
const ToolHelp = `
Tools (with none, a script has only tools.formats, which parses CSV, YAML and the like):
  --root DIR                 read the files under DIR, as tools.files
  --mcp-config FILE          mount the MCP servers in an agent's or editor's file
` + apiHelp + `  --allow GLOB               let tools that are not read-only run without asking
  --read-only GLOB           take tools as read-only, such as a POST that only searches
  --deny GLOB                remove tools altogether
  --scripts DIR              mount each NAME.js there as tools.scripts.NAME
  --timers=false             withdraw setTimeout and setInterval
  --pin GLOB                 always show these tools' signatures to a model
  --catalog-tokens N         room for tools in what a model is offered (by default
                             the whole description stays within 4,000 characters)
A GLOB is matched against a dotted path such as crm.get_user, and * crosses dots.
All but --root, --catalog-tokens and --timers can be repeated.
`

// LimitHelp describes the flags that bound a run.
const LimitHelp = `
Limits:
  --max-steps N              steps of work (default 500000000)
  --max-memory SIZE          live memory (default 128MiB)
  --timeout DURATION         time, not counting waits for approval (default 5m)
  --call-timeout DURATION    time of one call, renewed by its progress (default none)
  --max-calls N              tool calls (default 1000, not counting cheap local ones)
  --max-concurrency N        calls at once; the rest queue (default 16)
  --max-output SIZE          output that a model reads (default 40000)
  --no-check                 leave all but syntax errors to run time
`

// Flags are the values of the shared flags.
type Flags struct {
	Limits  codemode.Limits
	Timers  bool
	NoCheck bool
	// Elicitation lets MCP servers ask a person, who is given to each run by mcp.WithAsker.
	Elicitation bool
	// Address is where the gateway listens, if it does. No server there is mounted.
	Address net.Addr
	// Direct holds the globs of the gateway's --direct, to be checked with the others.
	Direct []string
	// OtherGlobs holds more to be checked, by the place that they are from.
	OtherGlobs map[string][]string

	root          string
	mcpConfigs    []string
	apis          apiFlags
	allow, deny   []string
	scripts       []string
	readOnly      []string
	pin           []string
	catalogTokens int
}

// Register adds the flags that [ToolHelp] and [LimitHelp] describe.
func (f *Flags) Register(flags *flag.FlagSet) {
	flags.Func("root", "", func(dir string) error {
		if f.root != "" || dir == "" {
			return errors.New("want one directory")
		}
		f.root = dir
		return nil
	})
	flags.Func("mcp-config", "", appendTo(&f.mcpConfigs))
	f.apis.register(flags)
	flags.Func("scripts", "", appendTo(&f.scripts))
	flags.Func("allow", "", appendTo(&f.allow))
	flags.Func("read-only", "", appendTo(&f.readOnly))
	flags.Func("deny", "", appendTo(&f.deny))
	flags.Func("pin", "", appendTo(&f.pin))
	flags.Func("catalog-tokens", "", cli.Into(&f.catalogTokens, cli.ParseCount[int]))
	flags.BoolVar(&f.Timers, "timers", true, "")
	flags.BoolVar(&f.NoCheck, "no-check", false, "")
	RegisterLimits(flags, &f.Limits)
}

// RegisterLimits adds only the flags that set limits.
func RegisterLimits(flags *flag.FlagSet, limits *codemode.Limits) {
	flags.Func("max-steps", "", cli.Into(&limits.Steps, cli.ParseCount[int64]))
	flags.Func("max-memory", "", cli.Into(&limits.Memory, cli.ParseSize))
	flags.Func("timeout", "", cli.Into(&limits.Timeout, cli.ParseDuration))
	flags.Func("call-timeout", "", cli.Into(&limits.CallTimeout, cli.ParseDuration))
	flags.Func("max-calls", "", cli.Into(&limits.Calls, parseCalls))
	flags.Func("max-concurrency", "", cli.Into(&limits.Concurrency, cli.ParseCount[int]))
	flags.Func("max-output", "", cli.Into(&limits.Output, cli.ParseSize))
}

func appendTo(list *[]string) func(string) error {
	return func(text string) error {
		*list = append(*list, text)
		return nil
	}
}

func parseCalls(text string) (int, error) {
	if text == "0" {
		return boundary.NoCalls, nil
	}
	return cli.ParseCount[int](text)
}

// Package codemode lets a model write one JavaScript program that calls a host's
// tools, in place of calling them one request at a time.
//
//	rt, err := codemode.New(codemode.Config{Tools: catalog.Namespace("orders", "Purchases and shipping",
//		catalog.Func("lookup", "Look up an order", catalog.ReadOnly, lookup))})
//	tool := rt.Definition()       // to offer to any model API
//	result := rt.Run(ctx, script) // safe from many goroutines
//	reply := result.Text()        // what the model reads
//
// A script reaches nothing but its tools, and runs under [Limits] on its steps,
// memory, time, calls and output.
package codemode

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/engine"
)

// Config describes a [Runtime]. The zero value gives one with no tools and the default limits.
type Config struct {
	// Tools are all that scripts can reach. Use [catalog.Join] for several namespaces.
	Tools catalog.Member
	// Limits left zero are those of [DefaultLimits].
	Limits Limits
	// Policy decides on each call. Without one, only a tool that needs approval is asked about.
	Policy Policy
	// Approver answers what the policy asks. Without one, tools that need approval are left out.
	Approver Approver
	Observer Observer
	// Middleware wraps every call that has been approved. The first is the outermost.
	Middleware []Middleware
	// Timers grants setTimeout and setInterval.
	Timers      bool
	Environment Environment
	// CatalogTokens is the budget of the tools' names and signatures in the [Definition].
	// The default is 2,000.
	CatalogTokens int
	// DescriptionBytes, if set, bounds the whole description, for a client that cuts a long one.
	DescriptionBytes int
	// Logger gets the errors and panics that scripts must not see. The default is [slog.Default].
	Logger *slog.Logger
}

// Runtime runs scripts against one catalog of tools. It is safe for concurrent use.
type Runtime struct {
	config  Config
	catalog *catalog.Catalog
}

// New builds a runtime, or reports every mistake in the declarations of its tools.
func New(config Config) (*Runtime, error) {
	if err := config.Limits.Validate(); err != nil {
		return nil, fmt.Errorf("codemode: %w", err)
	}
	tools, err := catalog.New(config.Tools)
	if err != nil {
		return nil, fmt.Errorf("codemode: %w", err)
	}
	config.Middleware = slices.Clip(slices.Clone(config.Middleware))
	return &Runtime{config, tools}, nil
}

// Run checks a script and runs it on a fresh heap. It returns by the time limit, and
// sooner when ctx is done, except that writes in flight may finish first.
func (rt *Runtime) Run(ctx context.Context, script string, options ...Option) *Result {
	s := rt.setUp(options)
	if err := s.checkForRun(); err != nil {
		return engine.Refuse(InternalError, err.Error())
	}
	if s.journal != nil {
		return engine.Record(ctx, &s.settings, script, s.journal)
	}
	return engine.Run(ctx, &s.settings, script)
}

// Definition is the one tool that a model is offered.
type Definition struct {
	Name string `json:"name"`
	// Description teaches the language and lists the tools. It is the same, byte for
	// byte, for the same tools, so prompt caches hold.
	Description string `json:"description"`
	// InputSchema is a JSON Schema with one property, "code".
	InputSchema json.RawMessage `json:"inputSchema"`
	// Complete says that Description has every tool's signature.
	Complete bool `json:"-"`
}

const inputSchema = `{"type":"object","properties":{"code":{"type":"string","description":"The JavaScript to run"}},"required":["code"],"additionalProperties":false}`

// Definition describes what [Runtime.Run] offers with the same options.
func (rt *Runtime) Definition(options ...Option) Definition {
	settings := &rt.setUp(options).settings
	listing := settings.Tools.Listing(catalog.ListingOptions{
		TokenBudget: rt.config.CatalogTokens, MaxBytes: rt.config.DescriptionBytes,
		Limits: settings.Limits, Timers: settings.Timers, Input: settings.Input != nil,
	})
	return Definition{"execute", listing.Text, json.RawMessage(inputSchema), listing.Shown == listing.Total}
}

// Tools returns the tools that a run with these options would see.
func (rt *Runtime) Tools(options ...Option) catalog.View { return rt.setUp(options).settings.Tools }

// Search finds tools as a script's search does.
func (rt *Runtime) Search(query catalog.Query, options ...Option) (catalog.Page, error) {
	s := rt.setUp(options)
	if err := s.checkForRun(); err != nil {
		return catalog.Page{}, err
	}
	return s.settings.Tools.Search(nil, query)
}

// Describe gives a tool or a namespace in full, as a script's describe does.
func (rt *Runtime) Describe(path string, options ...Option) (catalog.Item, error) {
	s := rt.setUp(options)
	if err := s.checkForRun(); err != nil {
		return catalog.Item{}, err
	}
	return s.settings.Tools.Describe(nil, path)
}

// Limits returns the limits of a run with these options.
func (rt *Runtime) Limits(options ...Option) Limits {
	return rt.setUp(options).settings.LimitsInForce()
}

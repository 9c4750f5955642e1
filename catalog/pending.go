package catalog

import (
	"errors"

	"github.com/codemode/codemode/boundary"
)

// The final signatures of what lands next; this file then goes.

func (t *Tool) ValidateInput(m boundary.Meter, input boundary.Data) error   { return nil }
func (t *Tool) ValidateOutput(m boundary.Meter, output boundary.Data) error { return nil }
func (t *Tool) WantsInteger(m boundary.Meter, position []string) bool       { return false }
func (t *Tool) Signature() string                                           { return t.Spelling() }
func (ns namespace) Suggest(m boundary.Meter, name string) []string         { return nil }

// Query asks for a page of tools. Without Query it browses.
type Query struct {
	Query     string `json:"query,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Limit     int    `json:"limit,omitempty"`
	Offset    int    `json:"offset,omitempty"`
}

// Page is a page of results; as JSON it is what search gives a script.
type Page struct {
	Items     []Item `json:"items"`
	Remaining int    `json:"remaining"`
	Next      *Query `json:"next"`
}

// Item is a tool that a search found.
type Item struct {
	Path        string `json:"path"`
	Description string `json:"description"`
	Signature   string `json:"signature"`
}

// Search finds tools. The meter may be nil. An error's text is written for a script.
func (v View) Search(m boundary.Meter, q Query) (Page, error) { return Page{}, nil }

// Describe gives a tool or a namespace in full. The meter may be nil. An error's text is written for a script.
func (v View) Describe(m boundary.Meter, path string) (Item, error) {
	return Item{}, errors.New("no such tool")
}

// ListingOptions shape [View.Listing].
type ListingOptions struct {
	TokenBudget int  // for the catalog; 0 means 2,000
	Timers      bool // the host grants timers
}

// Listing is the description of the one tool that a model is offered.
type Listing struct {
	Text         string // the instructions, then the catalog
	Shown, Total int    // tools
}

// Listing writes the instructions and the catalog.
func (v View) Listing(options ListingOptions) Listing { return Listing{} }

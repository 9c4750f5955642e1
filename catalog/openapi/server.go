package openapi

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/internal/wire/plain"
)

// baseURL returns the host's base URL, or else the first of the servers.
func (a *api) baseURL(servers *plain.Node) (*url.URL, error) {
	if a.options.BaseURL != "" {
		base, err := parseBaseURL(a.options.BaseURL)
		if err != nil {
			return nil, fmt.Errorf("the base URL is %w", err)
		}
		return base, nil
	}
	if len(servers.Items()) == 0 {
		return nil, errors.New("the document names no server; set a base URL")
	}
	server := &servers.Items()[0]
	address, err := expandTemplate(server.Get("url").Text(), func(name string) (string, error) {
		return a.serverVariable(name, server.Get("variables").Get(name))
	})
	if err != nil {
		return nil, err
	}
	base, err := parseBaseURL(address)
	if err != nil {
		return nil, fmt.Errorf("the server %q is %w; set a base URL", address, err)
	}
	return base, nil
}

func parseBaseURL(address string) (*url.URL, error) {
	base, err := remote.ParseURL(address)
	if err == nil && (base.User != nil || base.RawQuery != "") {
		return nil, errors.New("not allowed a user or a query, which belong in credentials")
	}
	return base, err
}

func (a *api) serverVariable(name string, declared *plain.Node) (string, error) {
	a.variablesUsed[name] = true
	if value, set := a.options.ServerVariables[name]; set {
		return value, nil
	}
	if value := declared.Get("default"); value != nil {
		return value.Text(), nil
	}
	return "", fmt.Errorf("the server variable %q has no value; set it, or a base URL", name)
}

// checkVariablesUsed catches a mistyped name, which would send requests to the default server.
func (a *api) checkVariablesUsed() error {
	for _, name := range slices.Sorted(maps.Keys(a.options.ServerVariables)) {
		if !a.variablesUsed[name] {
			return fmt.Errorf("no server in use has the variable %q", name)
		}
	}
	return nil
}

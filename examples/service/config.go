package main

import (
	"bytes"
	"context"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"os"

	"github.com/codemode/codemode/catalog"
)

// config stands in for a real service's settings and its table of users.
type config struct {
	// Store is a folder that the replicas share.
	Store string `json:"store"`
	// CRMURL is an MCP server. CRMToken is the service's own, which only lists its tools.
	CRMURL   string `json:"crmURL"`
	CRMToken string `json:"crmToken"`
	Users    []user `json:"users"`
}

type user struct {
	Name string `json:"name"`
	// Token signs the user in to this service, and CRMToken to the MCP server.
	Token    string `json:"token"`
	CRMToken string `json:"crmToken"`
	// Quota is in credits.
	Quota   float64              `json:"quota"`
	Scripts []catalog.ScriptSpec `json:"scripts"`
}

func loadConfig(path string) (c config, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&c); err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	for _, u := range c.Users {
		if u.Name == "" || u.Token == "" || u.CRMToken == "" {
			return c, fmt.Errorf("%s: each user needs a name, a token and a crmToken", path)
		}
	}
	return c, nil
}

// userWith returns the user whose Authorization header this is, or nil.
func (c config) userWith(authorization string) *user {
	for _, u := range c.Users {
		if subtle.ConstantTimeCompare([]byte(authorization), []byte("Bearer "+u.Token)) == 1 {
			return &u
		}
	}
	return nil
}

type userKey struct{}

func withUser(ctx context.Context, u *user) context.Context {
	return context.WithValue(ctx, userKey{}, u)
}

// userOf returns nil for the service's own work.
func userOf(ctx context.Context) *user {
	u, _ := ctx.Value(userKey{}).(*user)
	return u
}

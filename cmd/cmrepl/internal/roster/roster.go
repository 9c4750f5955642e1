// Package roster reads the file of --clients, which names a gateway's clients. It is not API.
package roster

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/jsonc"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/cmd/cmrepl/internal/host"
)

const hashPrefix = "sha256:"

// TokenHash is the SHA-256 of a bearer token. Tokens are random, so a slow hash would add nothing.
type TokenHash [sha256.Size]byte

// Hash returns the hash of a token.
func Hash(token string) TokenHash { return sha256.Sum256([]byte(token)) }

func (h TokenHash) String() string { return hashPrefix + hex.EncodeToString(h[:]) }

// Client is one who may use the gateway.
type Client struct {
	Name      string
	TokenHash TokenHash
	// Allow and Deny add to the globs of --allow and --deny.
	Allow, Deny []string
	// Limits replace those of the flags, where they are not zero.
	Limits codemode.Limits
}

// entry is a client as the file has it.
type entry struct {
	Name      string                     `json:"name"`
	TokenHash string                     `json:"tokenHash"`
	Allow     []string                   `json:"allow"`
	Deny      []string                   `json:"deny"`
	Limits    map[string]json.RawMessage `json:"limits"`
}

// CheckName refuses a name that would need quoting in a log, a label or a key of the store.
func CheckName(name string) error {
	if !regexp.MustCompile(`^[\w.@-]{1,64}$`).MatchString(name) {
		return fmt.Errorf("the name %q must be 1 to 64 letters, digits and . _ @ -", name)
	}
	return nil
}

// Load reads a file of JSON, which may have comments.
func Load(path string) ([]Client, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	clients, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return clients, nil
}

func parse(data []byte) (clients []Client, err error) {
	var file struct {
		Clients []entry `json:"clients"`
	}
	decoder := json.NewDecoder(bytes.NewReader(jsonc.ToJSON(bytes.TrimPrefix(data, []byte("\uFEFF")))))
	decoder.DisallowUnknownFields()
	const form = `want {"clients": [{"name": …, "tokenHash": …}, …]}, with entries from "cmrepl token NAME"`
	if err := decoder.Decode(&file); err != nil {
		return nil, fmt.Errorf("%w; %s", err, form)
	}
	if len(file.Clients) == 0 || decoder.More() {
		return nil, errors.New(form)
	}
	names, owners := map[string]bool{}, map[TokenHash]string{}
	for _, e := range file.Clients {
		c, err := e.client()
		switch {
		case err != nil:
			return nil, fmt.Errorf("client %q: %w", e.Name, err)
		case names[c.Name]:
			return nil, fmt.Errorf("two clients are named %q", c.Name)
		case owners[c.TokenHash] != "":
			return nil, fmt.Errorf("the clients %q and %q have the same token", owners[c.TokenHash], c.Name)
		}
		names[c.Name], owners[c.TokenHash] = true, c.Name
		clients = append(clients, c)
	}
	return clients, nil
}

func (e entry) client() (c Client, err error) {
	if err := CheckName(e.Name); err != nil {
		return c, err
	}
	hash, err := hex.DecodeString(strings.TrimPrefix(e.TokenHash, hashPrefix))
	if err != nil || len(hash) != sha256.Size {
		return c, errors.New(`tokenHash must be "sha256:" and the 64 hex digits of the token's hash, as "cmrepl token NAME" prints it`)
	}
	c = Client{Name: e.Name, TokenHash: TokenHash(hash), Allow: e.Allow, Deny: e.Deny}
	if c.TokenHash == Hash("") {
		return c, errors.New("tokenHash is the hash of an empty token")
	}
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	host.RegisterLimits(flags, &c.Limits)
	for _, name := range slices.Sorted(maps.Keys(e.Limits)) {
		if flags.Lookup(name) == nil {
			var known []string
			flags.VisitAll(func(f *flag.Flag) { known = append(known, f.Name) })
			return c, fmt.Errorf("there is no limit %q, only %s", name, strings.Join(known, ", "))
		}
		if err := flags.Set(name, strings.Trim(string(e.Limits[name]), `"`)); err != nil {
			return c, fmt.Errorf("the limit %s: %w", name, err)
		}
	}
	return c, nil
}

// Package openapi mounts an HTTP API as a namespace, with one tool for each
// operation of its OpenAPI 3.0, 3.1 or 3.2 description:
//
//	github, err := openapi.LoadFile("github", "api.github.com.json", openapi.Options{
//		Credentials: map[string]openapi.Secret{openapi.AnyScheme: openapi.Env("GITHUB_TOKEN")},
//	})
//	rt, err := codemode.New(codemode.Config{Tools: github})
//
// A tool takes the operation's parameters by name, and its request body as "body".
package openapi

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/codemode/codemode/catalog/internal/yamldata"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/remote"
	"github.com/codemode/codemode/catalog/internal/schema"
	"github.com/codemode/codemode/internal/wire/plain"
)

// Options say where and how to call an API. The zero value is ready to use.
type Options struct {
	// BaseURL replaces every server that the document names.
	BaseURL string
	// ServerVariables replace the defaults of the variables in the document's servers.
	ServerVariables map[string]string
	// Credentials are keyed by the name of one of the document's security schemes,
	// or by [AnyScheme]. A key such as "header:X-Api-Key", "query:key" or
	// "cookie:session" is sent there in every request, for a document that does not
	// describe its security.
	Credentials map[string]Secret
	// CredentialSetting names the flag or setting that gives the credentials, for the
	// message of a 401 or 403. The default is "Options.Credentials".
	CredentialSetting string
	// Headers are added to every request. They are not treated as secrets.
	Headers map[string]string
	// FollowOrigins are other origins that a read may be redirected to, such as
	// "https://*.example.com". They get neither the credentials nor the Headers.
	FollowOrigins []string
	// UncheckedReplies still shows the response schemas in signatures, but gives no
	// warning when a reply strays from them.
	UncheckedReplies bool
	// MaxReplyBytes caps a reply, after decompression. The default is 32 MiB.
	MaxReplyBytes int
	// HTTPTransport carries the requests. The default is [http.DefaultTransport].
	HTTPTransport http.RoundTripper
}

// An api is what the operations of one document share.
type api struct {
	options  Options
	refs     *plain.Document
	schemas  *schema.Document
	follow   origins
	throttle throttle
	// home is the base URL, if there is one. Credentials go to its origin alone.
	home     *url.URL
	security security
	routes   []*route
	// variablesUsed names the server variables that some server's URL has.
	variablesUsed map[string]bool
}

// LoadFile reads a document from a file, as [Load] does.
func LoadFile(name, path string, options Options) (catalog.Member, error) {
	document, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	namespace, err := Load(name, document, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return namespace, nil
}

// Load returns a namespace with the operations of a document in JSON or YAML. One
// that cannot be represented exactly is listed by [catalog.View.Skipped], with the
// reason. Nothing outside the document is read.
func Load(name string, document []byte, options Options) (catalog.Member, error) {
	root, err := parse(document)
	if err != nil {
		return nil, err
	}
	if err := checkVersion(root); err != nil {
		return nil, err
	}
	options.MaxReplyBytes = cmp.Or(options.MaxReplyBytes, remote.DefaultMaxReplyBytes)
	options.CredentialSetting = cmp.Or(options.CredentialSetting, "Options.Credentials")
	if options.HTTPTransport == nil {
		options.HTTPTransport = http.DefaultTransport
	}
	for name, value := range options.Headers {
		if !isToken(name) || checkVerbatim(inHeader, value) != nil {
			return nil, fmt.Errorf("the header %.40q has a name or a value that cannot be sent", name)
		}
	}
	a := &api{options: options, refs: plain.NewDocument(root), variablesUsed: map[string]bool{}}
	a.schemas = schema.NewDocument(a.refs)
	a.follow, err = parseOrigins(options.FollowOrigins)
	if err != nil {
		return nil, err
	}
	a.home, err = a.baseURL(root.Get("servers"))
	if err != nil && options.BaseURL != "" {
		return nil, err
	}
	a.security, err = a.readSecurity()
	if err != nil {
		return nil, err
	}
	tools := a.tools()
	if err := a.checkVariablesUsed(); err != nil {
		return nil, err
	}
	// In a live namespace, a name that cannot be a tool's is skipped, not an error.
	namespace := catalog.NewLive(name)
	namespace.Set(given(root.Get("info"), "title").Text(), tools...)
	return namespace, nil
}

func parse(document []byte) (*plain.Node, error) {
	switch text := bytes.TrimLeft(document, "\ufeff \t\r\n"); {
	case len(text) == 0:
		return nil, errors.New("the document is empty")
	case text[0] == '{':
		return plain.ParseJSON(document, nil)
	}
	documents, err := new(yamldata.Reader).All(bytes.NewReader(document))
	if len(documents) == 0 {
		return nil, cmp.Or(err, errors.New("the document is empty"))
	}
	return &documents[0], nil
}

func checkVersion(root *plain.Node) error {
	version := root.Get("openapi").Text()
	switch {
	case root.Get("swagger") != nil:
		return errors.New("this is a Swagger 2 document: convert it to OpenAPI 3 first, for example with swagger2openapi")
	case version == "":
		return errors.New(`this is not an OpenAPI document: it has no "openapi" field`)
	}
	for _, supported := range []string{"3.0.", "3.1.", "3.2."} {
		if strings.HasPrefix(version+".", supported) {
			return nil
		}
	}
	return fmt.Errorf("OpenAPI %.20q is not supported, only 3.0 to 3.2", version)
}

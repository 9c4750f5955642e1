package host

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/openapi"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
)

const apiHelp = `  --openapi NAME=FILE        mount an OpenAPI 3 document as tools.NAME
  --openapi-url NAME=URL     send NAME's requests there, not to its first server
  --openapi-auth NAME=VAR    take NAME's credential from the environment variable VAR;
                             NAME:SCHEME=VAR is for one security scheme, and
                             NAME:header:X-Key=VAR for one that the document lacks
`

// apiFlags are the flags that mount HTTP APIs.
type apiFlags struct {
	documents, urls, secrets []assignment
}

// assignment is a flag's NAME=VALUE.
type assignment struct{ name, value string }

func (f *apiFlags) register(flags *flag.FlagSet) {
	flags.Func("openapi", "", assignTo(&f.documents, "NAME=FILE"))
	flags.Func("openapi-url", "", assignTo(&f.urls, "NAME=URL"))
	flags.Func("openapi-auth", "", assignTo(&f.secrets, "NAME=VAR"))
}

func assignTo(list *[]assignment, form string) func(string) error {
	return func(text string) error {
		name, value, _ := strings.Cut(text, "=")
		if name == "" || value == "" {
			return errors.New("want " + form)
		}
		*list = append(*list, assignment{name, value})
		return nil
	}
}

func (f *apiFlags) load() (members []catalog.Member, err error) {
	for _, setting := range slices.Concat(f.urls, f.secrets) {
		name, _, _ := strings.Cut(setting.name, ":")
		if !slices.ContainsFunc(f.documents, func(api assignment) bool { return api.name == name }) {
			return nil, cli.Usagef("no --openapi flag mounts %q", name)
		}
	}
	for _, api := range f.documents {
		options, err := f.options(api.name)
		if err != nil {
			return nil, err
		}
		member, err := openapi.LoadFile(api.name, api.value, options)
		if err != nil {
			return nil, fmt.Errorf("--openapi %s: %w", api.name, err)
		}
		members = append(members, member)
	}
	return members, nil
}

func (f *apiFlags) options(api string) (openapi.Options, error) {
	options := openapi.Options{Credentials: map[string]openapi.Secret{}}
	for _, url := range f.urls {
		if url.name == api {
			options.BaseURL = url.value
		}
	}
	for _, secret := range f.secrets {
		if name, scheme, _ := strings.Cut(secret.name, ":"); name == api {
			if os.Getenv(secret.value) == "" {
				// The value is not repeated: it may be the secret itself, given by mistake.
				return options, cli.Usagef("--openapi-auth %s: want the name of an environment variable that is set", secret.name)
			}
			options.Credentials[scheme] = openapi.Env(secret.value)
		}
	}
	return options, nil
}

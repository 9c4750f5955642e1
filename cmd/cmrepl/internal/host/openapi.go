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
  --openapi-header NAME:HEADER=VALUE
                             add a header that is no secret to NAME's requests
  --openapi-var NAME:VARIABLE=VALUE
                             set a {variable} in the URL of NAME's server
  --openapi-follow NAME=ORIGIN
                             follow a read's redirect there, without credentials
`

// apiFlags are the flags that mount HTTP APIs.
type apiFlags struct {
	documents, urls, secrets, headers, variables, origins []assignment
}

// assignment is a flag's NAME=VALUE or NAME:KEY=VALUE.
type assignment struct{ name, key, value string }

func (f *apiFlags) register(flags *flag.FlagSet) {
	flags.Func("openapi", "", assignTo(&f.documents, "NAME=FILE"))
	flags.Func("openapi-url", "", assignTo(&f.urls, "NAME=URL"))
	flags.Func("openapi-auth", "", assignTo(&f.secrets, "NAME[:KEY]=VAR"))
	flags.Func("openapi-header", "", assignTo(&f.headers, "NAME:HEADER=VALUE"))
	flags.Func("openapi-var", "", assignTo(&f.variables, "NAME:VARIABLE=VALUE"))
	flags.Func("openapi-follow", "", assignTo(&f.origins, "NAME=ORIGIN"))
}

func assignTo(list *[]assignment, form string) func(string) error {
	return func(text string) error {
		subject, value, _ := strings.Cut(text, "=")
		name, key, _ := strings.Cut(subject, ":")
		keyFits := (key != "") == strings.Contains(form, ":") || strings.Contains(form, "[:")
		if name == "" || value == "" || !keyFits {
			return errors.New("want " + form)
		}
		*list = append(*list, assignment{name, key, value})
		return nil
	}
}

func (f *apiFlags) load() (members []catalog.Member, err error) {
	for _, setting := range slices.Concat(f.urls, f.secrets, f.headers, f.variables, f.origins) {
		if !slices.ContainsFunc(f.documents, func(api assignment) bool { return api.name == setting.name }) {
			return nil, cli.Usagef("no --openapi flag mounts %q", setting.name)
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
	options := openapi.Options{
		BaseURL:           valuesByKey(f.urls, api)[""],
		ServerVariables:   valuesByKey(f.variables, api),
		Headers:           valuesByKey(f.headers, api),
		Credentials:       map[string]openapi.Secret{},
		CredentialSetting: "--openapi-auth " + api + "=VAR",
	}
	for _, origin := range f.origins {
		if origin.name == api {
			options.FollowOrigins = append(options.FollowOrigins, origin.value)
		}
	}
	for scheme, variable := range valuesByKey(f.secrets, api) {
		if os.Getenv(variable) == "" {
			// The value is not repeated: it may be the secret itself, given by mistake.
			return options, cli.Usagef("--openapi-auth %s: want the name of an environment variable that is set", strings.TrimSuffix(api+":"+scheme, ":"))
		}
		options.Credentials[scheme] = openapi.Env(variable)
	}
	return options, nil
}

// valuesByKey keeps the last of an API's values for each key.
func valuesByKey(settings []assignment, api string) map[string]string {
	values := map[string]string{}
	for _, setting := range settings {
		if setting.name == api {
			values[setting.key] = setting.value
		}
	}
	return values
}

package catalog

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/codemode/codemode/internal/base/identifier"
	"github.com/codemode/codemode/internal/wire/plain"
)

const (
	rootName     = "tools"
	helpersName  = "$codemode" // the script helpers live at tools.$codemode
	maxNameBytes = 256
)

func checkName(name string) error {
	switch {
	case name == "":
		return errors.New("its name is empty")
	case name == helpersName:
		return errors.New("its name is reserved")
	case len(name) > maxNameBytes:
		return fmt.Errorf("its name is longer than %d bytes", maxNameBytes)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("its name is not printable text")
	}
	return nil
}

// Alias makes an identifier of a name: get-user becomes get_user.
func Alias(name string) string {
	alias := strings.Map(func(r rune) rune {
		if identifier.IsPart(r) {
			return r
		}
		return '_'
	}, name)
	if !identifier.Valid(alias) {
		return "_" + alias
	}
	return alias
}

// location is where a member is in the tree, in each of its spellings.
type location struct {
	path      string // crm.get-user
	aliasPath string // crm.get_user
	spelling  string // tools.crm.get_user, or tools.crm["get-user"] if it has no alias
}

// child locates a member. Its alias is empty if another member has taken it.
func (l location) child(name, alias string) location {
	if alias == "" {
		return location{dotted(l.path, name), dotted(l.aliasPath, name), l.spelling + "[" + string(plain.AppendQuoted(nil, name)) + "]"}
	}
	return location{dotted(l.path, name), dotted(l.aliasPath, alias), l.spelling + "." + alias}
}

func dotted(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

package engine

import (
	"slices"
	"strings"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/internal/base/identifier"
	"github.com/codemode/codemode/interp/value"
)

const (
	maxCompletions = 2000
	maxPrototypes  = 32
)

// Complete offers the ways to finish what text ends in. It runs no script code.
func (s *Session) Complete(text string) (prefix string, names []string) {
	path := trailingPath(text)
	path, prefix = path[:len(path)-1], path[len(path)-1]
	s.inspect(func(r *value.Run) {
		if len(path) > 0 {
			names = memberNames(r, s.follow(r, path), prefix)
			return
		}
		names = s.inputKeys(r, strings.TrimSuffix(text, prefix))
		if names == nil {
			names = append(s.machine.bindings.Names(), memberNames(r, r.Global.Value(), prefix)...)
		}
	})
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) })
	slices.Sort(names)
	return prefix, slices.Compact(names)
}

// trailingPath splits the chain of names that text ends in. The last may be empty.
func trailingPath(text string) []string {
	chain := text[len(strings.TrimRightFunc(text, func(c rune) bool { return identifier.IsPart(c) || c == '.' || c == '?' })):]
	if i := strings.LastIndex(chain, "..."); i >= 0 {
		chain = chain[i+len("..."):]
	}
	chain = strings.ReplaceAll(chain, "?.", ".")
	return strings.Split(chain[strings.LastIndex(chain, "?")+1:], ".")
}

// follow returns the value of a dotted path, or undefined if only code could tell.
func (s *Session) follow(r *value.Run, path []string) value.Value {
	v, declared := s.machine.bindings.Lookup(path[0])
	if declared {
		path = path[1:]
	} else {
		v = r.Global.Value()
	}
	for _, name := range path {
		if v.IsNullish() {
			break
		}
		p, holder := r.Lookup(value.LookupStart(v), r.NewKey(name))
		if p.Attrs&value.Accessor != 0 && holder != r.Realm.Globals { // a global's getter only builds it
			return value.Undefined
		}
		v = r.Read(p, v)
	}
	return v
}

// memberNames lists the properties of v that start with prefix and can follow a dot.
func memberNames(r *value.Run, v value.Value, prefix string) (names []string) {
	if v.IsNullish() {
		return nil
	}
	if ns, ok := namespaceOf(v); ok {
		return toolNames(ns)
	}
	o := value.LookupStart(v)
	if v.IsString() || v.Array() != nil || v.TypedArray() != nil {
		names = append(names, "length")
		if v.IsObject() {
			o = o.Proto() // listing a million indices would be of no use
		}
	}
	mark := r.Hold(v)
	for depth := 0; o != nil && depth < maxPrototypes; o, depth = o.Proto(), depth+1 {
		for _, key := range r.OwnKeys(o, value.StringKeys) {
			if name := r.UTF8(r.KeyValue(key).Str()); len(names) < maxCompletions && strings.HasPrefix(name, prefix) && identifier.Valid(name) {
				names = append(names, strings.Clone(name))
			}
		}
	}
	r.Release(mark)
	return names
}

// toolNames lists the members of a namespace as they are written after a dot.
func toolNames(ns *catalog.Branch) (names []string) {
	for _, name := range ns.Names() {
		tool, inner := ns.Lookup(name)
		alias := catalog.Alias(name)
		if aliasedTool, aliasedInner := ns.Lookup(alias); tool == aliasedTool && (inner == nil || aliasedInner != nil && inner.Path() == aliasedInner.Path()) {
			names = append(names, alias)
		}
	}
	return names
}

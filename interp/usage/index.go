package usage

import "github.com/codemode/codemode/parser"

// Index knows where each value of a script goes.
type Index struct {
	parents map[parser.Node]parser.Node
	// targets says where an initializer, a key of a pattern or an argument puts its value.
	targets map[parser.Node]parser.Element
	// keys has the key of each value in an object literal, or nil for a spread.
	keys map[parser.Node]parser.Expr
	// These have the members, indexes and keys of patterns, by their end and by their name.
	readAt  map[parser.Pos]parser.Node
	readsOf map[string][]parser.Node
	// These have the names that stand for a variable, and for a function.
	mentions map[*parser.Binding][]parser.Node
	callees  map[parser.Node][]parser.Node

	// These have the uses that are known so far.
	variables map[*parser.Binding]Use
	names     map[string]Use
	results   map[parser.Node]Use
	depth     int
}

// New indexes a script.
func New(script *parser.Script) *Index {
	u := &Index{
		parents:   map[parser.Node]parser.Node{},
		targets:   map[parser.Node]parser.Element{},
		keys:      map[parser.Node]parser.Expr{},
		readAt:    map[parser.Pos]parser.Node{},
		readsOf:   map[string][]parser.Node{},
		mentions:  map[*parser.Binding][]parser.Node{},
		callees:   map[parser.Node][]parser.Node{},
		variables: map[*parser.Binding]Use{},
		names:     map[string]Use{},
		results:   map[parser.Node]Use{},
	}
	u.add(script.Main)
	return u
}

func (u *Index) add(n parser.Node) {
	switch n := n.(type) {
	case *parser.Ident:
		u.mentions[n.Binding] = append(u.mentions[n.Binding], n)
		if fn := functionOf(n); fn != nil {
			u.callees[fn] = append(u.callees[fn], n)
		}
	case *parser.Member, *parser.Index:
		u.addRead(n)
	case *parser.ObjectPattern:
		for _, property := range n.Properties {
			u.addRead(property.Key)
			u.targets[property.Key] = property.Element
		}
	case *parser.ObjectLit:
		for _, property := range n.Properties {
			u.keys[property.Value] = property.Key
		}
	case *parser.Declaration:
		for _, declarator := range n.Declarators {
			u.targets[declarator.Init] = parser.Element{Target: declarator.Target}
		}
	case *parser.Call:
		if fn := functionOf(n.Callee); fn != nil {
			for i, parameter := range fn.Params[:min(len(fn.Params), len(n.Args))] {
				u.targets[n.Args[i]] = parameter
			}
		}
	}
	parser.Walk(n, func(child parser.Node) bool {
		if child != n {
			u.parents[child] = n
			u.add(child)
		}
		return child == n
	})
}

// functionOf returns the function that e names, if the script declares it with that name.
func functionOf(e parser.Expr) (fn *parser.Function) {
	if id, ok := e.(*parser.Ident); ok && id.Binding != nil {
		fn, _ = id.Binding.Init.(*parser.Function)
	}
	return fn
}

func (u *Index) addRead(n parser.Node) {
	u.readAt[n.Range().End] = n
	if name, ok := propertyName(n); ok {
		u.readsOf[name] = append(u.readsOf[name], n)
	}
}

// propertyName returns the name in a member, an index or a key, if it is written out.
func propertyName(n parser.Node) (string, bool) {
	switch n := n.(type) {
	case *parser.Member:
		return n.Name, true
	case *parser.StringLit:
		return n.Value, true
	case *parser.Index:
		if key, ok := n.Key.(*parser.StringLit); ok {
			return key.Value, true
		}
	}
	return "", false
}

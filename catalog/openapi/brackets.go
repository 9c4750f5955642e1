package openapi

import (
	"slices"
	"strconv"
	"strings"

	"github.com/codemode/codemode/internal/wire/plain"
)

// bracketStyle is for nested data in a form. The specification has no way to write it,
// and Stripe, Rails, PHP and Express agree on lines[0][sku]=p1.
var bracketStyle = style{in: inQuery, named: true, deep: true}

func isContainer(n plain.Node) bool { return n.Kind() == plain.Array || n.Kind() == plain.Object }

// brackets appends a pair for each scalar in value. Null is written as an empty value.
func (w *styleWriter) brackets(pairs []string, name string, value *plain.Node) []string {
	switch {
	case value.Kind() == plain.Null:
		return append(pairs, w.pair(name, ""))
	case !isContainer(*value):
		return append(pairs, w.pair(name, w.escape(value.Text())))
	case !w.spend(name):
		return nil
	}
	name = strings.TrimSuffix(name, "[]")
	items, members := value.Items(), value.Members()
	for i := 0; i < len(items) && w.err == nil; i++ {
		pairs = w.brackets(pairs, name+"["+strconv.Itoa(i)+"]", &items[i])
	}
	for i := 0; i < len(members) && w.err == nil; i++ {
		key := members[i].Key
		if key == "" || strings.ContainsAny(key, "[]") {
			w.failf("the key %.40q cannot be sent, since it is empty or contains brackets", key)
		}
		pairs = w.brackets(pairs, name+"["+key+"]", &members[i])
	}
	return pairs
}

// explodedForm writes the default style of a query: a pair for each item or member, with
// brackets for whatever is nested deeper.
func (w *styleWriter) explodedForm(name string, value *plain.Node) (pairs []string) {
	fields := value.Members()
	if value.Kind() == plain.Array {
		fields = []plain.Node{value.Named(name)}
	}
	for _, field := range fields {
		if field.Kind() == plain.Array && !slices.ContainsFunc(field.Items(), isContainer) {
			pairs = append(pairs, w.exploded(field.Key, &field)...)
		} else {
			pairs = w.brackets(pairs, field.Key, &field)
		}
	}
	return pairs
}

// withoutNulls drops the members of objects that are null, at any depth.
func withoutNulls(value plain.Node) plain.Node {
	var children []plain.Node
	for _, item := range value.Items() {
		children = append(children, withoutNulls(item))
	}
	for _, member := range value.Members() {
		if member.Kind() != plain.Null {
			children = append(children, withoutNulls(member))
		}
	}
	switch value.Kind() {
	case plain.Array:
		return plain.NewArray(children...).Named(value.Key)
	case plain.Object:
		return plain.NewObject(children...).Named(value.Key)
	}
	return value
}

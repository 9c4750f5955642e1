package schema

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/base/meter"
	"github.com/codemode/codemode/internal/wire/plain"
)

// choices are the values that an enum or a const allows.
type choices struct {
	values     []plain.Node
	kinds      typeSet
	identities map[string]bool
}

func newChoices(values []plain.Node) *choices {
	c := &choices{values: values, identities: make(map[string]bool, len(values))}
	for i := range values {
		c.kinds |= 1 << values[i].Kind()
		c.identities[string(appendIdentity(meter.OrFree(nil), nil, &values[i]))] = true
	}
	return c
}

func (c *choices) admits(m meter.Meter, n *plain.Node) bool {
	var buffer [64]byte
	return c.kinds&(1<<n.Kind()) != 0 && c.identities[string(appendIdentity(m, buffer[:0], n))]
}

// findDuplicate returns the indexes of the first two items that are equal.
func findDuplicate(m meter.Meter, items []plain.Node) (first, second int, found bool) {
	seen := map[string]int{}
	var identity []byte
	held := holding{meter: m}
	for i := range items {
		identity = appendIdentity(m, identity[:0], &items[i])
		first, found = seen[string(identity)]
		if found {
			return first, i, true
		}
		held.add(mapEntryBytes + len(identity))
		seen[string(identity)] = i
	}
	return 0, 0, false
}

// appendIdentity appends bytes that are the same for exactly the values that JSON
// Schema calls equal: 1 and 1.0, or objects that differ only in order.
func appendIdentity(m meter.Meter, out []byte, n *plain.Node) []byte {
	m.Step(stepsPerCheck + len(n.Text())/plain.BytesPerStep)
	out = append(out, byte(n.Kind()))
	switch n.Kind() {
	case plain.Number:
		d := parseDecimal(n.Text())
		return appendSized(binary.AppendVarint(append(out, byte(d.sign)), d.exponent), d.digits)
	case plain.Array:
		items := n.Items()
		out = binary.AppendUvarint(out, uint64(len(items)))
		for i := range items {
			out = appendIdentity(m, out, &items[i])
		}
		return out
	case plain.Object:
		members := sortedMembers(m, n.Members())
		out = binary.AppendUvarint(out, uint64(len(members)))
		for _, member := range members {
			out = appendIdentity(m, appendSized(out, member.Key), member)
		}
		return out
	}
	return appendSized(out, n.Text())
}

func appendSized(out []byte, s string) []byte {
	return append(binary.AppendUvarint(out, uint64(len(s))), s...)
}

func sortedMembers(m meter.Meter, members []plain.Node) []*plain.Node {
	sorted := make([]*plain.Node, len(members))
	for i := range members {
		m.Step(1 + len(members[i].Key)/plain.BytesPerStep)
		sorted[i] = &members[i]
	}
	slices.SortFunc(sorted, func(a, b *plain.Node) int {
		m.Step(2 + min(len(a.Key), len(b.Key))/bytesPerCompare)
		return strings.Compare(a.Key, b.Key)
	})
	return sorted
}

package schema

import (
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/wire/plain"
)

// typeSet has a bit for each kind, and one for integers.
type typeSet uint8

const (
	nullType    typeSet = 1 << plain.Null
	boolType    typeSet = 1 << plain.Bool
	numberType  typeSet = 1 << plain.Number
	stringType  typeSet = 1 << plain.String
	arrayType   typeSet = 1 << plain.Array
	objectType  typeSet = 1 << plain.Object
	integerType typeSet = objectType << 1
)

type namedType struct {
	bit  typeSet
	name string
}

// typeNames is in the order in which unions are written.
var typeNames = [...]namedType{
	{stringType, "string"}, {integerType, "integer"}, {numberType, "number"}, {boolType, "boolean"},
	{arrayType, "array"}, {objectType, "object"}, {nullType, "null"},
}

// readTypes takes names in any case, as Gemini's SDK writes INTEGER. With one that it does
// not know, it allows all types.
func readTypes(value *plain.Node) (set typeSet) {
	names := value.Items()
	if value.Kind() == plain.String {
		names = []plain.Node{*value}
	}
	for i := range names {
		at := slices.IndexFunc(typeNames[:], func(t namedType) bool { return strings.EqualFold(t.name, names[i].Text()) })
		if at < 0 {
			return 0
		}
		set |= typeNames[at].bit
	}
	return set
}

func (set typeSet) admits(n *plain.Node) bool {
	return set == 0 || set&(1<<n.Kind()) != 0 ||
		set&integerType != 0 && n.Kind() == plain.Number && parseDecimal(n.Text()).isInteger()
}

package builtins

import (
	"math"

	"github.com/codemode/codemode/interp/value"
)

func init() {
	defineGlobals(
		constant("Infinity", value.Number(math.Inf(1))),
		constant("NaN", value.NaN),
		constant("undefined", value.Undefined),
	)
}

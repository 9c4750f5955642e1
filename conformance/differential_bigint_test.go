package conformance

import (
	"strings"
	"testing"
)

// A BigInt changes its form at 61 bits and at 3 and 11 words, and arithmetic overflows at one and two words.
func TestBigIntsNearTheirLimitsAgainstNode(t *testing.T) {
	compareWithNode(t, grammar{
		"n":     {"(«sign»2n ** «bits» + «small»)", "«small»", "(«n» «op» «n»)", "(«n» «shift» («sign»«bits»))", "(~«n»)", "(-«n»)"},
		"sign":  {"1n * ", "1n * ", "-1n * "},
		"bits":  strings.Fields("0n 1n 2n 30n 31n 32n 33n 59n 60n 61n 62n 63n 64n 65n 127n 128n 129n 191n 192n 703n 704n"),
		"small": strings.Fields("0n 1n 2n 3n (-1n) (-2n)"),
		"op":    strings.Fields("+ - * * / % & | ^"),
		"shift": {"<<", ">>"},
	}, 400, 4, "", `return attempt(() => {
		let x = «n», y = «n»;
		return [x++, x--, --x, x «op» y, x < y, x === y, x + y - y === x, !(x - x), new Set([y + 1n - 1n]).has(y), Number(y), y == Number(y)];
	});`)
}

package regex

import "github.com/codemode/codemode/internal/base/meter"

// CompileUnflagged compiles a pattern from a place that has no way to ask for the u
// flag, such as a JSON Schema. It gets that flag unless it is valid only without it.
func CompileUnflagged(pattern, otherFlags string, meter meter.Meter) (*Program, error) {
	if program, err := Compile(pattern, otherFlags+"u", meter); err == nil {
		return program, nil
	}
	return Compile(pattern, otherFlags, meter)
}

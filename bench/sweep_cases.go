package main

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/codemode/codemode"
)

//go:embed sweep/cases.txt
var casesText string

//go:embed sweep/table.js
var tableScript string

// operation is the body of a loop that uses one built-in or syntax form. It is empty if there is no case.
type operation struct{ name, code string }

// sweepCases is sweep/cases.txt.
type sweepCases struct {
	inputs []operation // in the order of their declarations
	// code has the other lines, by "owner.name".
	code map[string]string
}

var (
	casePattern = regexp.MustCompile(`(?m)^([^#:\n]+): (.+?) => (.+)$`)
	namePattern = regexp.MustCompile(`\.?\w+`)
)

func readCases() sweepCases {
	cases := sweepCases{code: map[string]string{}}
	for _, line := range casePattern.FindAllStringSubmatch(casesText, -1) {
		for name := range strings.FieldsSeq(line[2]) {
			if line[1] == "let" {
				cases.inputs = append(cases.inputs, operation{name, line[3]})
			} else {
				cases.code[line[1]+"."+name] = line[3]
			}
		}
	}
	return cases
}

// operations lists the syntax forms, and every built-in that rt has.
func (c sweepCases) operations(rt *codemode.Runtime) (all []operation, err error) {
	for _, name := range slices.Sorted(maps.Keys(c.code)) {
		if strings.HasPrefix(name, "syntax.") {
			all = append(all, operation{name, c.code[name]})
		}
	}
	result := rt.Run(context.Background(), tableScript)
	if !result.OK() {
		return nil, errors.New(result.Text())
	}
	var members []struct {
		Owner, Name string
		Getter      bool
	}
	if err := json.Unmarshal(result.Value.Bytes, &members); err != nil {
		return nil, err
	}
	for _, m := range members {
		op := operation{name: m.Owner + "." + m.Name}
		if code := cmp.Or(c.code[op.name], c.code[m.Owner+".*"]); code != "" {
			if before, _, found := strings.Cut(code, ".$("); found && m.Getter {
				code = before + ".$"
			}
			op.code = "out = " + strings.NewReplacer("${", "${", "$", m.Name).Replace(code) + ";"
		}
		all = append(all, op)
	}
	return all, nil
}

// declarations returns the inputs that code needs, and whether any depends on n.
func (c sweepCases) declarations(code string) (text string, scales bool) {
	used := namesIn(code)
	for _, input := range slices.Backward(c.inputs) {
		if slices.Contains(used, input.name) {
			text = fmt.Sprintf("const %s = %s;\n%s", input.name, input.code, text)
			used = append(used, namesIn(input.code)...)
		}
	}
	return text, slices.Contains(used, "n")
}

// script runs op so many times on inputs of size n.
func (c sweepCases) script(op operation, n, turns int) string {
	inputs, _ := c.declarations(op.code)
	return fmt.Sprintf("const n = %d;\n%slet out;\nfor (let i = 0; i < %d; i++) { %s }\nreturn 0;", n, inputs, turns, op.code)
}

// namesIn returns the words of code. That of a member begins with its dot.
func namesIn(code string) []string {
	return namePattern.FindAllString(strings.ReplaceAll(code, "...", " "), -1)
}

package conformance

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
	"go.yaml.in/yaml/v4"
)

// testFile is one file of test262, with its front matter decoded.
type testFile struct {
	name, source string
	// code is the source after the front matter.
	code string

	Features, Flags, Includes []string
	Negative                  struct{ Phase, Type string }
}

func parseTestFile(name, source string) (testFile, error) {
	file := testFile{name: name, source: source}
	_, rest, _ := strings.Cut(source, "/*---")
	frontMatter, code, _ := strings.Cut(rest, "---*/")
	file.code = code
	return file, yaml.Unmarshal([]byte(frontMatter), &file)
}

// The features of test262's features.txt that lie inside the subset.
var subsetFeatures = strings.Fields(`
	AggregateError Array.fromAsync Array.prototype.at Array.prototype.flat Array.prototype.flatMap
	Array.prototype.includes Array.prototype.values BigInt Error.isError Map Object.fromEntries Object.hasOwn
	Object.is Promise Promise.allSettled Promise.any Promise.prototype.finally RegExp.escape Set
	String.fromCodePoint String.prototype.at String.prototype.endsWith String.prototype.includes
	String.prototype.isWellFormed String.prototype.matchAll String.prototype.replaceAll
	String.prototype.toWellFormed String.prototype.trimEnd String.prototype.trimStart Symbol
	Symbol.asyncIterator Symbol.hasInstance Symbol.iterator Symbol.prototype.description Symbol.toPrimitive
	Symbol.toStringTag WeakMap WeakRef WeakSet __proto__ array-find-from-last array-grouping arrow-function
	async-functions async-iteration change-array-by-copy class class-fields-private class-fields-private-in
	class-fields-public class-methods-private class-static-block class-static-fields-private
	class-static-fields-public class-static-methods-private coalesce-expression computed-property-names const
	default-parameters destructuring-assignment destructuring-binding error-cause exponentiation for-in-order
	for-of generators iterator-helpers json-superset let logical-assignment-operators new.target
	numeric-separator-literal object-rest object-spread optional-catch-binding optional-chaining promise-try
	promise-with-resolvers regexp-dotall regexp-duplicate-named-groups regexp-lookbehind regexp-match-indices
	regexp-named-groups regexp-unicode-property-escapes rest-parameters set-methods stable-array-sort
	string-trimming super symbols-as-weakmap-keys template u180e upsert well-formed-json-stringify
	ArrayBuffer DataView DataView.prototype.getFloat32 DataView.prototype.getFloat64 DataView.prototype.getInt8
	DataView.prototype.getInt16 DataView.prototype.getInt32 DataView.prototype.getUint16 DataView.prototype.getUint32
	DataView.prototype.setUint8 Float32Array Float64Array Int8Array Int16Array Int32Array Uint8Array Uint8ClampedArray
	Uint16Array Uint32Array TypedArray TypedArray.prototype.at align-detached-buffer-semantics-with-web-reality
	uint8array-base64 Reflect Reflect.construct Reflect.set Reflect.setPrototypeOf`)

var (
	// A script is the body of a strict function, so it is none of these.
	excludedFlags = []string{"module", "noStrict", "raw"}
	// The other harness files need something that the subset leaves out.
	subsetIncludes = strings.Fields(`assertRelativeDateMs.js asyncHelpers.js byteConversionValues.js compareArray.js
		compareIterator.js dateConstants.js decimalToHexString.js isConstructor.js nans.js nativeErrors.js promiseHelper.js
		propertyHelper.js regExpUtils.js testTypedArray.js`)
	excludedPaths = regexp.MustCompile(`_FIXTURE|^language/(global|eval|module)-code/|^built-ins/(eval|global)/`)
)

// undeclaredNeeds are what no feature marks. A file is left out for one only if its code
// shows the need and it fails in the matching way, so that other failures stay in sight.
var undeclaredNeeds = []struct{ code, failure *regexp.Regexp }{
	{regexp.MustCompile(`\$262|\beval\b|Function\(|\bnew (Function|Proxy)\b|\b(SharedArrayBuffer|Float16Array)\b`),
		regexp.MustCompile(`ReferenceError|makes code from strings`)},
	{regexp.MustCompile(`\bSymbol\.(species|match|matchAll|replace|search|split)\b`), regexp.MustCompile(``)},
	// The global object as `this`.
	{regexp.MustCompile(`(?m)^(\S.*)?\bthis\b`), regexp.MustCompile(`undefined|ReferenceError`)},
	// Built-ins that can be changed.
	{regexp.MustCompile(builtIn + `(\.\w+|\[[^\]]+\])* = |\b(delete |(definePropert\w+|setPrototypeOf|verify\w+)\(\s*)` + builtIn),
		regexp.MustCompile(`read only|not extensible|Cannot (delete|redefine)|\b(writable|configurable)\b`)},
	{regexp.MustCompile(`\bis(Extensible|Frozen|Sealed)\(` + builtIn), regexp.MustCompile(`Test262Error`)},
}

const builtIn = `\b(\w*Error|\w+Proto\w*|proto|desc|getter|Array|BigInt|Boolean|Date|Function|Iterator|JSON|Math|Number|Object|Promise|RegExp|String|Symbol|` +
	`\w+Array|TA|ArrayBuffer|DataView|Reflect|(Weak)?(Map|Set)|(de|en)codeURI\w*|is(Finite|NaN)|parse(Int|Float))\b`

func (f testFile) inSubset() bool {
	return allIn(f.Features, subsetFeatures) && allIn(f.Includes, subsetIncludes) &&
		!slices.ContainsFunc(f.Flags, func(flag string) bool { return slices.Contains(excludedFlags, flag) }) &&
		!excludedPaths.MatchString(f.name)
}

func allIn(items, allowed []string) bool {
	return !slices.ContainsFunc(items, func(item string) bool { return !slices.Contains(allowed, item) })
}

// endMark is what a test returns, to show that it ran to its end.
const endMark = "262"

func (f testFile) judge(result *codemode.Result) (verdict, string) {
	problem := result.Error
	var ok bool
	switch {
	case problem == nil:
		ok = f.Negative.Phase == "" && result.ValueText() == endMark
	case f.Negative.Phase == "parse":
		ok = problem.Kind == boundary.ParseError || problem.Kind == boundary.UnsupportedSyntax
	case f.Negative.Phase == "runtime":
		ok = strings.HasPrefix(problem.Message, f.Negative.Type)
	}
	switch {
	case ok:
		return passed, ""
	case problem == nil:
		return failed, "it ended without an error, and gave " + result.ValueText()
	}
	for _, need := range undeclaredNeeds {
		if need.code.MatchString(f.code) && need.failure.MatchString(problem.Message) {
			return outside, ""
		}
	}
	return failed, fmt.Sprintf("%s: %s", problem.Kind, problem.Message)
}

// harness holds the text of test262's harness files by name.
type harness map[string]string

func readHarness(checkout fs.FS) (harness, error) {
	paths, _ := fs.Glob(checkout, "harness/*.js")
	h := harness{}
	for _, name := range paths {
		text, err := fs.ReadFile(checkout, name)
		if err != nil {
			return nil, err
		}
		h[path.Base(name)] = string(text)
	}
	return h, nil
}

// script puts a test after the harness files that it needs. An async test gets a $DONE
// that settles a promise, and an asyncTest that does not look for it on the global object.
func (h harness) script(f testFile) (string, error) {
	var parts []string
	for _, name := range append([]string{"assert.js", "sta.js"}, f.Includes...) {
		text, found := h[name]
		if !found {
			return "", fmt.Errorf("harness/%s is missing", name)
		}
		parts = append(parts, text)
	}
	if slices.Contains(f.Flags, "async") {
		parts = slices.Insert(parts, 0, "let $DONE; const $done = new Promise((ok, fail) => { $DONE = (e) => e ? fail(e) : ok() });")
		parts = append(parts, "function asyncTest(f) { f().then(() => $DONE(), $DONE) }", f.source, ";await $done")
	} else {
		parts = append(parts, f.source)
	}
	return strings.Join(append(parts, ";return "+endMark), "\n"), nil
}

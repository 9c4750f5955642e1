// Package conformance holds the tests that are scripts. It is not API.
//
// Each file in testdata is a list of cases. A case is a line "=== name", the script,
// and a line "--- " with what it must give, as JSON:
//
//	=== the last expression is the result
//	[3, 1, 2].toSorted()
//	--- {"value": [1, 2, 3]}
//
// The keys are:
//
//	kind       the allowed outcomes, split by |: ok (the default) or diagnostic kinds
//	value      the result's value; the order of keys counts
//	logs       the result's logs
//	warnings   how many warnings there are
//	truncated  whether the output is clipped
//	line       the line of the diagnostic
//	mentions   words that the result must contain, outside the excerpt
//	flags      --timers, --no-check and the limit flags of cmrepl
//	windows    save the script with a byte order mark and CRLF
//
// «N×text» in a script stands for the text written N times. Every case runs in UTC,
// with 64 MiB of memory.
package conformance

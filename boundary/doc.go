// Package boundary is all that crosses between a script and its host: plain data
// as JSON and CBOR, tool calls, output and diagnostics.
//
// Hosts meet its types through packages codemode and catalog. [Machine], [Settings]
// and [Script] are how package codemode drives a run, and are not API.
package boundary

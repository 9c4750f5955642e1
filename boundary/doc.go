// Package boundary is the contract between a script and its host: plain data as JSON and
// CBOR, tool calls and their replies, limits, results, diagnostics, hooks, journals and state.
//
// Packages codemode and catalog repeat the names that an ordinary host needs. This one is for
// a host that writes an adapter for other tools, or keeps journals in its own storage.
package boundary

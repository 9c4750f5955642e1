// Package fuzz holds the fuzz targets, and a generator of scripts that takes them past the
// parser. It is not API.
//
// No input may cause a panic or an InternalError, pass a budget, or give two results. To
// fuzz one target:
//
//	go test ./fuzz -run '^$' -fuzz '^FuzzGenerated$' -fuzztime 5m
//
// A failing input is written to testdata/fuzz. Commit it with the fix, and `go test` keeps it fixed.
package fuzz

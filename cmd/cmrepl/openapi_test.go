package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestFlagsOfAnAPI(t *testing.T) {
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "the log") }))
	defer store.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasSuffix(r.URL.Path, "/log"):
			http.Redirect(w, r, store.URL, http.StatusFound)
		case strings.HasSuffix(r.URL.Path, "/me"):
			w.WriteHeader(http.StatusUnauthorized)
		default:
			fmt.Fprint(w, r.URL.Path, " ", r.Header.Get("X-Team"))
		}
	}))
	defer server.Close()
	dir := writeFiles(t, map[string]string{"api.yaml": `
openapi: 3.1.0
servers: [{url: "` + server.URL + `/{region}", variables: {region: {default: eu}}}]
paths: {/search: {post: {operationId: search}}, /log: {get: {operationId: log}}, /me: {get: {operationId: me}}}`})
	run := func(tool string, more ...string) []string {
		return append(args("run", "-e", "tools.ci."+tool+"()", "--openapi", "ci=api.yaml"), more...)
	}
	for _, want := range []invocation{
		{args: run("search", "--read-only", "ci.search", "--openapi-var", "ci:region=us", "--openapi-header", "ci:X-Team=a=b"), stdout: "/us/search a=b"},
		{args: run("log", "--openapi-follow", "ci="+store.URL), stdout: "the log"},
		{args: run("log"), code: 1, stderr: store.URL},
		{args: run("me"), code: 1, stderr: "--openapi-auth ci=VAR"},
		{args: run("search", "--read-only", "search"), code: 2, stderr: "--read-only \"search\" matches no tool"},
		{args: run("log", "--openapi-header", "ci=X-Team: a"), code: 2, stderr: "NAME:HEADER=VALUE"},
		{args: run("log", "--openapi-follow", "cd="+store.URL), code: 2, stderr: "no --openapi flag mounts \"cd\""},
	} {
		want.check(t, dir)
	}
}

package openapi_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/catalog/openapi"
)

// BenchmarkCall times whole calls on loopback, with a credential to look for in each reply.
func BenchmarkCall(b *testing.B) {
	for _, rows := range []int{10, 10_000} {
		list := "[" + strings.Repeat(`{"id":123456,"title":"a plain title","text":"two\nlines"},`, rows) + "{}]"
		upload, _ := cbor.Marshal(map[string]any{"body": map[string]any{"file": []byte(list)}})
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			io.Copy(io.Discard, r.Body)
			if r.Method == http.MethodGet {
				replying(0, "application/json", list)(w, r)
			}
		}))
		tools := view(b, []byte(`
openapi: 3.1.0
paths:
  /:
    get: {operationId: list}
    post: {operationId: form, requestBody: {content: {application/x-www-form-urlencoded: {}}}}
    put: {operationId: upload, requestBody: {content: {multipart/form-data: {}}}}`),
			openapi.Options{BaseURL: server.URL, Credentials: map[string]openapi.Secret{openapi.AnyScheme: fixed("SECRET")}})
		for name, input := range map[string]boundary.Data{
			"list":   {Bytes: []byte("{}")},
			"form":   {Bytes: []byte(`{"body":{"rows":` + list + `}}`)},
			"upload": {Format: boundary.CBOR, Bytes: upload},
		} {
			b.Run(fmt.Sprint(name, "/", rows), func(b *testing.B) {
				b.SetBytes(int64(len(list)))
				for b.Loop() {
					if _, err := tools.Find("api."+name).Call(b.Context(), input); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		server.Close()
	}
}

package openapi_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog/openapi"
)

func TestAScriptCallsAnAPI(t *testing.T) {
	routes := http.NewServeMux()
	routes.HandleFunc("GET /pets/1", replying(0, "application/json", `{"name":"Rex","id":9007199254740993}`))
	routes.HandleFunc("GET /pets/9007199254740993/photo", replying(0, "image/png", "\x01\x02"))
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "not for "+r.Header.Get("Authorization"), http.StatusForbidden)
	})
	server := httptest.NewServer(routes)
	defer server.Close()

	pets, err := openapi.Load("pets", []byte(`
openapi: 3.1.0
paths:
  /pets/{id}: {parameters: &id [{name: id, in: path, schema: {type: integer}}], get: {operationId: get-pet}}
  /pets/{id}/photo: {parameters: *id, get: {}}`),
		openapi.Options{BaseURL: server.URL, Credentials: map[string]openapi.Secret{openapi.AnyScheme: fixed("SECRET")}})
	if err != nil {
		t.Fatal(err)
	}
	rt, err := codemode.New(codemode.Config{Tools: pets})
	if err != nil {
		t.Fatal(err)
	}
	result := rt.Run(t.Context(), `
		const pet = await tools.pets.get_pet({ id: 1 });
		const photo = await tools.pets.get_pets_by_id_photo({ id: pet.id });
		const refusal = await tools.pets.get_pet({ id: 2 }).catch((e) => e.kind + ": " + e.message);
		return [pet.name, photo instanceof Uint8Array, photo[1], refusal].join(" ");`)
	contains(t, result.Text(), "Rex true 2 ToolFailure: ")
	contains(t, result.Text(), "HTTP 403 Forbidden (a credential was sent, which the user sets with Options.Credentials): not for Bearer [redacted]")
	if record, err := json.Marshal(result); err != nil || strings.Contains(string(record), "SECRET") {
		t.Errorf("%s, %v", record, err)
	}
}

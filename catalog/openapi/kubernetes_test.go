package openapi_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/codemode/codemode/catalog/openapi"
)

func TestKubernetes(t *testing.T) {
	cluster := startKubernetes(t)
	api := load(t, cluster.await(t, "/openapi/v3/api/v1"), openapi.Options{
		BaseURL:       cluster.url,
		Credentials:   map[string]openapi.Secret{openapi.AnyScheme: fixed(cluster.token)},
		HTTPTransport: cluster.transport,
	})
	if skipped := snapshot(t, api).Skipped(); len(skipped) > 0 {
		t.Errorf("skipped %v", skipped)
	}
	result := run(t, api, `
		const k = tools.api, namespace = "shop";
		await k.createCoreV1Namespace({ body: { metadata: { name: namespace } } });
		for (const name of ["a", "b", "c"]) {
			await k.createCoreV1NamespacedConfigMap({ namespace, body: { metadata: { name }, data: { x: "1", y: "2" } } });
		}
		const merged = await k.patchCoreV1NamespacedConfigMap({ namespace, name: "a", body: { data: { x: null, z: "3" } } });
		const patched = await k.patchCoreV1NamespacedConfigMap({ namespace, name: "b", body: [{ op: "remove", path: "/data/y" }] });
		const conflict = await k.createCoreV1NamespacedConfigMap({ namespace, body: { metadata: { name: "a" } } })
			.catch((e) => [e.kind, e.status, e.data?.reason]);
		await k.deleteCoreV1NamespacedConfigMap({ namespace, name: "c" });

		const names = [];
		let next = null;
		do {
			const page = await k.listCoreV1NamespacedConfigMap({ namespace, limit: 1, continue: next });
			names.push(...page.items.map((item) => item.metadata.name));
			next = page.metadata.continue;
		} while (next);

		// An event has nulls where its schema allows none.
		await k.createCoreV1NamespacedEvent({ namespace, body: { metadata: { name: "e" }, involvedObject: { namespace } } });
		const events = await k.listCoreV1NamespacedEvent({ namespace });
		return [merged.data, patched.data, conflict, names, events.items.length];`)
	contains(t, result.Text(), `[{"y":"2","z":"3"},{"x":"1"},["ToolFailure",409,"AlreadyExists"],["a","b"],1]`)
	contains(t, fmt.Sprint(result.Warnings), "got null")
}

// A cluster is a kube-apiserver and its etcd, on loopback.
type cluster struct {
	url, token, dir string
	transport       *http.Transport
}

func startKubernetes(t *testing.T) *cluster {
	for _, program := range []string{"etcd", "kube-apiserver"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("needs etcd and kube-apiserver on PATH")
		}
	}
	ports := freePorts(t, 3)
	c := &cluster{url: "https://127.0.0.1:" + ports[0], token: rand.Text(), dir: t.TempDir()}
	c.transport = &http.Transport{ForceAttemptHTTP2: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}} // it signs its own
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string][]byte{
		"key.pem":    pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}),
		"tokens.csv": []byte(c.token + ",tester,1,system:masters\n"),
	} {
		if err := os.WriteFile(filepath.Join(c.dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	store, peer := "http://127.0.0.1:"+ports[1], "http://127.0.0.1:"+ports[2]
	c.start(t, "etcd", "--data-dir=data", "--listen-client-urls="+store, "--advertise-client-urls="+store,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer)
	c.start(t, "kube-apiserver", "--etcd-servers="+store, "--cert-dir=certs", "--token-auth-file=tokens.csv",
		"--bind-address=127.0.0.1", "--secure-port="+ports[0], "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
		"--service-account-key-file=key.pem", "--service-account-signing-key-file=key.pem", "--service-account-issuer="+c.url,
		"--service-cluster-ip-range=10.0.0.0/24")
	c.await(t, "/readyz")
	return c
}

func freePorts(t *testing.T, count int) (ports []string) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

// start runs a program until the test ends, and shows the end of its log if the test fails.
func (c *cluster) start(t *testing.T, program string, args ...string) {
	log, err := os.Create(filepath.Join(c.dir, program+".log"))
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stderr = c.dir, log
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		command.Wait()
		log.Close()
		if text, _ := os.ReadFile(log.Name()); t.Failed() {
			t.Logf("%s: …%s", program, text[max(0, len(text)-1000):])
		}
	})
}

// await asks for a path until the server has it.
func (c *cluster) await(t *testing.T, path string) []byte {
	client := &http.Client{Transport: c.transport, Timeout: time.Minute}
	request, _ := http.NewRequest(http.MethodGet, c.url+path, nil)
	request.Header.Set("Authorization", "Bearer "+c.token)
	for start := time.Now(); time.Since(start) < 3*time.Minute; time.Sleep(100 * time.Millisecond) {
		if response, err := client.Do(request); err == nil {
			body, err := io.ReadAll(response.Body)
			response.Body.Close()
			if err == nil && response.StatusCode == http.StatusOK {
				return body
			}
		}
	}
	t.Fatalf("the server never gave %s", path)
	return nil
}

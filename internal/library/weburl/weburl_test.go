package weburl

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/codemode/codemode/internal/testkit/nodetest"
)

func TestParse(t *testing.T) {
	base, _ := Parse("https://example.test/a/c/?old#old", nil)
	for input, want := range map[string]string{
		"../b?x=1#h":                   "https://example.test/a/b?x=1#h",
		"":                             "https://example.test/a/c/?old",
		" HTTP://U:p@Bücher.TEST:80\n": "http://U:p@xn--bcher-kva.test/",
		`\\other.test\a b\%2e%2E\é`:    "https://other.test/%C3%A9",
		"ws://0xc0.0.513:8/":           "ws://192.0.2.1:8/",
		"//[2001:DB8:0:0:0:0:0:1]":     "https://[2001:db8::1]/",
		"file:///C|/../x":              "file:///C:/x",
		"mailto:a@b.test?subject=a b":  "mailto:a@b.test?subject=a%20b",
		"http://a b/":                  "",
		"http://a:65536/":              "",
		"http://" + strings.Repeat("é", maxUnicodeDomain): "",
	} {
		if u, ok := Parse(input, &base); ok != (want != "") || ok && u.Href() != want {
			t.Errorf("Parse(%q) = %q, %v; want %q", input, u.Href(), ok, want)
		}
	}
}

var (
	samples = []string{"https://u:p@example.test:8080/a/b/c?q=1#f", "http://example.test", "file:///C:/a/b", "file://host/a",
		"git://host:1/a/b", "git:///a", "web+x:/a/b", "mailto:a@b.test", "blob:https://example.test/id"}
	pieces = []string{"http:", "https:", "file:", "git:", "ws", "//", "//", "/", "/", `\`, "..", ".", ".", "%2e", "%41", "%", "%ff", "?", "#", "@",
		":", ":", "80", "443", "0x7f", "010", "1", "256", "[::1]", "[::ffff:1.2.3.4]", "[", "host", "A", "localhost", "D:/", "é", "ß", "😀",
		" ", "\t", "'", "^", "`", "{", "+", "=", "&", "_", "-"}
)

const describeInNode = `[u.href, u.origin, u.protocol, u.username, u.password, u.host, u.hostname, u.port, u.pathname, u.search, u.hash].join(" ")`

func describe(u *URL) string {
	return strings.Join([]string{u.Href(), u.Origin(), u.Protocol(), u.Username(), u.Password(), u.Host(), u.Hostname(), u.Port(),
		u.Pathname(), u.Search(), u.Hash()}, " ")
}

func TestParseAgainstNode(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	var inputs [][2]string
	for range 30000 {
		inputs = append(inputs, [2]string{nodetest.Pick(r, "", "", "https://", "git://") + nodetest.Join(r, 6, pieces...), nodetest.Pick(r, samples...)})
	}
	nodetest.Compare(t, `(args) => { const u = URL.parse(...args); return u ? `+describeInNode+` : "" }`, inputs, func(in [2]string) string {
		base, _ := Parse(in[1], nil)
		if u, ok := Parse(in[0], &base); ok {
			return describe(&u)
		}
		return ""
	})
}

func TestSettersAgainstNode(t *testing.T) {
	setters := map[string]func(*URL, string){"protocol": (*URL).SetProtocol, "username": (*URL).SetUsername, "password": (*URL).SetPassword,
		"host": (*URL).SetHost, "hostname": (*URL).SetHostname, "port": (*URL).SetPort, "pathname": (*URL).SetPathname,
		"search": (*URL).SetSearch, "hash": (*URL).SetHash}
	r := rand.New(rand.NewPCG(2, 2))
	var inputs [][3]string
	for range 20000 {
		part := nodetest.Pick(r, "protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash")
		inputs = append(inputs, [3]string{nodetest.Pick(r, samples...), part, nodetest.Join(r, 3, pieces...)})
	}
	nodetest.Compare(t, `([href, part, value]) => { const u = new URL(href); u[part] = value; return `+describeInNode+` }`, inputs, func(in [3]string) string {
		u, _ := Parse(in[0], nil)
		setters[in[1]](&u, in[2])
		return describe(&u)
	})
}

func reencode(text string) string {
	var fields []string
	for name, value := range ParseForm(text) {
		fields = append(fields, string(AppendField(nil, name, value)))
	}
	return strings.Join(fields, "&")
}

func TestForm(t *testing.T) {
	if got, want := reencode("a=b+c%26&&d&%zz=%e2%82=é"), "a=b+c%26&d=&%25zz=%EF%BF%BD%3D%C3%A9"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFormAgainstNode(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	var inputs []string
	for range 5000 {
		inputs = append(inputs, nodetest.Join(r, 8, "a", "=", "&", "+", " ", "%", "%2", "%2B", "%C3", "%A9", "%F0%9F", "*", "~", "!", string(r.Int32N(128))))
	}
	nodetest.Compare(t, `(text) => new URLSearchParams("?" + text).toString()`, inputs, reencode)
}

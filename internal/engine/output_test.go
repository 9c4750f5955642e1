package engine_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary"
)

func TestResultAsJSON(t *testing.T) {
	inLab(t, "failure", func(t *testing.T, l *lab) {
		result := l.run("console.log('a');\nconst f = () => lab.get_order({id: 4}); await f()")
		result.Usage.Steps, result.Usage.PeakMemory = 0, 0
		got, err := json.Marshal(result)
		const want = `{"ok":false,"value":null,"logs":["a"],"warnings":[],"truncated":false,` +
			`"error":{"kind":"ToolFailure","message":"there is no order 4","location":{"line":2,"column":21},` +
			`"excerpt":"const f = () =\u003e lab.get_order({id: 4}); await f()\n                    ^","stack":["f (2:21)"]},` +
			`"summary":"Tool calls before the failure: lab.get-order 1 failed",` +
			`"toolCalls":[{"name":"lab.get-order","input":{"id":4},"status":"failed","durationMs":0,"outputBytes":0}],` +
			`"usage":{"steps":0,"peakMemory":0,"toolCalls":1,"toolOutputBytes":0,"outputBytes":20,"cost":0}}`
		if string(got) != want || err != nil {
			t.Errorf("got %s, %v\nwant %s", got, err, want)
		}
	})
}

func TestValueAsCBOR(t *testing.T) {
	result := newLab(t).run(`({z: new Uint8Array([1]), a: [1.5, -2, 2n ** 64n]})`, codemode.WithCBOR())
	if got, err := cbor.Diagnose(result.Value.Bytes); got != `{"z": h'01', "a": [1.5, -2, 18446744073709551616]}` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestClipping(t *testing.T) {
	l, state := newLab(t), codemode.WithState(new(codemode.State))
	result := l.run(`for (let i = 0; i < 500; i++) console.log("row", i); return ["first", "é🙂".repeat(999), "last"]`, state, limits(codemode.Limits{Output: 400}))
	text := result.Text()
	if !result.Truncated || !strings.HasPrefix(text, "[") || len(text) > 550 || !utf8.ValidString(text) {
		t.Errorf("got %d bytes: %s", len(text), text)
	}
	for _, word := range []string{"row 0", "row 499", "first", "last", "lastOutput"} {
		if !strings.Contains(text, word) {
			t.Errorf("%q is lost from %s", word, text)
		}
	}
	var whole []string
	if err := result.Decode(&whole); err != nil || len(whole[1]) != 6*999 || !strings.Contains(result.FullText(), "row 250") {
		t.Errorf("the host's copy is not whole: %v", err)
	}
	expect(t, l.run(`lastOutput().split("\n")[250]`, state), `"row 250"`)
	expect(t, l.run(`lastOutput() ?? "none"`), `"none"`)
}

func TestImages(t *testing.T) {
	l := newLab(t)
	result := l.run(`const data = "` + pixel + `", url = "data:image/jpeg;base64," + data;
		image(url); image({image_url: url}); image({image_url: {url}}); image({type: "image", data, mimeType: "image/png"})`)
	if len(result.Images) != 1 || result.Images[0].MIMEType != "image/png" {
		t.Errorf("got %v: %s", result.Images, result.Text())
	}
	expect(t, l.run(`image("data:image/png;base64," + btoa("<svg>not a real picture</svg>"))`), "ExecutionFailure", "PNG")
	fromBytes := l.run(`const png = Buffer.from("` + pixel + `", "base64"); image(png); image(png.buffer); image(new File([png], "a.png")); png.fill(0)`)
	if !fromBytes.OK() || len(fromBytes.Images) != 1 || string(fromBytes.Images[0].Bytes) != string(result.Images[0].Bytes) {
		t.Errorf("bytes gave the images %v: %s", fromBytes.Images, fromBytes.Text())
	}
	expect(t, l.run(`image("https://example.test/a.png")`), "ExecutionFailure", "data URL")
}

func TestState(t *testing.T) {
	l, state := newLab(t), new(codemode.State)
	with := codemode.WithState(state)
	expect(t, l.run(`const o = {n: 1}; store("a", o); o.n = 2; store("b", 1); store("b", undefined); return [load("a"), load("b")]`, with), `[{"n":1},null]`)
	expect(t, l.run(`store("a", 2); throw 1`, with), "ExecutionFailure")
	expect(t, l.run(`store("big", "x".repeat(3e5))`, with), "ExecutionFailure", "RangeError")
	expect(t, l.run(`for (let i = 0; i < 6; i++) store("k" + i, "x".repeat(2e5))`, with), "ExecutionFailure", "in all")

	fork, restored := state.Fork(), new(codemode.State)
	saved, err := state.MarshalBinary()
	if err != nil || restored.UnmarshalBinary(saved) != nil || restored.UnmarshalBinary([]byte("junk")) == nil {
		t.Fatalf("saving and restoring: %v", err)
	}
	l.run(`store("a", "changed")`, with)
	for s, want := range map[*codemode.State]string{state: `"changed"`, fork: `{"n":1}`, restored: `{"n":1}`} {
		expect(t, l.run(`load("a")`, codemode.WithState(s)), want)
	}
}

func TestEnvironment(t *testing.T) {
	rt, _ := codemode.New(codemode.Config{Environment: codemode.Environment{
		Now:  func() time.Time { return time.UnixMilli(0) },
		Zone: time.FixedZone("", 2*60*60),
		Seed: func() uint64 { return 7 },
	}})
	const script = `[new Date().getHours(), Math.random(), crypto.randomUUID()]`
	if first, second := rt.Run(t.Context(), script).Text(), rt.Run(t.Context(), script).Text(); first != second || !strings.HasPrefix(first, "[2,0.") {
		t.Errorf("got %s, then %s", first, second)
	}
}

func TestPanicInTheInterpreterIsAnInternalError(t *testing.T) {
	l := newLab(t)
	result := l.run(`Object.keys(tools)`, codemode.WithFilter(func(boundary.Tool) bool { panic("secret") }))
	expect(t, result, "InternalError")
	if strings.Contains(result.Text(), "secret") || !strings.Contains(l.log.String(), "secret") {
		t.Errorf("result %s\nlog %s", result.Text(), &l.log)
	}
}

func TestAResultSurvivesJSON(t *testing.T) {
	for _, script := range []string{
		`({a: "<é>", n: 2n ** 70n})`, `null`, `undefined`, `""`, `"a\nb"`, `console.log(1)`, `"x".repeat(999)`,
		`await lab.write({text: "a"}); null.x`, `lab.guarded()`, `[{type: "image", data: "` + pixel + `"}]`,
	} {
		inLab(t, script, func(t *testing.T, l *lab) {
			_, result := l.record(script, limits(codemode.Limits{Output: 300}), codemode.WithState(new(codemode.State)))
			byPointer, _ := json.Marshal(result)
			byValue, _ := json.MarshalIndent(*result, "", " ")
			var back codemode.Result
			if err := json.Unmarshal(byValue, &back); err != nil {
				t.Fatal(err)
			}
			again, _ := json.Marshal(back)
			if string(again) != string(byPointer) || back.Text() != result.Text() {
				t.Errorf("wrote %s\nthen  %s\n%s\n%s", byPointer, again, result.Text(), back.Text())
			}
			var want, got any
			if wantErr, err := result.Decode(&want), back.Decode(&got); result.Truncated && err == nil || !result.Truncated && (err == nil) != (wantErr == nil) {
				t.Errorf("decoding gave %v, and then %v", wantErr, err)
			}
		})
	}
}

func TestAReturnedImageIsShown(t *testing.T) {
	result := newLab(t).run(`({content: [{type: "image", mimeType: "image/png", data: "` + pixel + `"}, {type: "image", data: "a name"}]})`)
	if len(result.Images) != 1 || strings.Contains(result.Text(), pixel) || !strings.Contains(result.Text(), "a name") || !strings.Contains(result.ValueText(), pixel) {
		t.Errorf("%d images: %s", len(result.Images), result.Text())
	}
}

func TestOtherBlocksOfImagesAreShown(t *testing.T) {
	for _, block := range []string{
		`{type: "image", source: {type: "base64", media_type: "image/png", data}}`,
		`{type: "resource", resource: {uri: "file:///a.png", mimeType: "image/png", blob: data}}`,
	} {
		result := newLab(t).run(`const data = "` + pixel + `"; return ` + block)
		if len(result.Images) != 1 || strings.Contains(result.Text(), pixel) {
			t.Errorf("%d images: %s", len(result.Images), result.Text())
		}
	}
}

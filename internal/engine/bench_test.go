package engine_test

import (
	"testing"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
)

func benchmarkScript(b *testing.B, script string) {
	rt := newRuntime(b, codemode.Config{Tools: catalog.Namespace("orders", "", catalog.Func("lookup", "", catalog.ReadOnly, lookup))})
	b.ReportAllocs()
	for b.Loop() {
		if result := rt.Run(b.Context(), script); !result.OK() {
			b.Fatal(result.Text())
		}
	}
}

func BenchmarkEmptyRun(b *testing.B) { benchmarkScript(b, `1`) }

func BenchmarkSmallScript(b *testing.B) {
	benchmarkScript(b, `
const rows = [{id:1,state:"open",tags:["a"]},{id:2,state:"done",tags:[]},{id:3,state:"open",tags:["b","c"]}];
const get = async (id) => rows.find((r) => r.id === id);
const got = await Promise.all([1,2,3].map((id) => get(id)));
return got.filter((r) => r.state === "open").map((r) => (r.id + ":" + r.tags.join("+")).toUpperCase());
`)
}

func BenchmarkThousandCallsInSequence(b *testing.B) {
	benchmarkScript(b, `let sum = 0; for (let i = 0; i < 1000; i++) sum += (await tools.orders.lookup({ id: i % 3 })).total; return sum`)
}

func BenchmarkThousandCallsAtOnce(b *testing.B) {
	benchmarkScript(b, `(await Promise.all(Array.from({ length: 1000 }, (_, i) => tools.orders.lookup({ id: i % 3 })))).length`)
}

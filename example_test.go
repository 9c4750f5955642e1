package codemode_test

import (
	"context"
	"fmt"
	"log"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
)

type Query struct {
	ID int `json:"id"`
}

type Order struct {
	ID    int     `json:"id"`
	Total float64 `json:"total"`
}

func lookup(_ context.Context, q Query) (Order, error) {
	if q.ID > 3 {
		return Order{}, catalog.Failf("there is no order %d", q.ID)
	}
	return Order{q.ID, 10 * float64(q.ID)}, nil
}

func refund(_ context.Context, q Query) (string, error) { return fmt.Sprint("refunded ", q.ID), nil }

func newOrders() *codemode.Runtime {
	rt, err := codemode.New(codemode.Config{Tools: catalog.Namespace("orders", "Purchases and shipping",
		catalog.Func("lookup", "Look up an order", catalog.ReadOnly, lookup),
		catalog.Func("refund", "Refund an order", catalog.Writes, refund))})
	if err != nil {
		log.Fatal(err)
	}
	return rt
}

func Example() {
	rt, err := codemode.New(codemode.Config{Tools: catalog.Namespace("orders", "Purchases and shipping",
		catalog.Func("lookup", "Look up an order", catalog.ReadOnly, lookup))})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rt.Definition().Name) // with its description and schema, the one tool to offer

	result := rt.Run(context.Background(), `
		const orders = await Promise.all([1, 2, 3].map((id) => tools.orders.lookup({ id })));
		return { total: orders.reduce((sum, order) => sum + order.total, 0) };`)
	fmt.Println(result.Text())
	// Output:
	// execute
	// {"total":60}
}

func ExampleRuntime_Run_failure() {
	result := newOrders().Run(context.Background(), `return await tools.orders.lookUp({ id: 1 });`)
	fmt.Println(result.Text())
	// Output:
	// UnknownTool: There is no tool or namespace tools.orders.lookUp
	//   at line 1, column 27:
	//     return await tools.orders.lookUp({ id: 1 });
	//                               ^
	//   Hint: Did you mean tools.orders.lookup?
}

func ExampleRuntime_Run_decode() {
	var order Order
	err := newOrders().Run(context.Background(), `tools.orders.lookup({ id: 2 })`).Decode(&order)
	fmt.Println(order, err)
	// Output: {2 20} <nil>
}

func ExampleRuntime_Check() {
	report := newOrders().Check(context.Background(), `if ((await orders.lookup({ id: 1 })).total) await orders.refund({ id: 1 });`)
	for _, tool := range report.Tools {
		fmt.Println(tool.Path(), tool.Effect())
	}
	// Output:
	// orders.lookup read-only
	// orders.refund writes
}

func ExampleWithLimits() {
	result := newOrders().Run(context.Background(), `for (;;) {}`, codemode.WithLimits(codemode.Limits{Steps: 10_000}))
	fmt.Println(result.Error)
	// Output: StepLimitExceeded: The script used more than 10000 steps
}

func ExamplePlanMode() {
	result := newOrders().Run(context.Background(), `await tools.orders.refund({ id: 1 })`, codemode.WithPolicy(codemode.PlanMode))
	fmt.Println(result.Error)
	// Output: ToolDenied: The call to orders.refund was denied: only read-only tools may run in plan mode
}

func ExampleWithState() {
	rt, ctx := newOrders(), context.Background()
	conversation := codemode.WithState(new(codemode.State))
	rt.Run(ctx, `store("order", await tools.orders.lookup({ id: 3 }))`, conversation)
	fmt.Println(rt.Run(ctx, `load("order").total`, conversation).Text())
	// Output: 30
}

func ExampleSession() {
	session, ctx := newOrders().NewSession(codemode.WithPrettyValue(80, false)), context.Background()
	session.Run(ctx, `const order = await tools.orders.lookup({ id: 1 })`)
	fmt.Println(session.Run(ctx, `new Map([[order.id, order]])`).Text())
	fmt.Println(session.Complete("tools.orders.l"))
	// Output:
	// Map(1) { 1 => { id: 1, total: 10 } }
	// l [lookup]
}

func ExampleRuntime_Resume() {
	refund := func(_ context.Context, order struct{ ID int }) (string, error) {
		return fmt.Sprint("refunded order ", order.ID), nil
	}
	rt, _ := codemode.New(codemode.Config{Approver: codemode.AskLater,
		Tools: catalog.Func("refund", "Refund an order", catalog.NeedsApproval, refund)})
	ctx, journal := context.Background(), new(codemode.MemoryJournal) // or a JournalFile

	paused := rt.Run(ctx, `tools.refund({ID: 7})`, codemode.WithJournal(journal))
	call := paused.Pending[0]
	fmt.Println(paused.Paused(), call.Name, string(call.Input))

	fmt.Println(rt.Resume(ctx, journal, codemode.WithDecision(call.ID, codemode.Allow())).Text())
	// Output:
	// true refund {"ID":7}
	// refunded order 7
}

package codemode_test

import (
	"context"
	"fmt"
	"log"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
)

func ExampleMiddleware() {
	trace := func(ctx context.Context, call codemode.Call, next codemode.Next) (codemode.Reply, error) {
		reply, err := next(ctx)
		fmt.Printf("%s %s gave %d bytes, error: %v\n", call.Tool.Path(), call.Input, len(reply.Data.Bytes), err)
		return reply, err
	}
	newOrders().Run(context.Background(), `await orders.lookup({id: 1}); await orders.lookup({id: 9})`, codemode.WithMiddleware(trace))
	// Output:
	// orders.lookup {"id":1} gave 19 bytes, error: <nil>
	// orders.lookup {"id":9} gave 0 bytes, error: there is no order 9
}

func ExampleWithReply() {
	type Question struct {
		Text string `json:"text"`
	}
	ask := func(_ context.Context, q Question) (string, error) { return "", catalog.Defer(q.Text) }
	rt, _ := codemode.New(codemode.Config{Tools: catalog.Func("ask", "Ask the user", catalog.ReadOnly, ask)})
	ctx, journal := context.Background(), new(codemode.MemoryJournal)

	paused := rt.Run(ctx, `"Shipping to " + await tools.ask({text: "Which city?"})`, codemode.WithJournal(journal))
	call := paused.Pending[0]
	fmt.Println(call.Needs, string(call.Details))

	fmt.Println(rt.Resume(ctx, journal, codemode.WithReply(call.ID, "Lisbon")).Text())
	// Output:
	// reply "Which city?"
	// Shipping to Lisbon
}

func ExampleWithOwner() {
	rt, ctx, journal := newOrders(), context.Background(), new(codemode.MemoryJournal)
	rt.Run(ctx, `orders.lookup({id: 1})`, codemode.WithJournal(journal), codemode.WithOwner("tenant-1"))

	info, _ := codemode.InspectJournal(journal)
	fmt.Println(info.Owner, info.State)
	fmt.Println(rt.Resume(ctx, journal, codemode.WithOwner("tenant-2")).Text())
	// Output:
	// tenant-1 finished
	// JournalFailure: The journal cannot be resumed: it belongs to another owner
}

func ExampleLimits_cost() {
	translate := func(ctx context.Context, _ struct{}) (string, error) {
		codemode.ReportCost(ctx, 4)
		return "olá", nil
	}
	rt, _ := codemode.New(codemode.Config{Tools: catalog.Func("translate", "Translate a greeting", catalog.ReadOnly, translate)})

	result := rt.Run(context.Background(), `for (;;) await tools.translate()`, codemode.WithLimits(codemode.Limits{Cost: 10}))
	fmt.Println(result.Error.Kind, result.Usage.Own().Cost)
	// Output: CostLimitExceeded 12
}

func ExampleWithInput() {
	state := new(codemode.State)
	if err := state.Set("rate", 0.5); err != nil {
		log.Fatal(err)
	}
	newOrders().Run(context.Background(), `store("due", (await orders.lookup(input)).total * load("rate"))`,
		codemode.WithInput(Query{ID: 3}), codemode.WithState(state))

	var due float64
	found, err := state.Get("due", &due)
	fmt.Println(due, found, err)
	// Output: 15 true <nil>
}

func Example_savedScript() {
	rt, _ := codemode.New(codemode.Config{Tools: catalog.Namespace("orders", "Purchases and shipping",
		catalog.Func("lookup", "Look up an order", catalog.ReadOnly, lookup),
		catalog.Script(catalog.ScriptSpec{Name: "sum", Description: "Add up the totals of the orders with these ids", Source: `
			const found = await Promise.all(input.ids.map((id) => tools.orders.lookup({id})));
			return found.reduce((sum, order) => sum + order.total, 0)`}))})

	fmt.Println(rt.Run(context.Background(), `orders.sum({ids: [1, 2]})`).Text())
	// Output: 30
}

func ExampleWithExtraTools() {
	favourite := func(context.Context, struct{}) (Query, error) { return Query{ID: 2}, nil }
	mine := codemode.WithExtraTools(catalog.Namespace("me", "The user's own data",
		catalog.Func("favourite", "The order that the user likes best", catalog.ReadOnly, favourite)))
	rt, script := newOrders(), `orders.lookup(await tools.me.favourite())`

	fmt.Println(rt.Run(context.Background(), script, mine).Text())
	fmt.Println(rt.Run(context.Background(), script).Error.Kind)
	// Output:
	// {"id":2,"total":20}
	// UnknownTool
}

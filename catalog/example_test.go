package catalog_test

import (
	"context"
	"fmt"
	"log"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/catalog"
)

func ExampleFunc() {
	type Query struct {
		ID string `json:"id" jsonschema:"The order number."`
	}
	type Order struct {
		Total float64  `json:"total"`
		Items []string `json:"items"`
	}
	lookup := func(_ context.Context, q Query) (Order, error) {
		return Order{}, catalog.Failf("there is no order %s", q.ID)
	}
	c, err := catalog.New(catalog.Namespace("orders", "Purchases and shipping",
		catalog.Func("lookup", "Look up an order", catalog.ReadOnly, lookup)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Snapshot().Find("orders.lookup").Signature())
	// Output:
	// /** Look up an order */
	// tools.orders.lookup(input: {
	//   /** The order number. */
	//   id: string;
	// }): Promise<{ total: number; items: string[] }>
}

func ExampleFunc_tags() {
	type Query struct {
		State string `json:"state" jsonschema:"Which orders to count,enum=open,enum=closed,default=open"`
		Days  int    `json:"days" jsonschema:"minimum=1,maximum=90"`
		Shop  string `json:"shop,omitempty" jsonschema:"pattern=^[A-Z]{2,3}$"`
	}
	count := func(_ context.Context, q Query) (string, error) {
		return fmt.Sprintf("3 %s orders in %d days", q.State, q.Days), nil
	}
	rt, err := codemode.New(codemode.Config{Tools: catalog.Func("count", "Count orders", catalog.ReadOnly, count)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rt.Run(context.Background(), `return tools.count({ days: 7 })`).Text())
	refusal := rt.Run(context.Background(), `return tools.count({ days: 7, state: "lost" })`).Error
	fmt.Println(refusal.Message)
	// Output:
	// 3 open orders in 7 days
	// input.state: expected "open" or "closed", got the string "lost"
	// Signature: tools.count(input: { state?: "open" | "closed"; days: number; shop?: string }): Promise<string>
}

func ExampleTool_InputSchema() {
	type Query struct {
		ID   string  `json:"id" jsonschema:"The order number."`
		Shop *string `json:"shop"`
	}
	total := func(context.Context, Query) (float64, error) { return 0, nil }
	c, err := catalog.New(catalog.Func("total", "Add up an order", catalog.ReadOnly, total))
	if err != nil {
		log.Fatal(err)
	}
	tool := c.Snapshot().Find("total")
	fmt.Printf("%s\n%s\n", tool.InputSchema(), tool.OutputSchema())
	// Output:
	// {"type":"object","properties":{"id":{"type":"string","description":"The order number."},"shop":{"type":["string","null"]}},"required":["id"],"additionalProperties":false}
	// {"type":"number"}
}

package catalog_test

import (
	"context"
	"fmt"
	"log"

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

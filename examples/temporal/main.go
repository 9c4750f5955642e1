// Command temporal is a Temporal worker that runs scripts on a journal in Postgres. A run waits
// for signals while it is paused, and goes on in any worker. README.md shows it in use.
package main

import (
	"context"
	"flag"
	"log"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary/postgres"
)

const taskQueue = "codemode"

func main() {
	log.SetFlags(0)
	address := flag.String("temporal", client.DefaultHostPort, "the address of the Temporal server")
	database := flag.String("database", "", "the URL of the Postgres database")
	flag.Parse()
	if *database == "" {
		log.Fatal("usage: temporal -database URL [-temporal HOST:PORT]")
	}
	if err := work(context.Background(), *address, *database); err != nil {
		log.Fatal(err)
	}
}

// silence is how long a worker may go unheard before Temporal and the store give its run to another.
const silence = 5 * time.Second

// work serves the task queue until the process is interrupted.
func work(ctx context.Context, address, database string, middleware ...codemode.Middleware) error {
	pool, err := pgxpool.New(ctx, database)
	if err != nil {
		return err
	}
	defer pool.Close()
	store, err := postgres.New(ctx, pool, postgres.Options{Lease: silence})
	if err != nil {
		return err
	}
	defer store.Close()
	tools, err := newTools(ctx, pool)
	if err != nil {
		return err
	}
	runtime, err := codemode.New(codemode.Config{Tools: tools, Approver: codemode.AskLater, Middleware: middleware})
	if err != nil {
		return err
	}
	temporal, err := client.DialContext(ctx, client.Options{HostPort: address, Logger: slog.Default()})
	if err != nil {
		return err
	}
	defer temporal.Close()

	w := worker.New(temporal, taskQueue, worker.Options{StickyScheduleToStartTimeout: time.Second}) // a replay is cheap, so wait little for a dead worker
	w.RegisterWorkflow(RunScript)
	w.RegisterActivity(&Activities{runtime, store})
	return w.Run(worker.InterruptCh())
}

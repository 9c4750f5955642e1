// Command service is a small host for many users. It traces runs and calls with OpenTelemetry,
// signs in to an MCP server as each user, holds each to a quota, and lets any replica take
// the answer to a question that a script has asked. README.md shows it in use.
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

func main() {
	log.SetFlags(0)
	listen := flag.String("listen", "127.0.0.1:8080", "the address to serve")
	configFile := flag.String("config", "service.json", "the file that names the store, the MCP server and the users")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := serve(ctx, *listen, *configFile); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context, address, configFile string) error {
	config, err := loadConfig(configFile)
	if err != nil {
		return err
	}
	exporter, err := stdouttrace.New()
	if err != nil {
		return err
	}
	traces := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter))
	defer traces.Shutdown(context.WithoutCancel(ctx))
	s, err := newService(ctx, config, traces)
	if err != nil {
		return err
	}
	defer s.close()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	log.Printf("serving http://%s", listener.Addr())

	server := &http.Server{Handler: s.handler(), ReadTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	return errors.Join(err, server.Shutdown(context.WithoutCancel(ctx)))
}

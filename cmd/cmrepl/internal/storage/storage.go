// Package storage opens the store that --store names, and keeps in it what a client's
// scripts leave for the next. It is not API.
package storage

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/codemode/codemode"
	"github.com/codemode/codemode/boundary/folder"
	"github.com/codemode/codemode/boundary/postgres"
	"github.com/codemode/codemode/cmd/cmrepl/internal/cli"
)

// LocalOwner owns the runs and the state of everyone who is not named by --clients.
const LocalOwner = ""

// connectTimeout is for a database that neither answers nor refuses.
const connectTimeout = 15 * time.Second

// Store is an open folder or database.
type Store struct {
	codemode.Store
	// Flag is the --store that reaches it from any directory, quoted for a shell. It has no password.
	Flag  string
	Ping  func(context.Context) error
	Close func()

	logger *slog.Logger
}

// Options are those of [Open].
type Options struct {
	// Create makes a folder that is missing.
	Create bool
	// Lease is that of a run in Postgres, or zero for the default.
	Lease  time.Duration
	Logger *slog.Logger
}

// Open opens a folder, or the database at a postgres:// URL. No error repeats a password.
func Open(ctx context.Context, location string, options Options) (s *Store, err error) {
	switch scheme, _, isURL := strings.Cut(location, "://"); {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
		s, err = openDatabase(ctx, location, options)
	case isURL || strings.HasPrefix(location, "postgres:") || strings.Contains(location, "password=") || strings.Contains(location, "dbname="):
		err = errors.New("want a folder, or a URL that starts with postgres://")
	default:
		s, err = openFolder(location, options)
	}
	if err != nil {
		return nil, fmt.Errorf("--store: %w", err)
	}
	return s, nil
}

func openFolder(dir string, options Options) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	exists := func(context.Context) error {
		_, err := os.Stat(dir)
		return err
	}
	if err := exists(context.Background()); err != nil && !options.Create {
		return nil, err
	}
	store, err := folder.Open(dir)
	return &Store{store, "--store " + cli.ShellWord(dir), exists, func() {}, options.Logger}, err
}

func openDatabase(ctx context.Context, location string, options Options) (*Store, error) {
	shown, err := withoutPassword(location)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	store, err := postgres.Open(ctx, location, postgres.Options{Lease: options.Lease, Logger: options.Logger})
	const invalidPassword = "28P01"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == invalidPassword {
		return nil, fmt.Errorf("%w\nGive the password in the URL, in $PGPASSWORD or in ~/.pgpass", err)
	}
	if err != nil {
		return nil, err
	}
	return &Store{store, "--store " + cli.ShellWord(shown), store.Ping, store.Close, options.Logger}, nil
}

// withoutPassword refuses a URL in which part of a password could pass for a host or a database.
func withoutPassword(location string) (string, error) {
	u, err := url.Parse(location)
	if err != nil || strings.Contains(location, "#") || strings.Contains(u.EscapedPath()+u.RawQuery, "@") {
		return "", errors.New("the URL cannot be read; percent-encode any of @ / ? # % in its password and parameters, or set PGPASSWORD")
	}
	if u.User != nil {
		u.User = url.User(u.User.Username())
	}
	u.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), isSecret), "&")
	return u.String(), nil
}

func isSecret(parameter string) bool {
	name, _, hasValue := strings.Cut(parameter, "=")
	name, err := url.QueryUnescape(name)
	return err != nil || !hasValue || strings.Contains(strings.ToLower(name), "password")
}

// NewID names a run or a session, uniquely among those of all the processes that share a store or a log.
func NewID() string { return rand.Text()[:12] }

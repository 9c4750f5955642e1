//go:build !linux

package gateway

import "io"

func polled(in io.Reader) io.ReadCloser { return io.NopCloser(in) }

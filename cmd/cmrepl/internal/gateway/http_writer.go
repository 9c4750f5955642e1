package gateway

import (
	"errors"
	"net/http"
	"os"
	"slices"
	"time"
)

// writeChunk is how much of an answer a client must take within the timeout. A server's own
// WriteTimeout would cut every long stream too.
const writeChunk = 256 << 10

// deadlineWriter fails a write to a client that has stopped reading.
type deadlineWriter struct {
	http.ResponseWriter
	timeout time.Duration
	// stalled is called when that happens.
	stalled func()
}

func (w *deadlineWriter) Write(data []byte) (written int, err error) {
	for chunk := range slices.Chunk(data, writeChunk) {
		w.renewDeadline()
		n, err := w.ResponseWriter.Write(chunk)
		written += n
		if err != nil {
			return written, w.noteFailure(err)
		}
	}
	return written, nil
}

// FlushError is what [http.ResponseController] flushes with.
func (w *deadlineWriter) FlushError() error {
	w.renewDeadline()
	return w.noteFailure(http.NewResponseController(w.ResponseWriter).Flush())
}

// Unwrap lets [http.ResponseController] reach the connection.
func (w *deadlineWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *deadlineWriter) renewDeadline() {
	http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(w.timeout))
}

func (w *deadlineWriter) noteFailure(err error) error {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		w.stalled()
	}
	return err
}

package terminal

import (
	"context"
	"io"
	"os"
)

// Reader returns a reader of in that gives up when ctx is done. It leaves no read
// pending, which would take input that is meant for whoever reads next.
func Reader(ctx context.Context, in io.Reader) io.Reader {
	if file, ok := in.(*os.File); ok {
		return reader{ctx, file}
	}
	return in
}

type reader struct {
	ctx  context.Context
	file *os.File
}

func (r reader) Read(buffer []byte) (int, error) {
	if err := awaitInput(r.ctx, r.file); err != nil {
		return 0, err
	}
	return r.file.Read(buffer)
}

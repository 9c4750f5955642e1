package formats

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"

	"github.com/codemode/codemode/catalog"
	"github.com/codemode/codemode/catalog/internal/encoded"
)

func gunzip(ctx context.Context, in encoded.Binary) (encoded.Binary, error) {
	const chunk = 256 << 10
	reader, err := gzip.NewReader(bytes.NewReader(in.Bytes))
	if err != nil {
		return encoded.Binary{}, catalog.Failf("the bytes are not gzip: %v", err)
	}
	var out bytes.Buffer
	size := growth{ctx: ctx}
	for err == nil {
		_, err = io.CopyN(&out, reader, chunk)
		if err := size.reach(out.Len()); err != nil {
			return encoded.Binary{}, err
		}
	}
	if err != io.EOF {
		return encoded.Binary{}, catalog.Failf("the gzip data is damaged or cut short: %v", err)
	}
	return encoded.Binary{Bytes: out.Bytes()}, nil
}

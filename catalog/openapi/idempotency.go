package openapi

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"

	"github.com/codemode/codemode/boundary"
	"github.com/codemode/codemode/internal/wire/plain"
)

func (p *parameter) isIdempotencyKey() bool {
	s := p.normalized()
	return s.in == inHeader && (s.name == "idempotency-key" || s.name == "x-idempotency-key")
}

// idempotencyKey returns the call's key, or a digest of it where the schema wants a UUID or less text.
func (a *api) idempotencyKey(ctx context.Context, schema *plain.Node) string {
	key := cmp.Or(boundary.CallKey(ctx), rand.Text())
	sum := sha256.Sum256([]byte(key))
	parts := a.parts(schema)
	if slices.ContainsFunc(parts, func(part *plain.Node) bool { return part.Get("format").Text() == "uuid" }) {
		sum[6], sum[8] = sum[6]&0x0f|0x40, sum[8]&0x3f|0x80 // version 4, which some servers insist on
		return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
	}
	for _, part := range parts {
		if limit, _ := strconv.Atoi(part.Get("maxLength").Text()); 0 < limit && limit < len(key) {
			return hex.EncodeToString(sum[:])[:min(limit, 2*len(sum))]
		}
	}
	return key
}

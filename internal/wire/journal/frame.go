package journal

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/codemode/codemode/boundary"
)

const (
	// Version is that of the journals that this package writes, and the newest that it reads.
	Version = 2
	// MaxBytes bounds a journal, which a resume holds in memory.
	MaxBytes = 256 << 20

	// signature is ["codemode journal", up to the version.
	signature = "\x82\x70codemode journal"

	// A frame is [check, sum, payload] with every number four bytes wide.
	arrayOfThree, uint32Follows, bytes32Follow = 0x83, 0x1a, 0x5a
	frameHeadSize                              = 16
)

var (
	errNotJournal = errors.New("it is not a journal")
	errNoRun      = &boundary.Failure{Message: "it holds no run, as the run that made it ended before its script began", Cause: boundary.ErrNoRun}
	errTooLarge   = boundary.Failf("a journal may take at most %d MiB", MaxBytes>>20)
	errTorn       = errors.New("the record is incomplete")
	errChecksum   = errors.New("the record does not match its checksum")
)

var decoding = sync.OnceValue(func() cbor.DecMode {
	// The options are constant and valid. Namespaces nest 32 deep, at two levels each.
	mode, _ := cbor.DecOptions{MaxNestedLevels: 80, MaxArrayElements: 1 << 20, DupMapKey: cbor.DupMapKeyEnforcedAPF,
		ExtraReturnErrors: cbor.ExtraDecErrorUnknownField, UTF8: cbor.UTF8DecodeInvalid}.DecMode()
	return mode
})

func header() []byte { return append([]byte(signature), Version) }

// skipHeader returns the frames of a journal whose version this package reads.
func skipHeader(data []byte) (frames []byte, version int, err error) {
	if len(data) <= len(signature) && bytes.HasPrefix([]byte(signature), data) {
		return nil, 0, errNoRun
	}
	rest, signed := bytes.CutPrefix(data, []byte(signature))
	if !signed {
		return nil, 0, errNotJournal
	}
	frames, err = cbor.UnmarshalFirst(rest, &version)
	switch {
	case err != nil || version <= 0:
		return nil, 0, errNotJournal
	case version > Version:
		return nil, 0, fmt.Errorf("it has version %d, and a newer release is needed for any beyond %d", version, Version)
	}
	return frames, version, nil
}

// A chain is the checksum of all the payloads so far, so that none can be dropped or moved.
type chain uint32

func (c chain) after(payload []byte) chain {
	return chain(crc32.Update(uint32(c), crc32.IEEETable, payload))
}

// frameHead has a checksum of its own: a damaged length must not pass for a torn record,
// or the records after it would be forgotten.
func frameHead(sum chain, size uint32) [frameHeadSize]byte {
	head := [frameHeadSize]byte{0: arrayOfThree, 1: uint32Follows, 6: uint32Follows, 11: bytes32Follow}
	binary.BigEndian.PutUint32(head[7:], uint32(sum))
	binary.BigEndian.PutUint32(head[12:], size)
	binary.BigEndian.PutUint32(head[2:], crc32.ChecksumIEEE(head[6:]))
	return head
}

func (c *chain) appendFrame(frames, payload []byte) []byte {
	*c = c.after(payload)
	head := frameHead(*c, uint32(len(payload)))
	return append(append(frames, head[:]...), payload...)
}

// firstPayload reads the frame that frames starts with.
func (c *chain) firstPayload(frames []byte) ([]byte, error) {
	// After a power cut, a file may have grown by bytes that were never written.
	if len(frames) < frameHeadSize || len(bytes.TrimLeft(frames, "\x00")) == 0 {
		return nil, errTorn
	}
	sum, size := chain(binary.BigEndian.Uint32(frames[7:])), binary.BigEndian.Uint32(frames[12:])
	if frameHead(sum, size) != [frameHeadSize]byte(frames) {
		return nil, errChecksum
	}
	if uint64(size) > uint64(len(frames)-frameHeadSize) {
		return nil, errTorn
	}
	payload := frames[frameHeadSize:][:size]
	if c.after(payload) != sum {
		return nil, errChecksum
	}
	*c = sum
	return payload, nil
}

func decodeRecord(payload []byte) (Record, error) {
	var record Record
	err := decoding().Unmarshal(payload, &record)
	if err == nil && record.kinds() != 1 {
		err = errors.New("the record is not of exactly one kind")
	}
	return record, err
}

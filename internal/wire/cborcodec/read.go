// Package cborcodec reads and writes CBOR on script values, with the order of keys
// kept. Both directions pay the run's budget as they go. It is not API.
package cborcodec

import (
	"errors"
	"fmt"
	"math"

	"github.com/codemode/codemode/internal/wire/cboritem"
	"github.com/codemode/codemode/interp/value"
)

// ErrTooDeep is the error of Read for data that is nested past its limit.
var ErrTooDeep = errors.New("CBOR is nested too deeply")

const (
	maxSafeInteger = 1<<53 - 1
	itemSteps      = 2
	bytesPerStep   = 8
)

// Read reads one item. An integer that a Number cannot hold exactly becomes a BigInt,
// and a byte string a Uint8Array. Tags other than bignums are dropped.
func Read(r *value.Run, data []byte, maxDepth int) (value.Value, error) {
	r.Step(len(data) / bytesPerStep)
	r.NoteData()
	p := reader{Scanner: cboritem.Scanner{Data: data}, r: r, depthLeft: maxDepth}
	v, err := p.value(nil)
	if err == nil {
		err = p.End()
	}
	if err != nil {
		return value.Undefined, fmt.Errorf("at byte %d: %w", p.Pos, err)
	}
	return v, nil
}

type reader struct {
	cboritem.Scanner
	r         *value.Run
	depthLeft int
}

// value reads any item. If it is a map, it probably has the keys of like.
func (p *reader) value(like *value.Object) (value.Value, error) {
	p.r.Step(itemSteps)
	h, err := p.Next()
	if err != nil {
		return value.Undefined, err
	}
	switch h.Major {
	case cboritem.Text:
		text, err := p.Content(h)
		return p.r.NewStringBytes(text).Value(), err
	case cboritem.Bytes:
		content, err := p.Content(h)
		b := p.r.NewBytes(value.BytesPrototype, len(content))
		copy(b.Data, content)
		return b.Value(), err
	case cboritem.Array, cboritem.Map:
		return p.container(h, like)
	case cboritem.Simple:
		return p.simple(h), nil
	}
	return p.integer(h)
}

func (p *reader) integer(h cboritem.Head) (value.Value, error) {
	switch {
	case h.Major == cboritem.Unsigned && h.Argument <= maxSafeInteger:
		return value.Int(int64(h.Argument)), nil
	case h.Major == cboritem.Negative && h.Argument < maxSafeInteger:
		return value.Int(^int64(h.Argument)), nil
	}
	n, err := p.Integer(h)
	if err != nil {
		return value.Undefined, err
	}
	if n.BitLen() <= 53 {
		return value.Int(n.Int64()), nil
	}
	return p.r.NewBigInt(n), nil
}

func (p *reader) simple(h cboritem.Head) value.Value {
	switch f, isFloat := p.Float(h); {
	case isFloat && math.IsNaN(f):
		return value.NaN
	case isFloat:
		return value.Number(f)
	case h.Argument == cboritem.False || h.Argument == cboritem.True:
		return value.Bool(h.Argument == cboritem.True)
	case h.Argument == cboritem.Undefined:
		return value.Undefined
	}
	return value.Null
}

func (p *reader) container(h cboritem.Head, like *value.Object) (v value.Value, err error) {
	if p.depthLeft == 0 {
		return v, ErrTooDeep
	}
	p.depthLeft--
	// A stated length is believed only as far as the data could bear it out.
	length := int(min(h.Argument, uint64(len(p.Data)-p.Pos)))
	mark := p.r.Hold(value.Undefined)
	if h.Major == cboritem.Array {
		a := p.r.NewArray(length)
		p.r.Hold(a.Value())
		v, err = a.Value(), p.elements(h, a)
	} else {
		o := p.r.NewShaped(value.ObjectShape, min(length, 32))
		p.r.Hold(o.Value())
		v, err = o.Value(), p.members(h, o, like)
	}
	v.Object().MarkData()
	p.r.Release(mark)
	p.depthLeft++
	return v, err
}

func (p *reader) elements(h cboritem.Head, a *value.Array) error {
	var previous *value.Object
	for count := uint64(0); p.More(h, count); count++ {
		v, err := p.value(previous)
		if err != nil {
			return err
		}
		p.r.Append(a, v)
		previous = v.Object()
	}
	return nil
}

func (p *reader) members(h cboritem.Head, o, like *value.Object) error {
	for i := 0; p.More(h, uint64(i)); i++ {
		key, inner, guessed := p.guessKey(like, i)
		if !guessed {
			name, err := p.value(nil)
			if err != nil {
				return err
			}
			if name.IsObject() {
				return errors.New("a map key is not text or a number")
			}
			key = p.r.ToKey(name)
		}
		v, err := p.value(inner)
		if err != nil {
			return err
		}
		p.r.Put(o, key, v, value.Plain)
	}
	return nil
}

// guessKey reads the next key if it is key i of like, which saves making and hashing
// a string. It also returns the object that like has there, if any.
func (p *reader) guessKey(like *value.Object, i int) (key value.Key, inner *value.Object, ok bool) {
	if like == nil || !like.Regular() || i >= like.Shape().Len() {
		return key, nil, false
	}
	key, ahead := like.Shape().Key(i), p.Scanner
	h, err := ahead.Next()
	if err != nil || h.Major != cboritem.Text || !key.Raw().IsString() || !key.Raw().Str().IsASCII() {
		return key, nil, false
	}
	if text, err := ahead.Content(h); err != nil || string(text) != key.Raw().Str().ASCII() {
		return key, nil, false
	}
	p.Scanner = ahead
	return key, like.Slots()[i].Object(), true
}

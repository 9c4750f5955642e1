package builtins

import (
	"crypto/hkdf"
	"crypto/pbkdf2"
	"hash"

	"github.com/codemode/codemode/interp/value"
)

// derive returns size bytes, given the arguments (algorithm, key).
func derive(r *value.Run, usage string, args value.Args, size int) (derived []byte) {
	algorithm, k := args.At(0), usableKey(r, usage, args)
	digest := hashParameter(r, algorithm)
	newHash := func() hash.Hash { return meteredHash{digest.new(), r} }
	salt := bytesArgument(r, requiredParameter(r, algorithm, "salt", "Buffer.from(text)"))
	var err error
	if k.kind == pbkdf2Keys {
		iterations := r.ToLength(requiredParameter(r, algorithm, "iterations", "100000"))
		if iterations == 0 || iterations > 1<<31-1 {
			throwDOMException(r, "OperationError", "iterations must be from 1 to 2147483647")
		}
		r.Scratch(size + len(k.secret))
		derived, err = pbkdf2.Key(newHash, string(k.secret), salt, int(iterations), size)
	} else {
		info := bytesArgument(r, requiredParameter(r, algorithm, "info", "new Uint8Array()"))
		r.Scratch(size + 2*len(info))
		derived, err = hkdf.Key(newHash, k.secret, salt, string(info), size)
	}
	if err != nil {
		throwDOMException(r, "OperationError", err.Error())
	}
	return derived
}

func subtleDeriveBits(r *value.Run, _ value.Value, args value.Args) value.Value {
	return bufferOf(r, copyBlock(r, derive(r, "deriveBits", args, wholeBytes(r, args.At(2)))))
}

func subtleDeriveKey(r *value.Run, _ value.Value, args value.Args) value.Value {
	key, k := newCryptoKey(r, args.From(2))
	k.setSecret(r, derive(r, "deriveKey", args, k.secretSize(r, args.At(2))))
	return key
}

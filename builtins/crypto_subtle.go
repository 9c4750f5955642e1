package builtins

import (
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"slices"
	"strings"

	"github.com/codemode/codemode/interp/value"
)

func newSubtleCrypto() value.Value {
	defineCryptoKey()
	prototype := value.NewSharedPrototype(value.ObjectPrototype)
	newClass(class{name: "SubtleCrypto", cost: fixed(1), construct: illegalConstructor, prototype: prototype})
	subtle := value.NewSharedPrototype(prototype)
	define("crypto.subtle", subtle,
		method("decrypt", 3, scales(cipherSteps), promising(subtleDecrypt)),
		method("deriveBits", 2, scales(4*hashSteps), promising(subtleDeriveBits)),
		method("deriveKey", 5, scales(4*hashSteps), promising(subtleDeriveKey)),
		method("digest", 2, scales(hashSteps), promising(subtleDigest)),
		method("encrypt", 3, scales(cipherSteps), promising(subtleEncrypt)),
		method("exportKey", 2, scales(10), promising(subtleExportKey)),
		method("generateKey", 3, scales(20), promising(subtleGenerateKey)),
		method("importKey", 5, scales(20), promising(subtleImportKey)),
		method("sign", 3, scales(4*hashSteps), promising(subtleSign)),
		method("verify", 4, scales(4*hashSteps), promising(subtleVerify)),
		toStringTag("SubtleCrypto"),
	)
	return subtle.Value()
}

// These hold for a processor with no instructions for SHA.
const hashSteps, hashedBytesPerStep = 60, 2

type hashAlgorithm struct {
	name string
	new  func() hash.Hash
}

var hashAlgorithms = [...]hashAlgorithm{{"SHA-1", sha1.New}, {"SHA-256", sha256.New}, {"SHA-384", sha512.New384}, {"SHA-512", sha512.New}}

// algorithmName reads a name or {name}, in upper case.
func algorithmName(r *value.Run, v value.Value) string {
	if o := v.Object(); o != nil {
		v = r.Get(o, value.KeyName)
	}
	return strings.ToUpper(value.Shorten(r.ToString(v)))
}

func hashArgument(r *value.Run, v value.Value) *hashAlgorithm {
	name := algorithmName(r, v)
	i := slices.IndexFunc(hashAlgorithms[:], func(h hashAlgorithm) bool { return h.name == name })
	if i < 0 {
		throwDOMException(r, "NotSupportedError", "Unrecognized algorithm name", `The hashes are "SHA-1", "SHA-256", "SHA-384" and "SHA-512".`)
	}
	return &hashAlgorithms[i]
}

// meteredHash pays as it goes, so that the host is polled however long a library hashes.
type meteredHash struct {
	hash.Hash
	r *value.Run
}

func (h meteredHash) Write(data []byte) (int, error) {
	for portion := range slices.Chunk(data, 1<<16) {
		h.r.Step(len(portion) / hashedBytesPerStep)
		h.Hash.Write(portion)
	}
	return len(data), nil
}

func (h meteredHash) Sum(prefix []byte) []byte {
	h.r.Step(h.BlockSize() / hashedBytesPerStep)
	return h.Hash.Sum(prefix)
}

func sum(r *value.Run, h hash.Hash, data []byte) []byte {
	meteredHash{h, r}.Write(data)
	return h.Sum(nil)
}

func subtleDigest(r *value.Run, _ value.Value, args value.Args) value.Value {
	algorithm := hashArgument(r, args.At(0))
	return bufferOf(r, copyBlock(r, sum(r, algorithm.new(), bytesArgument(r, args.At(1)))))
}

// signature returns the HMAC of data, given the arguments (algorithm, key).
func signature(r *value.Run, usage string, args value.Args, data value.Value) []byte {
	k := usableKey(r, usage, args)
	return sum(r, hmac.New(k.hash.new, k.secret), bytesArgument(r, data))
}

func subtleSign(r *value.Run, _ value.Value, args value.Args) value.Value {
	return bufferOf(r, copyBlock(r, signature(r, "sign", args, args.At(2))))
}

func subtleVerify(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Bool(hmac.Equal(signature(r, "verify", args, args.At(3)), bytesArgument(r, args.At(2))))
}

package builtins

import (
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"slices"
	"strings"

	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

// crypto.subtle, as far as digests and HMAC.

var cryptoKeyPrototype *value.Object

func newSubtleCrypto() value.Value {
	cryptoKeyPrototype = value.NewSharedPrototype(value.ObjectPrototype)
	cryptoLibrary.defineClass(class{name: "CryptoKey", cost: fixed(1), construct: illegalConstructor, prototype: cryptoKeyPrototype})
	define("CryptoKey.prototype", cryptoKeyPrototype,
		constant("type", value.Static("secret").Value()),
		field("CryptoKey", "extractable", func(_ *value.Run, k *cryptoKey) value.Value { return value.Bool(k.extractable) }),
		field("CryptoKey", "algorithm", func(r *value.Run, k *cryptoKey) value.Value { return k.algorithm(r) }),
		field("CryptoKey", "usages", func(r *value.Run, k *cryptoKey) value.Value { return k.usageList(r) }),
		toStringTag("CryptoKey"),
	)
	prototype := value.NewSharedPrototype(value.ObjectPrototype)
	newClass(class{name: "SubtleCrypto", cost: fixed(1), construct: illegalConstructor, prototype: prototype})
	subtle := value.NewSharedPrototype(prototype)
	define("crypto.subtle", subtle,
		method("digest", 2, scales(hashSteps), promising(subtleDigest)),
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

func requireHMAC(r *value.Run, algorithm value.Value) {
	if name := algorithmName(r, algorithm); name != "HMAC" {
		throwDOMException(r, "NotSupportedError", "The algorithm "+name+" is not supported",
			`The only keys are for { name: "HMAC", hash: "SHA-256" } and the other hashes. Use a tool for anything else.`)
	}
}

// sum hashes in portions, so that the host is polled in between.
func sum(r *value.Run, h hash.Hash, data []byte) []byte {
	for portion := range slices.Chunk(data, 1<<16) {
		r.Step(len(portion) / hashedBytesPerStep)
		h.Write(portion)
	}
	return h.Sum(nil)
}

func subtleDigest(r *value.Run, _ value.Value, args value.Args) value.Value {
	algorithm := hashArgument(r, args.At(0))
	return bufferOf(r, copyBlock(r, sum(r, algorithm.new(), bytesArgument(r, args.At(1)))))
}

type cryptoKey struct {
	secret      []byte
	hash        *hashAlgorithm
	usages      []string
	extractable bool
}

func (k *cryptoKey) Trace(w *value.Walker) { w.Bytes(value.SizeOf[cryptoKey]() + len(k.secret)) }

// Inspect leaves out the secret.
func (k *cryptoKey) Inspect(r *value.Run) inspect.View {
	return inspect.View{Fields: []inspect.Field{
		{Name: "type", Value: r.NewString("secret").Value()},
		{Name: "extractable", Value: value.Bool(k.extractable)},
		{Name: "algorithm", Value: k.algorithm(r)},
		{Name: "usages", Value: k.usageList(r)},
	}}
}

func (k *cryptoKey) algorithm(r *value.Run) value.Value {
	algorithm, hash := r.NewObject(), r.NewObject()
	r.Put(hash, value.KeyName, r.NewString(k.hash.name).Value(), value.Plain)
	r.Put(algorithm, value.KeyName, r.NewString("HMAC").Value(), value.Plain)
	r.Put(algorithm, value.KeyLength, value.Int(8*len(k.secret)), value.Plain)
	r.Put(algorithm, r.NewKey("hash"), hash.Value(), value.Plain)
	return algorithm.Value()
}

func (k *cryptoKey) usageList(r *value.Run) value.Value {
	list := r.NewArray(len(k.usages))
	for _, usage := range k.usages {
		r.Append(list, r.NewString(usage).Value())
	}
	return list.Value()
}

// newCryptoKey reads the arguments (algorithm, extractable, usages). The key is held, and has no secret yet.
func newCryptoKey(r *value.Run, args value.Args) (value.Value, *cryptoKey) {
	requireHMAC(r, args.At(0))
	hash := r.GetV(args.At(0), r.NewKey("hash"))
	if hash.IsUndefined() {
		r.ThrowTypeError(`An HMAC key needs a hash, as in { name: "HMAC", hash: "SHA-256" }`)
	}
	o, k := value.NewOpaque(r, cryptoKeyPrototype.InstanceShape(), cryptoKey{hash: hashArgument(r, hash), extractable: args.At(1).Truthy()})
	r.Hold(o.Value())
	r.Iterate(args.At(2), func(v value.Value) {
		usage := value.Shorten(r.ToString(v))
		if usage != "sign" && usage != "verify" {
			throwDOMException(r, "SyntaxError", "Unsupported key usage for HMAC key", `The usages are "sign" and "verify".`)
		}
		if !slices.Contains(k.usages, usage) {
			k.usages = append(k.usages, usage)
		}
	})
	if len(k.usages) == 0 {
		throwDOMException(r, "SyntaxError", "Usages cannot be empty when importing a secret key.")
	}
	return o.Value(), k
}

func requireRawFormat(r *value.Run, format value.Value) {
	if name := value.Shorten(r.ToString(format)); name != "raw" {
		throwDOMException(r, "NotSupportedError", "The key format "+name+" is not supported", `Use "raw", with the bytes of an HMAC secret.`)
	}
}

func subtleImportKey(r *value.Run, _ value.Value, args value.Args) value.Value {
	requireRawFormat(r, args.At(0))
	secret := bytesArgument(r, args.At(1))
	key, k := newCryptoKey(r, args.From(2))
	if len(secret) == 0 {
		throwDOMException(r, "DataError", "Zero-length key is not supported")
	}
	r.Alloc(len(secret))
	k.secret = slices.Clone(secret)
	return key
}

func subtleGenerateKey(r *value.Run, _ value.Value, args value.Args) value.Value {
	key, k := newCryptoKey(r, args)
	bits := int64(8 * k.hash.new().BlockSize())
	if length := r.GetV(args.At(0), value.KeyLength); !length.IsUndefined() {
		bits = r.ToLength(length)
	}
	if bits == 0 || bits%8 != 0 || bits > value.MaxArrayLength {
		throwDOMException(r, "OperationError", "The length of a key must be a positive multiple of 8 bits")
	}
	r.Alloc(int(bits / 8))
	k.secret = make([]byte, bits/8)
	fillRandomly(r, k.secret)
	return key
}

func keyArgument(r *value.Run, v value.Value) *cryptoKey {
	k, ok := value.DataOf[*cryptoKey](v)
	if !ok {
		throwArgumentType(r, "key", "a CryptoKey from crypto.subtle.importKey", v)
	}
	return k
}

func subtleExportKey(r *value.Run, _ value.Value, args value.Args) value.Value {
	requireRawFormat(r, args.At(0))
	k := keyArgument(r, args.At(1))
	if !k.extractable {
		throwDOMException(r, "InvalidAccessError", "key is not extractable")
	}
	return bufferOf(r, copyBlock(r, k.secret))
}

// signature returns the HMAC of data, given the arguments (algorithm, key).
func signature(r *value.Run, usage string, args value.Args, data value.Value) []byte {
	requireHMAC(r, args.At(0))
	k := keyArgument(r, args.At(1))
	if !slices.Contains(k.usages, usage) {
		throwDOMException(r, "InvalidAccessError", "Unable to use this key to "+usage, `Import the key with the usages ["sign", "verify"].`)
	}
	r.Step(len(k.secret) / hashedBytesPerStep)
	return sum(r, hmac.New(k.hash.new, k.secret), bytesArgument(r, data))
}

func subtleSign(r *value.Run, _ value.Value, args value.Args) value.Value {
	return bufferOf(r, copyBlock(r, signature(r, "sign", args, args.At(2))))
}

func subtleVerify(r *value.Run, _ value.Value, args value.Args) value.Value {
	return value.Bool(hmac.Equal(signature(r, "verify", args, args.At(3)), bytesArgument(r, args.At(2))))
}

package builtins

import (
	"slices"
	"strconv"
	"strings"

	"github.com/codemode/codemode/internal/library/inspect"
	"github.com/codemode/codemode/interp/value"
)

// The secret keys of crypto.subtle.

var cryptoKeyPrototype *value.Object

func defineCryptoKey() {
	cryptoKeyPrototype = value.NewSharedPrototype(value.ObjectPrototype)
	cryptoLibrary.defineClass(class{name: "CryptoKey", cost: fixed(1), construct: illegalConstructor, prototype: cryptoKeyPrototype})
	define("CryptoKey.prototype", cryptoKeyPrototype,
		constant("type", value.Static("secret").Value()),
		field("CryptoKey", "extractable", func(_ *value.Run, k *cryptoKey) value.Value { return value.Bool(k.extractable) }),
		field("CryptoKey", "algorithm", func(r *value.Run, k *cryptoKey) value.Value { return k.algorithm(r) }),
		field("CryptoKey", "usages", func(r *value.Run, k *cryptoKey) value.Value { return k.usageList(r) }),
		toStringTag("CryptoKey"),
	)
}

// keyKind is an algorithm that takes a key, with what its keys may be used for.
type keyKind struct {
	name   string
	usages []string
}

var (
	hmacKeys   = &keyKind{"HMAC", []string{"sign", "verify"}}
	aesKeys    = &keyKind{"AES-GCM", []string{"encrypt", "decrypt"}}
	pbkdf2Keys = &keyKind{"PBKDF2", []string{"deriveKey", "deriveBits"}}
	hkdfKeys   = &keyKind{"HKDF", pbkdf2Keys.usages}
)

func keyKindArgument(r *value.Run, algorithm value.Value) *keyKind {
	name := algorithmName(r, algorithm)
	for _, kind := range [...]*keyKind{hmacKeys, aesKeys, pbkdf2Keys, hkdfKeys} {
		if kind.name == name {
			return kind
		}
	}
	throwDOMException(r, "NotSupportedError", "The algorithm "+name+" is not supported", keyKindsHint)
	return nil
}

const keyKindsHint = "The only keys are for HMAC, AES-GCM, PBKDF2 and HKDF. Use a tool for anything else. A JWT's claims can be read without a key, but are then unverified."

// derives reports whether the keys are only the input of other keys.
func (kind *keyKind) derives() bool { return kind == pbkdf2Keys || kind == hkdfKeys }

type cryptoKey struct {
	kind        *keyKind
	secret      []byte
	hash        *hashAlgorithm // for HMAC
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
	algorithm := r.NewObject()
	r.Put(algorithm, value.KeyName, r.NewString(k.kind.name).Value(), value.Plain)
	if !k.kind.derives() {
		r.Put(algorithm, value.KeyLength, value.Int(8*len(k.secret)), value.Plain)
	}
	if k.hash != nil {
		hash := r.NewObject()
		r.Put(hash, value.KeyName, r.NewString(k.hash.name).Value(), value.Plain)
		r.Put(algorithm, r.NewKey("hash"), hash.Value(), value.Plain)
	}
	return algorithm.Value()
}

func (k *cryptoKey) usageList(r *value.Run) value.Value {
	list := r.NewArray(len(k.usages))
	for _, usage := range k.usages {
		r.Append(list, r.NewString(usage).Value())
	}
	return list.Value()
}

// jwkNames gives the key's `alg` and `use` in a JSON Web Key.
func (k *cryptoKey) jwkNames() (algorithm, use string) {
	if k.kind == aesKeys {
		return "A" + strconv.Itoa(8*len(k.secret)) + "GCM", "enc"
	}
	return "HS" + strings.TrimPrefix(k.hash.name, "SHA-"), "sig"
}

func (k *cryptoKey) setSecret(r *value.Run, secret []byte) {
	if len(secret) == 0 && k.kind == hmacKeys {
		throwDOMException(r, "DataError", "Zero-length key is not supported")
	}
	if n := len(secret); k.kind == aesKeys && n != 16 && n != 24 && n != 32 {
		throwDOMException(r, "DataError", "Invalid key length", "An AES key has 16, 24 or 32 bytes. Derive one from a password with PBKDF2.")
	}
	r.Alloc(len(secret))
	k.secret = slices.Clone(secret)
}

// requiredParameter returns a held member of an algorithm.
func requiredParameter(r *value.Run, algorithm value.Value, name, example string) value.Value {
	v := r.GetV(algorithm, r.NewKey(name))
	if v.IsUndefined() {
		r.ThrowTypeError("The algorithm needs %s, as in { name, %s: %s }", name, name, example)
	}
	r.Hold(v)
	return v
}

func hashParameter(r *value.Run, algorithm value.Value) *hashAlgorithm {
	return hashArgument(r, requiredParameter(r, algorithm, "hash", `"SHA-256"`))
}

// newCryptoKey reads the arguments (algorithm, extractable, usages). The key is held, and has no secret yet.
func newCryptoKey(r *value.Run, args value.Args) (value.Value, *cryptoKey) {
	o, k := value.NewOpaque(r, cryptoKeyPrototype.InstanceShape(), cryptoKey{kind: keyKindArgument(r, args.At(0)), extractable: args.At(1).Truthy()})
	r.Hold(o.Value())
	if k.kind == hmacKeys {
		k.hash = hashParameter(r, args.At(0))
	}
	if k.kind.derives() && k.extractable {
		throwDOMException(r, "SyntaxError", k.kind.name+" keys are not extractable")
	}
	r.Iterate(args.At(2), func(v value.Value) {
		usage := value.Shorten(r.ToString(v))
		if !slices.Contains(k.kind.usages, usage) {
			throwDOMException(r, "SyntaxError", "Unsupported key usage for "+k.kind.name+" key", "The usages are "+strings.Join(k.kind.usages, ", ")+".")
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

// isJWKFormat tells the format "jwk" from "raw", and refuses the others.
func isJWKFormat(r *value.Run, format value.Value) bool {
	name := value.Shorten(r.ToString(format))
	if name != "raw" && name != "jwk" {
		throwDOMException(r, "NotSupportedError", "The key format "+name+" is not supported", `The formats are "raw" and "jwk".`, keyKindsHint)
	}
	return name == "jwk"
}

func subtleImportKey(r *value.Run, _ value.Value, args value.Args) value.Value {
	isJWK := isJWKFormat(r, args.At(0))
	key, k := newCryptoKey(r, args.From(2))
	if isJWK {
		k.readJWK(r, args.At(1))
	} else {
		k.setSecret(r, bytesArgument(r, args.At(1)))
	}
	return key
}

func (k *cryptoKey) readJWK(r *value.Run, jwk value.Value) {
	if k.kind.derives() {
		throwDOMException(r, "NotSupportedError", "Unable to import "+k.kind.name+" key with format jwk")
	}
	member := func(name string) value.Value { return r.GetV(jwk, r.NewKey(name)) }
	require := func(name string, fits bool) {
		if !fits {
			throwDOMException(r, "DataError", `Invalid JWK "`+name+`" Parameter`)
		}
	}
	requireText := func(name, text string, optional bool) {
		v := member(name)
		require(name, optional && v.IsUndefined() || v.IsString() && v.Str().Is(text))
	}
	requireText("kty", "oct", false)
	encoded := member("k")
	require("k", encoded.IsString())
	r.Hold(encoded)
	k.setSecret(r, readAnyBase64(r, encoded.Str()))
	algorithm, use := k.jwkNames()
	requireText("alg", algorithm, true)
	requireText("use", use, true)
	require("ext", !k.extractable || member("ext") != value.False)
	if allowed := member("key_ops"); !allowed.IsUndefined() {
		r.Hold(allowed)
		for _, usage := range k.usages {
			require("key_ops", r.CallMethod(allowed, r.NewKey("includes"), r.NewString(usage).Value()).Truthy())
		}
	}
}

func subtleExportKey(r *value.Run, _ value.Value, args value.Args) value.Value {
	isJWK, k := isJWKFormat(r, args.At(0)), keyArgument(r, args.At(1))
	if !k.extractable {
		throwDOMException(r, "InvalidAccessError", "key is not extractable")
	}
	if !isJWK {
		return bufferOf(r, copyBlock(r, k.secret))
	}
	jwk := r.NewObject()
	r.Hold(jwk.Value())
	put := func(name string, v value.Value) { r.Put(jwk, r.NewKey(name), v, value.Plain) }
	algorithm, _ := k.jwkNames()
	put("key_ops", k.usageList(r))
	put("ext", value.True)
	put("alg", r.NewString(algorithm).Value())
	put("kty", r.NewString("oct").Value())
	put("k", base64URLString(r, k.secret))
	return jwk.Value()
}

// secretSize gives the bytes that an algorithm asks a new key to have.
func (k *cryptoKey) secretSize(r *value.Run, algorithm value.Value) int {
	if k.kind.derives() {
		throwDOMException(r, "NotSupportedError", "A "+k.kind.name+" key can only be imported")
	}
	length := r.GetV(algorithm, value.KeyLength)
	if length.IsUndefined() && k.hash != nil {
		return k.hash.new().BlockSize()
	}
	return wholeBytes(r, length)
}

// wholeBytes reads a length in bits.
func wholeBytes(r *value.Run, length value.Value) int {
	bits := r.ToLength(length)
	if bits == 0 || bits%8 != 0 || bits > value.MaxArrayLength {
		throwDOMException(r, "OperationError", "The length must be a positive multiple of 8 bits")
	}
	return int(bits / 8)
}

func subtleGenerateKey(r *value.Run, _ value.Value, args value.Args) value.Value {
	key, k := newCryptoKey(r, args)
	secret := scratchBytes(r, k.secretSize(r, args.At(0)))
	fillRandomly(r, secret)
	k.setSecret(r, secret)
	return key
}

func keyArgument(r *value.Run, v value.Value) *cryptoKey {
	k, ok := value.DataOf[*cryptoKey](v)
	if !ok {
		throwArgumentType(r, "key", "a CryptoKey from crypto.subtle.importKey", v)
	}
	return k
}

// usableKey reads the arguments (algorithm, key).
func usableKey(r *value.Run, usage string, args value.Args) *cryptoKey {
	kind, k := keyKindArgument(r, args.At(0)), keyArgument(r, args.At(1))
	if k.kind != kind {
		throwDOMException(r, "InvalidAccessError", "Key algorithm mismatch", "The key is for "+k.kind.name+".")
	}
	if !slices.Contains(k.usages, usage) {
		throwDOMException(r, "InvalidAccessError", "Unable to use this key to "+usage, `Make the key with "`+usage+`" among its usages.`)
	}
	r.Step(len(k.secret) / hashedBytesPerStep)
	return k
}

package builtins

import (
	"crypto/aes"
	"crypto/cipher"

	"github.com/codemode/codemode/interp/value"
)

// These hold for a processor with no instructions for AES.
const cipherSteps, cipherStepsPerByte = 400, 2

// gcmCall is the arguments (algorithm, key, data), read and paid for.
type gcmCall struct {
	cipher.AEAD
	iv, additional, data []byte
}

func readGCMCall(r *value.Run, usage string, args value.Args) (call gcmCall) {
	algorithm, k := args.At(0), usableKey(r, usage, args)
	call.iv = bytesArgument(r, requiredParameter(r, algorithm, "iv", "crypto.getRandomValues(new Uint8Array(12))"))
	if additional := r.GetV(algorithm, r.NewKey("additionalData")); !additional.IsUndefined() {
		r.Hold(additional)
		call.additional = bytesArgument(r, additional)
	}
	if bits := r.GetV(algorithm, r.NewKey("tagLength")); !bits.IsUndefined() && r.ToNumber(bits) != 128 {
		throwDOMException(r, "NotSupportedError", "The only tagLength is 128")
	}
	if len(call.iv) < 12 {
		throwDOMException(r, "OperationError", "iv must have at least 12 bytes")
	}
	call.data = bytesArgument(r, args.At(2))
	r.Step(cipherStepsPerByte * (len(call.iv) + len(call.additional) + len(call.data)))
	r.Scratch(len(call.data) + aes.BlockSize)
	block, err := aes.NewCipher(k.secret)
	if err == nil {
		call.AEAD, err = cipher.NewGCMWithNonceSize(block, len(call.iv))
	}
	if err != nil {
		throwDOMException(r, "OperationError", err.Error())
	}
	return call
}

func subtleEncrypt(r *value.Run, _ value.Value, args value.Args) value.Value {
	call := readGCMCall(r, "encrypt", args)
	return bufferOf(r, copyBlock(r, call.Seal(nil, call.iv, call.data, call.additional)))
}

func subtleDecrypt(r *value.Run, _ value.Value, args value.Args) value.Value {
	call := readGCMCall(r, "decrypt", args)
	plain, err := call.Open(nil, call.iv, call.data, call.additional)
	if err != nil {
		throwDOMException(r, "OperationError", "The operation failed for an operation-specific reason",
			"The key, iv or additionalData differs from the one that encrypted, or the data has changed. The data must end with its 16-byte tag.")
	}
	return bufferOf(r, copyBlock(r, plain))
}

package builtins

import (
	"github.com/codemode/codemode/internal/library/intl"
	"github.com/codemode/codemode/interp/value"
)

// formatter writes a method's arguments. The same one serves format and formatToParts.
type formatter[S any] func(r *value.Run, format S, args value.Args) intl.Parts

func asText[S any](write formatter[S]) func(*value.Run, S, value.Args) value.Value {
	return func(r *value.Run, format S, args value.Args) value.Value {
		return r.NewString(write(r, format, args).String()).Value()
	}
}

// The shapes of a part. The third key is for its note, if it has one.
var plainParts, rangeParts, unitParts *value.Shape

func definePartShapes() {
	keyType := value.StaticKey("type")
	plainParts = value.SharedShape(value.ObjectPrototype, keyType, value.KeyValue)
	rangeParts = value.SharedShape(value.ObjectPrototype, keyType, value.KeyValue, value.StaticKey("source"))
	unitParts = value.SharedShape(value.ObjectPrototype, keyType, value.KeyValue, value.StaticKey("unit"))
}

func asParts[S any](noted *value.Shape, write formatter[S]) func(*value.Run, S, value.Args) value.Value {
	return func(r *value.Run, format S, args value.Args) value.Value {
		parts := write(r, format, args)
		r.Step(8 * len(parts))
		r.Scratch(2 * len(parts) * value.SizeOf[intl.Part]())
		list := r.NewArray(len(parts))
		r.Hold(list.Value())
		for _, part := range parts.Tidy() {
			shape := noted
			if part.Note == "" {
				shape = plainParts
			}
			o := r.NewShaped(shape, shape.Len())
			r.Append(list, o.Value())
			for i, text := range []string{part.Type, part.Value, part.Note}[:shape.Len()] {
				o.Slots()[i] = r.NewString(text).Value()
			}
		}
		return list.Value()
	}
}

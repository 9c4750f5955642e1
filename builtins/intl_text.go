package builtins

import (
	"github.com/codemode/codemode/internal/library/intl"
	"github.com/codemode/codemode/interp/value"
)

func init() {
	defineIntlClass(intlClass[*intl.Collator]{name: "Collator", steps: collatorSteps, build: constructCollator,
		verb: "compare", length: 2, apply: collatorCompare})
	define("String.prototype", value.StringPrototype,
		method("localeCompare", 1, scales(2), stringLocaleCompare),
		method("toLocaleLowerCase", 0, scales(2), stringToLocaleCase("toLowerCase")),
		method("toLocaleUpperCase", 0, scales(2), stringToLocaleCase("toUpperCase")),
	)
}

const collatorSteps = 10

var defaultCollator intl.Collator

func newCollator(r *value.Run, locales, options value.Value) intl.Collator {
	collator, err := intl.NewCollator(chooseLocale(r, locales, intl.Text), optionsForIntl(r, options))
	checkIntl(r, err)
	return collator
}

func constructCollator(r *value.Run, locales, options value.Value) *intl.Collator {
	return new(newCollator(r, locales, options))
}

func collatorCompare(r *value.Run, collator *intl.Collator, args value.Args) value.Value {
	a := heldString(r, args.At(0))
	return collate(r, collator, a, r.ToString(args.At(1)))
}

func stringLocaleCompare(r *value.Run, this value.Value, args value.Args) value.Value {
	if len(args) == 1 && this.IsString() && args[0].IsString() {
		return collate(r, &defaultCollator, this.Str(), args[0].Str())
	}
	if this.IsNullish() {
		throwReceiver(r, this, "String")
	}
	a, b := heldString(r, this), heldString(r, args.At(0))
	r.Step(collatorSteps)
	collator := newCollator(r, args.At(1), args.At(2))
	return collate(r, &collator, a, b)
}

// heldString is ToString for a result that must outlast more script code.
func heldString(r *value.Run, v value.Value) value.String {
	s := r.ToString(v)
	if !v.IsString() {
		r.Hold(s.Value())
	}
	return s
}

func collate(r *value.Run, collator *intl.Collator, a, b value.String) value.Value {
	x, y := r.UTF8(a), r.UTF8(b)
	// How far the fast path reads is known only afterward, but it is one quick pass.
	order, read, ok := collator.CompareASCII(x, y)
	r.Step(read / 6)
	if !ok {
		const stepsPerByte, keyBytesPerByte = 6, 32
		size := intl.ExpandedSize(x) + intl.ExpandedSize(y)
		r.Step(20 + stepsPerByte*size)
		r.Alloc(keyBytesPerByte * size)
		order = collator.Compare(x, y)
	}
	return value.Int(order)
}

// stringToLocaleCase checks the locale. English has no case rules of its own.
func stringToLocaleCase(plain string) value.Native {
	key := value.StaticKey(plain)
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		result := r.Call(value.StringPrototype.Installed(key), this)
		r.Hold(result)
		chooseLocale(r, args.At(0), intl.Text)
		return result
	}
}

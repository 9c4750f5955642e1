package builtins

import (
	"cmp"
	"sync"

	"github.com/codemode/codemode/internal/library/intl"
	"github.com/codemode/codemode/interp/value"
)

func init() {
	define("String.prototype", value.StringPrototype,
		method("localeCompare", 1, scales(2), stringLocaleCompare),
		method("toLocaleLowerCase", 0, scales(2), stringToLocaleCase("toLowerCase", intl.Lower)),
		method("toLocaleUpperCase", 0, scales(2), stringToLocaleCase("toUpperCase", intl.Upper)),
	)
}

func defineIntlCollator() {
	defineIntlClass(intlClass[*intl.Collator]{name: "Collator", steps: collatorSteps, build: constructCollator,
		bound: intlMethod[*intl.Collator]{"compare", 2, scales(2), collatorCompare}})
}

const collatorSteps = 15

var (
	newCollator     = intlBuilder(intl.NewCollator)
	defaultCollator = sync.OnceValue(func() *intl.Collator {
		collator, _ := intl.NewCollator(intl.DefaultLocale(), nil)
		return &collator
	})
	// asciiCollator spares most scripts the unpacking of a locale.
	asciiCollator intl.Collator
)

func constructCollator(r *value.Run, locales, options value.Value) *intl.Collator {
	return new(newCollator(r, locales, options))
}

func collatorCompare(r *value.Run, collator *intl.Collator, args value.Args) value.Value {
	a := heldString(r, args.At(0))
	return collate(r, collator, a, r.ToString(args.At(1)))
}

func stringLocaleCompare(r *value.Run, this value.Value, args value.Args) value.Value {
	if len(args) == 1 && this.IsString() && args[0].IsString() {
		return collate(r, &asciiCollator, this.Str(), args[0].Str())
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
		if collator == &asciiCollator {
			collator = defaultCollator()
		}
		const stepsPerByte, keyBytesPerByte = 6, 32
		size := intl.ExpandedSize(x) + intl.ExpandedSize(y)
		r.Step(20 + stepsPerByte*size)
		r.Alloc(keyBytesPerByte * size)
		order = collator.Compare(x, y)
	}
	return value.Int(order)
}

// stringToLocaleCase leaves the work to the plain method, but for the four languages that have rules of their own.
func stringToLocaleCase(plain string, change func(language, text string) string) value.Native {
	key := value.StaticKey(plain)
	return func(r *value.Run, this value.Value, args value.Args) value.Value {
		s := thisString(r, this)
		var first string
		eachTag(r, args.At(0), func(tag intl.Tag) { first = cmp.Or(first, tag.Language) })
		if !intl.HasOwnCase(first) {
			return r.Call(value.StringPrototype.Installed(key), s.Value())
		}
		const maxGrowth = 3
		text := r.WTF8(s)
		r.Step(100 + 12*len(text))
		r.Scratch(len(text) * (1 + maxGrowth))
		return r.NewString(change(first, text)).Value()
	}
}

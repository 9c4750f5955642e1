package interp

import "github.com/codemode/codemode/interp/value"

// gatherArguments emits the making of `arguments` and the rest array, and returns the slot of the latter.
func (c *compiler) gatherArguments() (rest int) {
	fn := c.fn
	wantsAll, wantsRest, named := fn.Arguments != nil, fn.Rest != nil, len(fn.Params)
	if !wantsAll && !wantsRest {
		return 0
	}
	if !wantsRest && !fn.Arguments.Captured && !fn.Async && !fn.Generator {
		c.arguments = &lazyArguments{object: slotOf(fn.Arguments), copies: c.temp(maxLazyArguments), named: named}
		c.do(c.arguments.gather)
		return 0
	}
	all := c.temp(2)
	rest = all + 1
	c.do(func(f *value.Frame) value.Value {
		args := f.Args()
		var object, array value.Value
		if wantsAll {
			object = f.Run.NewArguments(args).Value()
		}
		if wantsRest {
			array = f.Run.NewArrayOf(args.From(named)...).Value()
		}
		clear(args.From(named))
		f.Slots[all], f.Slots[all+1] = object, array
		return normal()
	})
	if wantsAll {
		c.create(fn.Arguments, taken(all))
	}
	return rest
}

const maxLazyArguments = 4

// lazyArguments is `arguments` where the object is made on first use. Most functions only ask
// for its length and its items, which a few copies in the frame can answer.
type lazyArguments struct {
	// object and copies are slots, and named is the number of parameters.
	object, copies, named int
}

func (a *lazyArguments) gather(f *value.Frame) value.Value {
	args := f.Args()
	var object value.Value
	if len(args) > maxLazyArguments {
		object = f.Run.NewArguments(args).Value()
		clear(args.From(a.named))
	} else {
		for i := len(args) - 1; i >= 0; i-- { // backward, as the copies may lie where later arguments do
			arg := args[i]
			if i >= a.named {
				args[i] = value.Value{}
			}
			f.Slots[a.copies+i] = arg
		}
	}
	f.Slots[a.object] = object
	return normal()
}

func (a *lazyArguments) isMade(f *value.Frame) bool { return f.Slots[a.object].IsObject() }

func (a *lazyArguments) Eval(f *value.Frame) value.Value {
	if !a.isMade(f) {
		f.Slots[a.object] = f.Run.NewArguments(f.Slots[a.copies:][:f.Argc]).Value()
	}
	return f.Slots[a.object]
}

// argumentCount is `arguments.length`.
type argumentCount struct {
	arguments *lazyArguments
	general   *memberSite
}

func (n *argumentCount) Eval(f *value.Frame) value.Value {
	if n.arguments.isMade(f) {
		return n.general.Eval(f)
	}
	return value.Int(f.Argc)
}

// argumentAt is `arguments[i]`, where i is a variable or a constant.
type argumentAt struct {
	arguments *lazyArguments
	general   *indexSite
}

func (n *argumentAt) Eval(f *value.Frame) value.Value {
	switch i := n.general.key.get(f).Whole(); {
	case i < 0 || n.arguments.isMade(f):
		return n.general.Eval(f)
	case i < int64(f.Argc):
		return f.Slots[n.arguments.copies+int(i)]
	}
	return value.Undefined
}

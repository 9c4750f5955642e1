package builtins

import (
	"sync"

	"github.com/codemode/codemode/interp/value"
)

// A library is a group of globals that is built when a script first uses one of them, so
// that it costs nothing at start-up. Code that makes one of its objects calls load first.
type library struct {
	once    sync.Once
	build   func()
	globals map[string]*value.Object
}

// libraries lets the tests load them all.
var libraries []*library

// declare names the globals that build will export. Call it from init.
func (l *library) declare(build func(), names ...string) {
	l.build = build
	libraries = append(libraries, l)
	for _, name := range names {
		key := value.StaticKey(name)
		getOrSet := func(r *value.Run, this value.Value, args value.Args) value.Value {
			if len(args) > 0 {
				r.CreateData(r.ToObject(this), key, args[0])
				return value.Undefined
			}
			l.load()
			return l.globals[name].Value()
		}
		fn := value.NewSharedFunction(&value.Code{Native: getOrSet, Cost: 2}, value.FunctionPrototype).Value()
		realm.Globals.InstallAccessor(key, fn, fn)
	}
}

func (l *library) load() {
	l.once.Do(func() {
		l.globals = map[string]*value.Object{}
		l.build()
	})
}

// defineClass is the package's defineClass, for a library's build.
func (l *library) defineClass(c class, statics ...row) *value.Object {
	l.globals[c.name] = newClass(c, statics...)
	return l.globals[c.name]
}

// defineNamespace is the package's defineNamespace, for a library's build.
func (l *library) defineNamespace(name string, rows ...row) {
	l.globals[name] = newNamespace(name, rows...)
}

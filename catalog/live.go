package catalog

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Live is a namespace whose members may change while it is in use. A run keeps the
// members that it started with. Since they usually come from elsewhere, a faulty
// one is listed by [View.Skipped] instead of failing the catalog.
type Live struct {
	name    string
	current atomic.Pointer[liveState]
}

type liveState struct {
	group
	unavailable bool
	reason      string
	wake        func(ctx context.Context, named bool)
}

// NewLive returns an empty namespace, to be filled by [Live.Set].
func NewLive(name string) *Live {
	l := &Live{name: name}
	l.Set("")
	return l
}

// Set replaces the description and the members. It is safe for concurrent use.
func (l *Live) Set(description string, members ...Member) {
	l.current.Store(&liveState{group: group{l.name, description, slices.Clone(members)}})
}

// SetUnavailable empties the namespace until the next [Live.Set], and lists it with the
// reason in [View.Skipped]. A glob that may name one of its tools is then no error.
//
// Unless it is nil, wake is called before each run that may need the tools, and the run
// waits for it. Its argument says whether the script names this namespace, or only
// searches or walks them all.
func (l *Live) SetUnavailable(reason string, wake func(ctx context.Context, named bool)) {
	l.current.Store(&liveState{group: group{name: l.name}, unavailable: true, reason: reason, wake: wake})
}

// source is the state of a live namespace that a tree was built from.
type source struct {
	live  *Live
	state *liveState
	node  *node // nil if its name was refused
}

func (l *Live) mount(b *builder, at site) {
	state := l.current.Load()
	b.addGroup(at, &state.group, true)
	b.sources = append(b.sources, source{l, state, at.parent.byName[l.name]})
	if state.unavailable {
		Skip(l.name, state.reason).mount(b, at)
	}
}

func (t *tree) stale() bool {
	return slices.ContainsFunc(t.sources, func(s source) bool { return s.live.current.Load() != s.state })
}

// MayMatchLater reports whether a glob could name a tool of a namespace that is
// unavailable now. See [Live.SetUnavailable].
func (v View) MayMatchLater(glob string) bool { return v.tree.mayMatchLater(glob) }

func (t *tree) mayMatchLater(glob string) bool {
	start, _, hasStar := strings.Cut(glob, "*")
	reaches := func(path string) bool {
		return strings.HasPrefix(start, path+".") || hasStar && strings.HasPrefix(path, start)
	}
	return slices.ContainsFunc(t.sources, func(s source) bool {
		return s.state.unavailable && s.node != nil && (reaches(s.node.path) || reaches(s.node.aliasPath))
	})
}

// CanWake reports whether [View.Wake] has any namespace to wait for.
func (v View) CanWake() bool {
	return slices.ContainsFunc(v.tree.sources, func(s source) bool { return s.state.wake != nil })
}

// Wake waits for the unavailable namespaces that have one of the paths, exact or
// aliased, and with all set for the others too. It returns the view as it then is.
func (v View) Wake(ctx context.Context, paths map[string]bool, all bool) View {
	var waking sync.WaitGroup
	for _, s := range v.tree.sources {
		if s.state.wake == nil || s.node == nil {
			continue
		}
		if named := paths[s.node.path] || paths[s.node.aliasPath]; named || all {
			waking.Go(func() { s.state.wake(ctx, named) })
		}
	}
	waking.Wait()
	if !v.tree.stale() {
		return v
	}
	return v.tree.latest().Narrow(v.keep)
}

func (t *tree) latest() View {
	if t.base == nil {
		return t.catalog.Snapshot()
	}
	extended, _ := t.base.latest().Extend(t.catalog) // the names at the top have not changed
	return extended
}

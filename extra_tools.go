package codemode

import "github.com/codemode/codemode/catalog"

// WithExtraTools adds tools for one run, such as those of its user, without building the shared
// catalog again. They may not take a name that it has at its top level, and filters apply to them too.
func WithExtraTools(member catalog.Member) Option {
	extra, faulty := catalog.New(member)
	return func(s *setup) {
		err := faulty
		if err == nil {
			s.settings.Tools, err = s.settings.Tools.Extend(extra)
		}
		s.note("WithExtraTools", err)
	}
}

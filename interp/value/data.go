package value

// Data is what a script did not build itself: a tool's reply, or parsed text. A script
// can only guess at its properties, so the host tells it when a guess is wrong.

// MarkData says that o is data.
func (o *Object) MarkData() { o.isData = true }

// IsData reports whether MarkData was called for o.
func (o *Object) IsData() bool { return o.isData }

type dataNote struct{ seen bool }

func (*dataNote) Trace(*Walker) {}

// NoteData says that the run has been given data.
func (r *Run) NoteData() { StateOf[dataNote](r).seen = true }

// HasData reports whether NoteData was called.
func (r *Run) HasData() bool { return StateOf[dataNote](r).seen }

package parser

// pollInterval is the work between two polls, in bytes read or nodes resolved.
const pollInterval = 4096

// poller lets the caller of Parse stop it.
type poller struct {
	poll func() error
	work int
}

// interruption is the panic that carries a poll's error out to Parse.
type interruption struct{ cause error }

func (p *poller) spend(work int) {
	p.work += work
	if p.work >= pollInterval {
		p.pollNow()
	}
}

func (p *poller) pollNow() {
	p.work = 0
	if p.poll == nil {
		return
	}
	if err := p.poll(); err != nil {
		panic(interruption{err})
	}
}

// recoverInterruption, when deferred, stores the error of a poll in err.
func recoverInterruption(err *error) {
	switch cause := recover().(type) {
	case nil:
	case interruption:
		*err = cause.cause
	default:
		panic(cause)
	}
}

package engine

import (
	"context"
	"sync/atomic"
	"time"
)

// A bell wakes a run that sleeps, or keeps it from its next sleep. Any goroutine may ring it.
type bell chan struct{}

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// alarm rings a run's bell at a time, or when a context ends. One channel for all that can wake
// a run makes each wait cheaper than a select among three.
type alarm struct {
	bell  bell
	timer *time.Timer
	at    time.Time
	// expired is apart from the alarm, which is cleared when its run ends.
	expired      *atomic.Bool
	stopWatching func() bool
}

// sharedBell returns the bell, for others to ring too.
func (a *alarm) sharedBell() bell {
	if a.bell == nil {
		a.bell = make(bell, 1)
	}
	return a.bell
}

// wait returns when the bell rings. The context is the same each time.
func (a *alarm) wait(ctx context.Context, until time.Time) {
	if a.timer == nil {
		b := a.sharedBell()
		a.stopWatching = context.AfterFunc(ctx, b.ring)
		expired := new(atomic.Bool)
		a.expired, a.timer = expired, time.AfterFunc(time.Until(until), func() {
			expired.Store(true)
			b.ring()
		})
	} else if a.expired.Swap(false) || !until.Equal(a.at) {
		a.timer.Reset(time.Until(until))
	}
	a.at = until
	<-a.bell
}

func (a *alarm) stop() {
	if a.timer != nil {
		a.timer.Stop()
		a.stopWatching()
	}
}

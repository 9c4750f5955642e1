package gateway

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const (
	mib        = 1 << 20
	testClaim  = 160 * mib
	testPlaces = 8
)

func newTestPool(places int) *pool { return newPool(places*testClaim+spareRoom, testClaim, places) }

// computesAtOnce admits a script, and reports whether it gets a place and its memory without waiting.
func computesAtOnce(p *pool, a *account, memory int) (*claim, bool) {
	c, err := p.admit(a, requestOverhead)
	if err != nil {
		return nil, false
	}
	now, cancel := context.WithCancel(context.Background())
	cancel()
	if c.Compute(now, memory) != nil {
		c.release()
		return nil, false
	}
	return c, true
}

// fill parks scripts of one size until the pool takes no more, and counts them.
func fill(p *pool, a *account, memory int) (count int) {
	for {
		c, computes := computesAtOnce(p, a, memory)
		if !computes {
			return count
		}
		c.Wait(memory)
		count++
	}
}

func TestGreedyClientsLeaveRoomForAnother(t *testing.T) {
	for _, size := range []int{64 << 10, mib, 10 * mib, 120 * mib} {
		p := newTestPool(testPlaces)
		if parked := fill(p, new(account), size); parked*(size+requestOverhead) < p.capacity/2 {
			t.Errorf("one client parked only %d scripts of %d bytes", parked, size)
		}
		for range 10 {
			fill(p, new(account), size)
		}
		if _, computes := computesAtOnce(p, new(account), 300<<10); !computes {
			t.Errorf("scripts of %d bytes keep a small one out", size)
		}
	}
}

func TestLargeScriptsLeaveRoomForASmallOneOfTheSameClient(t *testing.T) {
	for _, places := range []int{1, 2, testPlaces} {
		p, client := newTestPool(places), new(account)
		fill(p, client, 120*mib)
		if _, computes := computesAtOnce(p, client, 300<<10); !computes {
			t.Errorf("with %d places, it does not compute", places)
		}
	}
}

func TestALongScriptYieldsToAShortOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newTestPool(1)
		long, _ := computesAtOnce(p, new(account), mib)
		short, _ := p.admit(new(account), requestOverhead)
		finished := false
		go func() {
			short.Compute(t.Context(), mib)
			finished = true
			short.release()
		}()
		synctest.Wait()
		long.Compute(t.Context(), mib)
		if finished {
			t.Error("a script lost its place within its first turn")
		}
		time.Sleep(2 * firstTurn)
		long.Compute(t.Context(), mib)
		if !finished {
			t.Error("the short script still waits")
		}
	})
}

// A deadlock fails this test, as synctest finds every goroutine blocked.
func TestEveryAdmittedScriptFinishesWithinTheBounds(t *testing.T) {
	for seed := range uint64(30) {
		synctest.Test(t, func(t *testing.T) {
			places := 1 + int(seed%4)
			p, accounts := newTestPool(places), make([]account, 1+seed%5)
			var scripts sync.WaitGroup
			for i := range uint64(60) {
				scripts.Go(func() { playScript(t, p, &accounts[int(i)%len(accounts)], rand.New(rand.NewPCG(seed, i))) })
			}
			scripts.Wait()
			if p.held != 0 || p.freePlaces != places || p.largest != nil || len(p.waiting)+len(p.claims) != 0 {
				t.Errorf("seed %d leaves %+v", seed, p)
			}
		})
	}
}

func playScript(t *testing.T, p *pool, a *account, random *rand.Rand) {
	c, err := p.admit(a, requestOverhead)
	if errors.Is(err, errBusy) {
		return
	}
	defer c.release()
	size := func() int { return random.IntN(testClaim >> random.IntN(8)) }
	ctx := t.Context()
	if random.IntN(10) == 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(random.IntN(500))*time.Millisecond)
		defer cancel()
	}
	for range 10 {
		if c.Compute(ctx, size()) != nil {
			return
		}
		p.mu.Lock()
		if p.held > p.capacity || p.freePlaces < 0 {
			t.Errorf("%d bytes held of %d, and %d places free", p.held, p.capacity, p.freePlaces)
		}
		p.mu.Unlock()
		time.Sleep(time.Duration(random.IntN(20)) * time.Millisecond)
		if random.IntN(2) == 0 {
			c.Wait(size())
			c.Hold(ctx, size())
		}
	}
}

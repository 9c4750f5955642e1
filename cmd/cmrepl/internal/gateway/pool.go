package gateway

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

const (
	// minGrowth is the least room that a script gets beyond what it holds, so that it seldom has to ask.
	minGrowth = 1 << 20
	// A client that holds up to newcomerHolding may use the pool's reserve.
	newcomerHolding = 2 << 20
	minReserve      = 16 << 20
	// A script that has computed for firstTurn since it started or woke is a long one. It then
	// offers its place to the others at each laterTurn.
	firstTurn = 10 * time.Millisecond
	laterTurn = 2 * time.Millisecond
)

var errBusy = errors.New("too many scripts are waiting; try again later")

// pool shares out memory, and the places of the scripts that compute.
//
// It cannot deadlock: room is always kept for the largest claim to grow to maxClaim, so that
// one can finish, and what it then frees is enough for the next largest. It is fair: a
// claim may grow only if it leaves free as much again, plus a quarter of what its client
// holds. So those who hold most are stopped first, and leave room for small scripts. However
// many they are, they also leave a reserve for clients that hold next to nothing.
type pool struct {
	capacity, maxClaim, reserve int

	mu         sync.Mutex
	freePlaces int
	held       int
	claims     map[*claim]struct{}
	largest    *claim // nil if there are no claims
	waiting    []*demand
	arrivals   int
}

// account is one client's part of a pool, guarded by the pool's mutex.
type account struct{ held, overhead, computing int }

// claim is the part of a pool that one script has, or one request while it is being read.
// Its fields are guarded by the pool's mutex.
type claim struct {
	pool    *pool
	account *account
	arrival int
	// overhead is what the gateway holds for the script, besides the run's own memory.
	overhead  int
	held      int
	computing bool
	turnEnds  time.Time
}

// demand is a claim's wish to hold so many bytes in all, and perhaps to compute.
type demand struct {
	claim     *claim
	bytes     int
	withPlace bool
	long      bool
	met       chan struct{}
}

func newPool(capacity, maxClaim, places int) *pool {
	return &pool{capacity: capacity, maxClaim: maxClaim, reserve: max(capacity/16, minReserve), freePlaces: places, claims: map[*claim]struct{}{}}
}

// admit returns a claim that holds overhead, if there is room for that now. It asks for less
// room than growth does, so a script is queued well before it is refused.
func (p *pool) admit(a *account, overhead int) (*claim, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	keptFree := a.overhead / 4
	if a.overhead+overhead > newcomerHolding {
		keptFree += p.reserve / 4
	}
	if p.largest != nil && p.freeAfter(overhead, max(overhead, p.largest.held)) < keptFree {
		return nil, errBusy
	}
	c := &claim{pool: p, account: a, arrival: p.arrivals, overhead: overhead}
	a.overhead += overhead
	p.arrivals++
	p.claims[c] = struct{}{}
	p.setHeld(c, overhead)
	return c, nil
}

// charge counts memory that is in use already, or with a negative size lets go of it.
func (p *pool) charge(a *account, bytes int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.held += bytes
	a.held += bytes
	p.dispatch()
}

// poolLoad counts claims, and the bytes that they hold.
type poolLoad struct{ open, computing, queued, held int }

func (p *pool) load() poolLoad {
	p.mu.Lock()
	defer p.mu.Unlock()
	load := poolLoad{open: len(p.claims), queued: len(p.waiting), held: p.held}
	for c := range p.claims {
		if c.computing {
			load.computing++
		}
	}
	return load
}

// freeAfter is the room that growth would leave, besides what is kept for a largest claim of the given size.
func (p *pool) freeAfter(growth, largest int) int {
	return p.capacity - (p.held + growth) - (p.maxClaim - largest)
}

// mayGrow reports whether a claim may hold so many bytes in all.
func (p *pool) mayGrow(c *claim, bytes int) bool {
	if bytes <= c.held || c.held >= p.largest.held {
		return true
	}
	growth, largest := bytes-c.held, max(bytes, p.largest.held)
	clientHolds := c.account.held + growth
	keptFree := min(bytes, p.largest.held)
	if clientHolds > newcomerHolding {
		keptFree += p.reserve
	}
	// The largest claim has room of its own, so it does not count against its client.
	if largest == bytes || p.largest.account == c.account {
		clientHolds -= largest
	}
	return p.freeAfter(growth, largest) >= keptFree+clientHolds/4
}

func (p *pool) setHeld(c *claim, bytes int) {
	growth := bytes - c.held
	p.held += growth
	c.account.held += growth
	c.held = bytes
	if c == p.largest && growth < 0 {
		p.largest = nil
		for other := range p.claims {
			p.noteSize(other)
		}
	} else if growth > 0 {
		p.noteSize(c)
	}
}

func (p *pool) noteSize(c *claim) {
	if p.largest == nil || c.held > p.largest.held {
		p.largest = c
	}
}

func (p *pool) setComputing(c *claim, computing bool) {
	if c.computing == computing {
		return
	}
	change := 1
	if !computing {
		change = -1
	}
	c.computing = computing
	c.account.computing += change
	p.freePlaces -= change
}

// precedes puts short scripts first, then those of the clients with fewest places. Long
// scripts go by age, so that few of them hold their memory at once.
func (d *demand) precedes(other *demand) bool {
	mine, theirs := d.claim.account.computing, other.claim.account.computing
	switch {
	case d.long != other.long:
		return other.long
	case mine != theirs:
		return mine < theirs
	}
	return d.long && d.claim.arrival < other.claim.arrival
}

// dispatch meets every demand that can be met.
func (p *pool) dispatch() {
	for {
		next := -1
		for i, d := range p.waiting {
			if (!d.withPlace || p.freePlaces > 0) && (next < 0 || d.precedes(p.waiting[next])) && p.mayGrow(d.claim, d.bytes) {
				next = i
			}
		}
		if next < 0 {
			return
		}
		d := p.waiting[next]
		p.waiting = slices.Delete(p.waiting, next, next+1)
		p.setHeld(d.claim, max(d.bytes, d.claim.held))
		if d.withPlace {
			p.setComputing(d.claim, true)
			d.claim.turnEnds = time.Now().Add(firstTurn)
			if d.long {
				d.claim.turnEnds = time.Now().Add(laterTurn)
			}
		}
		close(d.met)
	}
}

// await waits until a demand is met. The caller holds the mutex, which is let go meanwhile.
func (p *pool) await(ctx context.Context, d *demand) error {
	d.bytes, d.met = min(d.bytes, p.maxClaim), make(chan struct{})
	p.waiting = append(p.waiting, d)
	p.dispatch()
	p.mu.Unlock()
	select {
	case <-d.met:
	case <-ctx.Done():
	}
	p.mu.Lock()
	if i := slices.Index(p.waiting, d); i >= 0 {
		p.waiting = slices.Delete(p.waiting, i, i+1)
		return ctx.Err()
	}
	return nil
}

// Compute returns when the script has a place, and room for its memory to grow.
func (c *claim) Compute(ctx context.Context, memory int) error {
	p := c.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	needed := min(c.overhead+memory, p.maxClaim)
	isLong := c.computing && time.Now().After(c.turnEnds)
	if c.computing && needed <= c.held && (!isLong || len(p.waiting) == 0) {
		return nil
	}
	if needed > c.held {
		needed += max(needed/4, minGrowth)
	}
	p.setComputing(c, false)
	return p.await(ctx, &demand{claim: c, bytes: needed, withPlace: true, long: isLong})
}

// Wait gives up the script's place, and the memory that it does not use.
func (c *claim) Wait(memory int) {
	p := c.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	p.setComputing(c, false)
	p.setHeld(c, min(c.held, c.overhead+memory))
	p.dispatch()
}

// Hold returns when there is room for the script to hold so much in all.
func (c *claim) Hold(ctx context.Context, memory int) error {
	p := c.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, open := p.claims[c]; !open || c.overhead+memory <= c.held {
		return nil
	}
	return p.await(ctx, &demand{claim: c, bytes: c.overhead + memory})
}

// holdMore is Hold for bytes beyond what the claim holds now, until the script next waits.
func (c *claim) holdMore(ctx context.Context, bytes int) error {
	c.pool.mu.Lock()
	memory := c.held - c.overhead + bytes
	c.pool.mu.Unlock()
	return c.Hold(ctx, memory)
}

// release ends the claim. A tool that outlives its script may still be waiting in Hold.
func (c *claim) release() {
	p := c.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, open := p.claims[c]; !open {
		return
	}
	c.account.overhead -= c.overhead
	p.waiting = slices.DeleteFunc(p.waiting, func(d *demand) bool {
		if d.claim == c {
			close(d.met)
		}
		return d.claim == c
	})
	delete(p.claims, c)
	p.setComputing(c, false)
	p.setHeld(c, 0)
	p.dispatch()
}

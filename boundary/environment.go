package boundary

import "time"

// Environment is what a script can learn of the world, tools aside.
type Environment struct {
	// Now is the clock behind Date. The default is [time.Now]. Timers and the time
	// limit always go by real time.
	Now func() time.Time
	// Zone is the local time zone. The default is UTC.
	Zone *time.Location
	// Seed gives the seed of Math.random and crypto.randomUUID, once for each run or
	// session that uses them. The default is a random one.
	Seed func() uint64
}

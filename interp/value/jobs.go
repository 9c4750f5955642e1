package value

import "math/bits"

type job struct {
	reaction Reaction
	value    Value
	rejected bool
}

const jobSize, jobSteps = 40, 3

// jobQueue is a ring whose size is a power of two. The running job stays at
// its head, so that the heap walk sees it.
type jobQueue struct {
	ring        []job
	head, count int
}

func (q *jobQueue) at(i int) *job { return &q.ring[(q.head+i)&(len(q.ring)-1)] }

func (q *jobQueue) resize(size int) {
	ring := make([]job, size)
	for i := range q.count {
		ring[i] = *q.at(i)
	}
	q.ring, q.head = ring, 0
}

// Enqueue queues reaction to run after the jobs already waiting.
func (r *Run) Enqueue(reaction Reaction, v Value, rejected bool) {
	q := &r.jobs
	if q.count == len(q.ring) {
		size := max(8, 2*len(q.ring))
		r.Alloc(size * jobSize)
		q.resize(size)
	}
	*q.at(q.count) = job{reaction, v, rejected}
	q.count++
}

// RunJobs runs jobs until none is left.
func (r *Run) RunJobs() {
	for q := &r.jobs; q.count > 0; {
		r.Step(jobSteps)
		j := q.at(0)
		j.reaction.React(r, j.value, j.rejected)
		*q.at(0) = job{}
		q.head++
		q.count--
	}
}

// DropJobs forgets the waiting jobs and unhandled rejections, so that a
// session's next input does not inherit them.
func (r *Run) DropJobs() { r.jobs, r.unhandled = jobQueue{}, nil }

func (q *jobQueue) trace(w *Walker) {
	if needed := 16 << bits.Len(uint(q.count/8)); len(q.ring) > 4*needed && !w.Surveying() {
		q.resize(needed)
	}
	w.Bytes(len(q.ring) * jobSize)
	for i := range q.count {
		w.Visit(q.at(i).reaction)
		w.Value(q.at(i).value)
	}
}

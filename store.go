package codemode

import "github.com/codemode/codemode/boundary"

// What a host needs to use a store, such as those of packages boundary/folder and boundary/postgres.
type (
	// Store keeps the journals and the state of many owners.
	Store = boundary.Store
	// StoredRun is a run in a [Store].
	StoredRun = boundary.StoredRun
	// RunFilter chooses among the runs of a [Store].
	RunFilter = boundary.RunFilter
	// RunState is how far a run with a journal has come.
	RunState = boundary.RunState
	// Answer is what a [Store] keeps for a [PendingCall].
	Answer = boundary.Answer
)

// RunRunning is the state of a stored run that has a holder.
const RunRunning = boundary.RunRunning

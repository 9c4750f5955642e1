package codemode

import "github.com/codemode/codemode/boundary"

// The types that cross between a script and its host. Package [boundary] has their fields and methods.
type (
	// Limits bound one run.
	Limits = boundary.Limits
	// Result is the outcome of a run.
	Result = boundary.Result
	// Usage is what a run spent.
	Usage = boundary.Usage
	// ToolUsage is the part of [Usage] that tools account for.
	ToolUsage = boundary.ToolUsage
	// Diagnostic says why a script failed.
	Diagnostic = boundary.Diagnostic
	// Location is a place in a script.
	Location = boundary.Location
	// Kind classifies a [Diagnostic].
	Kind = boundary.Kind
	// State is what one conversation's scripts leave for the next.
	State = boundary.State
	// StateChanges are the values that one script stored.
	StateChanges = boundary.StateChanges
	// Environment is the clock, the time zone and the random seed.
	Environment = boundary.Environment
	// Tool describes a tool to a hook.
	Tool = boundary.Tool
	// Effect is what calling a tool does, such as [catalog.ReadOnly].
	Effect = boundary.Effect
	// Call is one tool call as a hook sees it.
	Call = boundary.Call
	// CallRecord is an entry of [Result].ToolCalls.
	CallRecord = boundary.CallRecord
	// Status is how far a call has come.
	Status = boundary.Status
	// Reply is what a call produced.
	Reply = boundary.Reply
	// Data is one encoded value.
	Data = boundary.Data
	// Failure is a failure whose message a script may read.
	Failure = boundary.Failure
	// Deferral is the error of [catalog.Defer], as a [Middleware] sees it.
	Deferral = boundary.Deferral
	// Image is a picture for the model to see.
	Image = boundary.Image
	// Progress is a tool's report that it is still at work.
	Progress = boundary.Progress
	// Decision is the answer of a [Policy] or an [Approver].
	Decision = boundary.Decision
	// Policy decides on each call.
	Policy = boundary.Policy
	// Approver puts a call to a person.
	Approver = boundary.Approver
	// Observer follows a run as it happens.
	Observer = boundary.Observer
	// Middleware wraps each call that has been approved.
	Middleware = boundary.Middleware
	// Next goes on with a call from a [Middleware].
	Next = boundary.Next
	// Scheduler shares processors and memory among runs.
	Scheduler = boundary.Scheduler
	// Journal is the place where a durable run is recorded.
	Journal = boundary.Journal
	// JournalMedium takes the bytes of a [Journal].
	JournalMedium = boundary.JournalMedium
	// JournalInfo is what a journal says of its run.
	JournalInfo = boundary.JournalInfo
	// PendingCall is a call that a paused run waits for.
	PendingCall = boundary.PendingCall
	// Recovery is what the host says happened to a write whose outcome is unknown.
	Recovery = boundary.Recovery
)

// The kinds of [Diagnostic].
const (
	// ParseError means that the source is not valid JavaScript.
	ParseError = boundary.ParseError
	// UnsupportedSyntax means that the source uses syntax outside the subset.
	UnsupportedSyntax = boundary.UnsupportedSyntax
	// UnknownTool means that the script named a tool that it does not have.
	UnknownTool = boundary.UnknownTool
	// InvalidToolInput means that a call was refused for its input.
	InvalidToolInput = boundary.InvalidToolInput
	// InvalidToolOutput means that a reply cannot be read, or breaks the tool's schema.
	InvalidToolOutput = boundary.InvalidToolOutput
	// InvalidDataValue means that a value which had to be plain data is not.
	InvalidDataValue = boundary.InvalidDataValue
	// ToolFailure means that a call failed.
	ToolFailure = boundary.ToolFailure
	// ToolDenied means that a call was not allowed to start.
	ToolDenied = boundary.ToolDenied
	// OutcomeUnknown means that a write may or may not have happened.
	OutcomeUnknown = boundary.OutcomeUnknown
	// ExecutionFailure means that the script threw, or would. The message starts with the error's name.
	ExecutionFailure = boundary.ExecutionFailure
	// Cancelled means that the run's context was cancelled.
	Cancelled = boundary.Cancelled
	// InternalError is a fault of this library or of its set-up. A hidden cause goes to the host's logger.
	InternalError = boundary.InternalError
	// Paused means that a run with a journal waits for answers to [Result].Pending.
	Paused = boundary.Paused
	// JournalFailure means that a journal cannot be used, or that an answer does not fit it.
	JournalFailure = boundary.JournalFailure
	// ReplayDiverged means that a script did not do what its journal says.
	ReplayDiverged = boundary.ReplayDiverged
	// StepLimitExceeded means that the run passed [Limits].Steps.
	StepLimitExceeded = boundary.StepLimitExceeded
	// MemoryLimitExceeded means that the run passed [Limits].Memory.
	MemoryLimitExceeded = boundary.MemoryLimitExceeded
	// TimeoutExceeded means that the run passed [Limits].Timeout or its context's deadline.
	TimeoutExceeded = boundary.TimeoutExceeded
	// ToolCallLimitExceeded means that the run passed [Limits].Calls.
	ToolCallLimitExceeded = boundary.ToolCallLimitExceeded
	// CostLimitExceeded means that a call was to start when [Limits].Cost was spent.
	CostLimitExceeded = boundary.CostLimitExceeded
)

// The statuses of a call.
const (
	// StatusPending is a call that has not ended, or that a paused run waits for.
	StatusPending = boundary.StatusPending
	// StatusOK is a call that was answered. For a write, that holds even if the reply cannot be used.
	StatusOK = boundary.StatusOK
	// StatusFailed is a call that surely had no effect, or whose tool says that it failed.
	StatusFailed = boundary.StatusFailed
	// StatusDenied is a call that was not allowed to start.
	StatusDenied = boundary.StatusDenied
	// StatusCancelled is a read that the run ended without, or a write that never started.
	StatusCancelled = boundary.StatusCancelled
	// StatusUnknown is a write that may or may not have happened.
	StatusUnknown = boundary.StatusUnknown
)

// NoCalls, as [Limits].Calls, forbids every tool call.
const NoCalls = boundary.NoCalls

// DefaultLimits returns the limits of a host that sets none.
func DefaultLimits() Limits { return boundary.DefaultLimits() }

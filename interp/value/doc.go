// Package value holds what a running script is made of: values, strings,
// objects, call frames, promises with their job queue, and the budget that pays
// for them all. It is not API: hosts use package codemode.
//
// A script exception is a Go panic that [Run.Try] catches; passing a limit is a
// panic that only [Run.Protect] stops. Operations therefore return no errors.
package value

package main

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"

	"github.com/codemode/codemode"
)

const maxRequestBytes = 1 << 20

var errBadRequest = errors.New("the request cannot be read")

func (s *service) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /tool", endpoint(s, s.getTool))
	mux.Handle("POST /runs", endpoint(s, s.postRun))
	mux.Handle("GET /runs", endpoint(s, s.getRuns))
	mux.Handle("POST /runs/{run}", endpoint(s, s.postReplies))
	return http.MaxBytesHandler(mux, maxRequestBytes)
}

// getTool gives what to offer the user's model.
func (s *service) getTool(_ *http.Request, u *user) (codemode.Definition, error) {
	return s.runtime.Definition(ownTools(u)), nil
}

// getRuns lists the user's runs that have yet to finish, with their questions.
func (s *service) getRuns(r *http.Request, u *user) ([]codemode.StoredRun, error) {
	return s.store.Runs(r.Context(), codemode.RunFilter{Owner: &u.Name, States: []codemode.RunState{codemode.RunPaused, codemode.RunInterrupted}})
}

type runResponse struct {
	Run string `json:"run"`
	// Text is for the model.
	Text    string                 `json:"text"`
	Pending []codemode.PendingCall `json:"pending,omitempty"`
}

func (s *service) postRun(r *http.Request, u *user) (*runResponse, error) {
	var request struct {
		Code  string          `json:"code"`
		Input json.RawMessage `json:"input"`
	}
	if err := decode(r, &request); err != nil {
		return nil, err
	}
	run := rand.Text()
	result, err := s.start(r.Context(), u, run, request.Code, request.Input)
	return respond(run, result, err)
}

func (s *service) postReplies(r *http.Request, u *user) (*runResponse, error) {
	var request struct {
		// Replies are by the IDs of pending calls.
		Replies map[string]json.RawMessage `json:"replies"`
	}
	if err := decode(r, &request); err != nil {
		return nil, err
	}
	var replies []codemode.Option
	for id, reply := range request.Replies {
		replies = append(replies, codemode.WithReply(id, reply))
	}
	run := r.PathValue("run")
	result, err := s.resume(r.Context(), u, run, replies...)
	return respond(run, result, err)
}

// respond tells a script's failure, which is for the model, from a failure to run it.
func respond(run string, result *codemode.Result, err error) (*runResponse, error) {
	switch {
	case err != nil:
		return nil, err
	case !result.Finished && !result.Paused() && !result.OK():
		return nil, result.Error
	}
	return &runResponse{run, result.Text(), result.Pending}, nil
}

func decode[T any](r *http.Request, request *T) error {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(request); err != nil {
		return fmt.Errorf("%w: %w", errBadRequest, err)
	}
	return nil
}

// endpoint signs the user in, and writes the response as JSON.
func endpoint[T any](s *service, handle func(*http.Request, *user) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		u := s.config.userWith(r.Header.Get("Authorization"))
		if u == nil {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "a user's bearer token is needed", http.StatusUnauthorized)
			return
		}
		response, err := handle(r, u)
		if err != nil {
			writeError(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		json.NewEncoder(w).Encode(response)
	}
}

func writeError(w http.ResponseWriter, err error) {
	switch {
	case errors.Is(err, errBadRequest), errors.Is(err, codemode.ErrBadAnswer):
		http.Error(w, err.Error(), http.StatusBadRequest)
	case errors.Is(err, codemode.ErrNoRun):
		http.Error(w, err.Error(), http.StatusNotFound)
	case errors.Is(err, codemode.ErrInUse):
		http.Error(w, err.Error(), http.StatusConflict)
	case errors.Is(err, errQuotaSpent):
		http.Error(w, err.Error(), http.StatusTooManyRequests)
	default:
		log.Print(err)
		http.Error(w, "the service has failed", http.StatusInternalServerError)
	}
}

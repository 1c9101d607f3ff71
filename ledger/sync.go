package ledger

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/internal/lock"
	"flow/internal/signers"
	"flow/statemachine"
)

// SyncRequest is what Sync needs from its caller.
type SyncRequest struct {
	Remote string // a name, URL or path
	// Only, if set, is the one task that is taken in and sent.
	Only TaskID
	// SendsNothing leaves out the push. All that would keep a task from being sent is found all the same.
	SendsNothing bool
	Choice       Choice
	// Cleared is a task that a person lets go to the remote although it holds a secret.
	Cleared TaskID
	// StaysHere reports whether a person has chosen never to send a task. It may be nil.
	StaysHere func(TaskID) bool
	// Hold keeps other commands from a task while its files change. It does not wait.
	Hold func(TaskID) (release func(), err error)
	// Signers, if set, are those whom the decisions that come in are held against.
	Signers *signers.List
	// Commands sums up what a contract would run, and is empty if that is nothing.
	Commands func(contract []byte) Digest
}

// Choice settles a task that both sides have added to. Only a person may make it.
type Choice struct {
	Task TaskID
	Keep Side
	By   statemachine.Actor
}

// Side is one end of a sync.
type Side string

// The sides.
const (
	Ours   Side = "ours"
	Theirs Side = "theirs"
)

// Change is what a sync did to a task in this clone.
type Change string

// The changes.
const (
	Received   Change = "received"
	Replaced   Change = "replaced" // someone elsewhere chose another line than ours
	KeptOurs   Change = "kept_ours"
	KeptTheirs Change = "kept_theirs"
	Diverged   Change = "diverged" // both sides have added to it, and nothing was changed
)

// Synced is a task that a sync has something to say about.
type Synced struct {
	Task      TaskID     `json:"task"` // as the remote spells it, so perhaps no valid id if there is Trouble
	Change    Change     `json:"change,omitempty"`
	Sent      bool       `json:"sent"`
	Ours      string     `json:"ours,omitempty"` // the refs that keep the two lines
	Theirs    string     `json:"theirs,omitempty"`
	Copies    []KeptCopy `json:"copies,omitempty"`
	Trouble   string     `json:"trouble,omitempty"`    // why it was skipped
	Secret    string     `json:"secret,omitempty"`     // where it holds one, for which it was not sent
	StaysHere bool       `json:"stays_here,omitempty"` // a person has chosen not to send it
}

// KeptCopy is a local file that no trace held, and that a sync had to replace.
type KeptCopy struct {
	File string `json:"file"` // from the task's folder
	Copy string `json:"copy"` // the full path
}

// RemoteError is a fetch or push that failed as a whole.
type RemoteError struct{ Err error }

func (e *RemoteError) Error() string { return e.Err.Error() }
func (e *RemoteError) Unwrap() error { return e.Err }

const (
	syncLock lock.Name = "sync"
	incoming git.Ref   = "refs/flow/incoming/" // what was fetched, which nothing else reads
	// syncRounds bounds how often a sync starts over because another's push came first.
	syncRounds = 3
)

type syncer struct {
	*Ledger
	request SyncRequest
	objects *git.Objects
	results map[TaskID]*Synced
}

// Sync exchanges traces with a remote, and adds no event. Trouble with one task
// is in its result. The results, in the order of their ids, may come with an error.
func (l *Ledger) Sync(ctx context.Context, request SyncRequest) ([]Synced, error) {
	if request.Choice.Task != "" {
		if err := statemachine.MayChooseLine(request.Choice.By); err != nil {
			return nil, err
		}
	}
	if err := l.refuseNewer(l.indexPath()); err != nil {
		return nil, err
	}
	release, err := l.locks.Acquire(ctx, syncLock)
	if err != nil {
		return nil, err
	}
	defer release()
	l.repo.ClearDebris("refs/flow")
	s := &syncer{Ledger: l, request: request, results: map[TaskID]*Synced{}}
	for round, done := 1, false; !done && err == nil; round++ {
		done, err = s.exchange(ctx, round == syncRounds)
	}

	var results []Synced
	changed := false
	for _, id := range slices.Sorted(maps.Keys(s.results)) {
		if result := s.results[id]; result.Change != "" || result.Sent || result.Trouble != "" || result.Secret != "" || result.StaysHere {
			results = append(results, *result)
			changed = changed || result.Change != ""
		}
	}
	if changed {
		s.refreshIndex(ctx)
	}
	return results, err
}

func (s *syncer) exchange(ctx context.Context, last bool) (done bool, err error) {
	remote := git.Remote(s.request.Remote)
	if err := s.repo.Mirror(ctx, remote, traceRef(""), incoming); err != nil {
		return false, &RemoteError{err}
	}
	due, err := s.settleAll(ctx)
	if err != nil {
		return false, err
	}
	if s.request.SendsNothing {
		return true, nil
	}
	rejected, err := s.repo.Push(ctx, remote, due)
	if err != nil {
		return false, &RemoteError{err}
	}
	sent := map[git.Ref]git.Hash{}
	for id, result := range s.results {
		if why, found := rejected[traceRef(id)]; found && last {
			result.Trouble = "the remote did not take it: " + why
		} else if !found && due[traceRef(id)] != "" {
			result.Sent, sent[incoming+git.Ref(id)] = true, due[traceRef(id)]
		}
	}
	return last || len(rejected) == 0, s.repo.SetRefs(ctx, sent)
}

// settleAll returns what the remote lacks.
func (s *syncer) settleAll(ctx context.Context) (due map[git.Ref]git.Hash, err error) {
	theirs, err := s.tipsUnder(ctx, incoming)
	if err != nil {
		return nil, err
	}
	ours, err := s.tipsUnder(ctx, traceRef(""))
	if err != nil {
		return nil, err
	}
	logSizes, err := s.repo.SizesAt(ctx, slices.Collect(maps.Values(ours)), eventsFile)
	if err != nil {
		return nil, err
	}
	ids, err := s.IDs()
	if err != nil {
		return nil, err
	}
	s.objects, err = s.repo.OpenObjects(ctx)
	if err != nil {
		return nil, err
	}
	defer s.objects.Close()

	ids = slices.AppendSeq(slices.AppendSeq(ids, maps.Keys(ours)), maps.Keys(theirs))
	slices.Sort(ids)
	ids = slices.Compact(ids)
	spellings := map[string][]TaskID{}
	for _, id := range ids {
		spellings[strings.ToLower(string(id))] = append(spellings[strings.ToLower(string(id))], id)
	}
	due = map[git.Ref]git.Hash{}
	for _, id := range ids {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if s.request.Only != "" && id != s.request.Only {
			continue
		}
		if log, err := os.Stat(s.path(id, eventsFile)); err == nil && ours[id] == theirs[id] && log.Size() == logSizes[ours[id]] {
			continue
		}
		if s.results[id] == nil {
			s.results[id] = &Synced{Task: id}
		}
		task := &taskSync{syncer: s, id: id, result: s.results[id]}
		task.result.Trouble, task.result.Secret = "", ""
		var tip git.Hash
		_, err := ParseTaskID(string(id))
		// A task that both sides have goes on, whatever else the remote has gained.
		if alike := spellings[strings.ToLower(string(id))]; len(alike) > 1 && (ours[id] == "" || theirs[id] == "") {
			err = fmt.Errorf("the ids %s and %s differ only in case", alike[0], alike[1])
		}
		if err == nil {
			tip, err = task.settle(ctx, theirs[id])
		}
		isDue := err == nil && tip != theirs[id]
		if isDue {
			isDue, err = task.maySend(ctx, tip, theirs[id])
		}
		if err != nil {
			task.result.Trouble = err.Error()
		} else if isDue {
			due[traceRef(id)] = tip
		}
	}
	return due, nil
}

func (s *syncer) tipsUnder(ctx context.Context, folder git.Ref) (map[TaskID]git.Hash, error) {
	refs, err := s.repo.RefsUnder(ctx, folder)
	tips := make(map[TaskID]git.Hash, len(refs))
	for ref, tip := range refs {
		tips[TaskID(strings.TrimPrefix(string(ref), string(folder)))] = tip
	}
	return tips, err
}

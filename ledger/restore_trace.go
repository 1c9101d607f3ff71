package ledger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"flow/internal/git"
)

// history reads a task's trace. If git has lost a part of it, as a loss of power can
// bring about, and the log on disk is sound, the trace goes back to what is left.
func (r *restorer) history(ctx context.Context, id TaskID) (*traceHistory, error) {
	ref := traceRef(id)
	r.repo.DropEmptyRef(ref)
	tip, _, err := r.repo.Peek(ctx, ref, eventsFile, nil)
	if err != nil {
		return nil, err
	}
	traced, err := r.readHistory(r.objects, id, tip)
	if lost, ok := errors.AsType[*git.ContentError](err); !ok || !lost.Missing || !r.outlasts(ctx, id, tip, traced) {
		return traced, err
	}
	repair := Restoration{
		Remark: Remark{Task: id, File: string(ref), Cause: fmt.Sprintf("%v, so the trace goes on from what can be read", err)},
		Kept:   r.inAttic(string(ref)),
	}
	if err := r.disk.Put(repair.Kept, fmt.Appendln(nil, tip)); err != nil {
		return nil, err
	}
	if err := r.repo.Rewind(ctx, ref, tip, traced.commit); err != nil {
		return nil, err
	}
	if err := r.repo.MoveRef(ctx, incoming+git.Ref(id), "", ""); err != nil { // or the next fetch would not ask for what is lost
		return nil, err
	}
	r.repairs = append(r.repairs, repair)
	return r.readHistory(r.objects, id, traced.commit)
}

// outlasts reports whether the log on disk is sound, and has all that can be read at either end of a broken trace.
func (r *restorer) outlasts(ctx context.Context, id TaskID, tip git.Hash, traced *traceHistory) bool {
	if _, err := r.Load(id); err != nil {
		return false
	}
	log, err := os.ReadFile(r.path(id, eventsFile))
	last, _ := r.lastTraced(ctx, tip) // it may be what is lost
	return err == nil && bytes.HasPrefix(log, traced.log) && bytes.HasPrefix(log, last)
}

// arrivals treats events that reached the trace from outside, by a fetch or a push, as a sync
// would: it checks them, marks them as another clone's, and brings the files that go with them.
func (r *restorer) arrivals(id TaskID, traced *traceHistory, found []byte) error {
	known := r.register(id).knownPart(traced.log)
	if len(known) == len(traced.log) {
		return nil
	}
	line, err := r.readLine(r.objects, id, traced.commit)
	if err == nil {
		err = line.vet(known)
	}
	if err != nil {
		return fmt.Errorf("its trace came from another clone, and is refused: %w", err)
	}
	if err := r.noteArrival(id, line.record.Events[bytes.Count(known, []byte("\n")):]); err != nil {
		return err
	}
	if len(found) == 0 {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(line.files)) {
		if err := r.guard(id, name, line.files[name]); err != nil {
			return err
		}
		if err := r.put(id, r.path(id, name), line.files[name], "taken from the trace"); err != nil {
			return err
		}
	}
	return r.folders(line.record)
}

// guard comes before a traced file is written. A contract that this clone has never had waits for a person.
func (r *restorer) guard(id TaskID, name string, content []byte) error {
	if IsCheckFile(name) {
		return r.guardCheckFile(id, name, content)
	}
	if !strings.EqualFold(name, ContractFile) || r.register(id).has(DigestOf(content)) {
		return nil
	}
	return r.ConsentOf(id).Demand()
}

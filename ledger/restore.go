package ledger

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"flow/internal/git"
	"flow/internal/text"
)

// Restoration is a file that Restore put right, or a task that it had to leave.
type Restoration struct {
	Remark
	Kept   string `json:"kept,omitempty"` // the copy of what was there
	Failed bool   `json:"failed,omitempty"`
}

type restorer struct {
	*Ledger
	objects *git.Objects
	attic   string // where this run keeps what it replaces
	repairs []Restoration
}

// Restore brings back logs and files from the trace, and rebuilds what is derived.
// It deletes nothing, and can be run again after it was interrupted.
func (l *Ledger) Restore(ctx context.Context) ([]Restoration, error) {
	run := l.options.Now().UTC().Format("20060102-150405-") + rand.Text()[:4]
	r := &restorer{Ledger: l, attic: filepath.Join(l.repo.CommonDir, "flow", "replaced", run)}
	lost, err := l.Lost(ctx)
	if err != nil {
		return nil, err
	}
	ids, err := l.IDs()
	if err != nil {
		return nil, err
	}
	if len(ids)+len(lost) == 0 {
		return nil, nil
	}
	r.objects, err = l.repo.OpenObjects(ctx)
	if err != nil {
		return nil, err
	}
	defer r.objects.Close()
	if len(lost) > 0 {
		if err := r.config(); err != nil {
			return nil, err
		}
	}
	for _, id := range append(ids, lost...) {
		err := r.locked(ctx, func() error { return r.task(ctx, id) })
		if errors.Is(err, ErrBusy) || ctx.Err() != nil {
			return r.repairs, errors.Join(err, ctx.Err())
		} else if err != nil {
			r.repairs = append(r.repairs, Restoration{Remark: Remark{Task: id, File: l.path(id, ""), Cause: err.Error()}, Failed: true})
		}
	}
	err = r.locked(ctx, r.index)
	return r.repairs, err
}

// locked is for one task at a time, so that other writers get their turn.
func (r *restorer) locked(ctx context.Context, do func() error) error {
	unlock, err := r.lockWrites(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return do()
}

func (r *restorer) task(ctx context.Context, id TaskID) error {
	traced, err := r.history(ctx, id)
	if err := errors.Join(err, r.refuseNewer(r.path(id, taskFile))); err != nil {
		return err
	}
	if err := r.log(id, traced); err != nil {
		return err
	}
	record, err := r.Load(id)
	if err != nil {
		return err
	}
	if len(traced.commits) == 0 {
		if err := r.matchDerived(id); err != nil {
			return err
		}
	}
	if err := r.takeIn(record); err != nil {
		return err
	}
	if err := errors.Join(r.evidence(record, traced), r.derived(record)); err != nil {
		return err
	}
	if traced.isSound() && int64(len(traced.log)) == record.size {
		return nil
	}
	if err := r.trace(ctx, record); err != nil {
		return err
	}
	r.repairs = append(r.repairs, Restoration{Remark: Remark{Task: id, File: string(traceRef(id)), Cause: "traced the log as it now stands"}})
	return nil
}

// log makes the log the last sound traced one, followed by every line on disk that chains on to it.
func (r *restorer) log(id TaskID, traced *traceHistory) error {
	_, loadErr := r.Load(id)
	if _, newer := errors.AsType[*VersionError](loadErr); newer {
		return loadErr
	}
	found, err := os.ReadFile(r.path(id, eventsFile))
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return err
	}
	known := r.register(id)
	if loadErr == nil && bytes.HasPrefix(found, traced.log) && len(known.addedByHand(traced.log, found).lines) == 0 {
		return r.files(id, traced, false)
	}
	log, untraced, strays := salvage(traced, found)
	if len(log) == 0 || traced.commit == "" && strays > 0 {
		return errors.New("the log is damaged and has no sound trace, so it was left as it is")
	}
	if added := known.addedByHand(traced.log, log).lines; len(added) > 0 {
		count := bytes.Count(added, []byte("\n"))
		log, untraced, strays = log[:len(log)-len(added)], untraced-count, strays+count
	}
	// The files come first, as the log's return ends the repair.
	if err := r.arrivals(id, traced, found); err != nil {
		return err
	}
	if err := r.files(id, traced, missing); err != nil {
		return err
	}
	what := "restored " + text.Count(len(traced.record.Events), "event") + " from the trace"
	if untraced > 0 {
		what += fmt.Sprintf(", and kept %d that it lacks", untraced)
	}
	if strays > 0 {
		what += "; left out " + text.Count(strays, "event") + " that the chain does not lead to, or that flow did not write"
	}
	return r.put(id, r.path(id, eventsFile), log, what)
}

// salvage also counts the events that it added to the traced ones, and those that it had to leave out.
func salvage(traced *traceHistory, found []byte) (log []byte, untraced, strays int) {
	record, known := *traced.record, map[string]bool{}
	log = slices.Clone(traced.log)
	for _, event := range record.Events {
		known[event.ID] = true
	}
	for line := range bytes.Lines(wholeLines(found)) {
		var event storedEvent
		if json.Unmarshal(line, &event) != nil || event.ID == "" || known[event.ID] {
			continue
		}
		if record.replay(line) != nil {
			strays++
			continue
		}
		log = append(log, line...)
		known[event.ID] = true
		untraced++
	}
	return log, untraced, strays
}

// files brings back all the traced files that are missing, or else only the frozen terms.
func (r *restorer) files(id TaskID, traced *traceHistory, all bool) error {
	isGone := func(name string) bool {
		_, err := os.Lstat(r.path(id, name))
		return errors.Is(err, fs.ErrNotExist)
	}
	wanted := []string{SpecFile, ContractFile}
	if traced.commit == "" || !all && traced.record.ContractSHA == "" {
		return nil
	}
	hasCheckFiles := len(traced.record.History.CheckFiles) > 0
	if !all && !hasCheckFiles && !slices.ContainsFunc(wanted, isGone) {
		return nil
	}
	folder, err := r.objects.Folder(traced.commit, historyLimits())
	if err != nil {
		return err
	}
	joinLongLog(folder)
	for _, name := range slices.Sorted(maps.Keys(folder)) {
		if hasCheckFiles && IsCheckFile(name) {
			wanted = append(wanted, name)
		}
	}
	if all {
		wanted = slices.Sorted(maps.Keys(folder))
		if err := r.folders(traced.record); err != nil {
			return err
		}
	}
	restored := 0
	for _, name := range wanted {
		if content, held := folder[name]; held && isGone(name) && !slices.Contains([]string{eventsFile, taskFile, ProgressFile}, name) {
			if err := r.guard(id, name, content); err != nil {
				return err
			}
			if err := r.disk.Put(r.path(id, name), content); err != nil {
				return err
			}
			restored++
		}
	}
	if restored > 0 {
		r.repairs = append(r.repairs, Restoration{Remark: Remark{Task: id, File: r.path(id, ""), Cause: "restored " + text.Count(restored, "file") + " from the trace"}})
	}
	return nil
}

// folders also makes those that held only raw output, or a later run would take their names.
func (r *restorer) folders(record *Record) error {
	names := []string{SpecFile, TicketFile}
	for _, exhibit := range exhibits(record) {
		names = append(names, exhibit.path)
	}
	for _, name := range names {
		if filepath.IsLocal(filepath.FromSlash(name)) {
			if err := r.disk.MakeDir(filepath.Dir(record.Path(name))); err != nil {
				return err
			}
		}
	}
	return nil
}

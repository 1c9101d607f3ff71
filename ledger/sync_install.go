package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/disk"
	"flow/internal/text"
)

// install makes a task's folder follow next. What restricts this clone is
// written first and the log last, so that after a crash the same sync finishes the work.
func (t *taskSync) install(next *taskLine) error {
	if err := t.refuseNewer(t.path(t.id, taskFile)); err != nil {
		return err
	}
	fresh := t.newEvents(next)
	if err := t.noteArrival(t.id, fresh); err != nil {
		return err
	}
	if err := t.enroll(t.id, takenMark+next.record.head); err != nil {
		return err
	}
	write := t.installOver
	if t.onDisk == nil {
		write = t.installAnew
	}
	if err := write(next, fresh); err != nil {
		return err
	}
	record, err := t.Load(t.id)
	if err != nil {
		return err
	}
	contract, _ := text.ReadDocument(record.Path(ContractFile)) // there may be none
	err = errors.Join(t.enrollContract(t.id, contract), t.writeTask(record), t.disk.Replace(record.Path(ProgressFile), progress(record)), t.writeBookmark(record))
	if err != nil {
		t.options.Warn(fmt.Sprintf("%s: it has arrived, and the next write will catch up on this: %v", t.id, err))
	}
	return nil
}

// newEvents returns those of next that follow what it shares with the line that is here.
func (t *taskSync) newEvents(next *taskLine) []Event {
	known, shared := t.knownLog(), 0
	for shared < min(len(known), len(next.log)) && known[shared] == next.log[shared] {
		shared++
	}
	return next.record.Events[bytes.Count(known[:shared], []byte("\n")):]
}

// knownLog is what this clone has had of the task. A trace without a folder may have been fetched by hand.
func (t *taskSync) knownLog() []byte {
	switch {
	case t.ours == nil:
		return nil
	case t.onDisk == nil:
		return t.register(t.id).knownPart(t.ours.log)
	}
	return t.ours.log
}

func (t *taskSync) installAnew(next *taskLine, _ []Event) error {
	if contract := next.files[ContractFile]; !t.register(t.id).has(DigestOf(contract)) {
		if err := t.guardContract(nil, contract); err != nil {
			return err
		}
	}
	for name, content := range next.files {
		if err := t.guardCheckFile(t.id, name, content); err != nil {
			return err
		}
	}
	draft := filepath.Join(t.tasksDir(), disk.TemporaryPrefix+"task")
	if err := os.RemoveAll(draft); err != nil { // left by a crash
		return err
	}
	if err := t.makeFolders(draft, next.record.Events); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(next.files)) {
		if err := t.disk.Put(filepath.Join(draft, filepath.FromSlash(name)), next.files[name]); err != nil {
			return err
		}
	}
	if err := t.disk.Replace(filepath.Join(draft, eventsFile), next.log); err != nil {
		return err
	}
	return t.disk.Rename(draft, t.path(t.id, ""))
}

// makeFolders includes those of raw logs that did not travel, so that no run here takes their names.
func (t *taskSync) makeFolders(dir string, events []Event) error {
	folders := []string{path.Dir(SpecFile), artifactsDir}
	for i := range events {
		for _, log := range rawLogsOf(&events[i]) {
			if strings.HasPrefix(log.Path, artifactsDir+"/") {
				folders = append(folders, path.Dir(log.Path))
			}
		}
	}
	for _, folder := range folders {
		if err := t.disk.MakeDir(filepath.Join(dir, filepath.FromSlash(folder))); err != nil {
			return err
		}
	}
	return nil
}

func (t *taskSync) installOver(next *taskLine, fresh []Event) error {
	for _, name := range slices.Sorted(maps.Keys(next.files)) {
		if err := t.update(name, next.files[name]); err != nil {
			return err
		}
	}
	for i := range fresh {
		for _, log := range rawLogsOf(&fresh[i]) {
			if err := t.vacate(log, next); err != nil {
				return err
			}
		}
	}
	if err := t.makeFolders(t.path(t.id, ""), fresh); err != nil {
		return err
	}
	if err := t.setAsideTorn(t.onDisk, t.onDisk.size); err != nil {
		return err
	}
	if err := t.disk.Replace(t.path(t.id, eventsFile), next.log); err != nil {
		return err
	}
	for name, traced := range t.ours.files { // the trace keeps what the other side has deleted
		if here, err := os.ReadFile(t.path(t.id, name)); err == nil && next.files[name] == nil && bytes.Equal(here, traced) {
			if err := os.Remove(t.path(t.id, name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// update writes a file that the other side has changed. An edit that only this side has made stays in place.
func (t *taskSync) update(name string, content []byte) error {
	traced, wasTraced := t.ours.files[name]
	if wasTraced && bytes.Equal(traced, content) {
		return nil
	}
	here, err := os.ReadFile(t.path(t.id, name))
	switch {
	case errors.Is(err, fs.ErrNotExist), t.isTemplate(name, here):
	case err != nil:
		return err
	case bytes.Equal(here, content):
		return nil
	case !wasTraced || !bytes.Equal(here, traced):
		if err := t.keepCopy(name, here); err != nil {
			return err
		}
	}
	if name == ContractFile {
		if err := t.guardContract(here, content); err != nil {
			return err
		}
	}
	if IsCheckFile(name) { // even one that is known here may not have been run at this path
		if err := t.ConsentOf(t.id).Demand(); err != nil {
			return err
		}
	}
	return t.disk.Put(t.path(t.id, name), content)
}

// vacate moves output of this machine from a name that an arriving event gives to other output.
func (t *taskSync) vacate(log Evidence, next *taskLine) error {
	if !strings.HasSuffix(log.Path, ".log") || next.files[log.Path] != nil {
		return nil
	}
	here, err := os.ReadFile(t.path(t.id, log.Path))
	if errors.Is(err, fs.ErrNotExist) || err == nil && DigestOf(here) == log.SHA256 {
		return nil
	}
	if err == nil {
		err = t.keepCopy(log.Path, here)
	}
	if err != nil {
		return err
	}
	return os.Remove(t.path(t.id, log.Path))
}

func (t *taskSync) keepCopy(name string, content []byte) error {
	kept := fmt.Sprintf("%s/kept-%.8s/%s", artifactsDir, DigestOf(content), path.Base(name))
	err := t.Keep(t.id, kept, content)
	if err == nil {
		t.result.Copies = append(t.result.Copies, KeptCopy{File: name, Copy: t.path(t.id, kept)})
	}
	return err
}

func (t *taskSync) guardContract(before, after []byte) error {
	if commands := t.request.Commands(after); commands == "" || commands == t.request.Commands(before) {
		return nil
	}
	return t.ConsentOf(t.id).Demand()
}

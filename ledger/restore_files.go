package ledger

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/text"
)

func (r *restorer) evidence(record *Record, traced *traceHistory) error {
	for _, exhibit := range exhibits(record) {
		trouble, file := exhibit.check(&record.Task), record.Path(exhibit.path)
		switch altered := errors.Is(trouble, errAltered); {
		case !strings.HasPrefix(filepath.Clean(file), record.Path(artifactsDir)+string(filepath.Separator)):
			continue // flow keeps evidence nowhere else
		case altered && exhibit.isRaw():
			kept := r.inAttic(file)
			if err := errors.Join(r.disk.MakeDir(filepath.Dir(kept)), r.disk.Rename(file, kept)); err != nil {
				return err
			}
			r.repairs = append(r.repairs, Restoration{Remark: Remark{Task: record.ID, File: file, Cause: "set aside: raw output is not traced"}, Kept: kept})
		case altered || errors.Is(trouble, fs.ErrNotExist) && !exhibit.isRaw():
			content, err := r.recorded(exhibit, traced)
			if err == nil && content != nil {
				err = r.put(record.ID, file, content, "restored from the trace")
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// recorded searches the whole trace, since a write may have traced the file after it was altered. It may find nil.
func (r *restorer) recorded(exhibit exhibit, traced *traceHistory) ([]byte, error) {
	for _, commit := range traced.commits {
		tree, _, err := r.objects.Commit(commit)
		if err != nil {
			return nil, err
		}
		blobs, err := r.objects.Blobs(tree, historyLimits().Entries, func(folder string) bool { return strings.HasPrefix(exhibit.path, folder+"/") })
		if err != nil {
			return nil, err
		}
		if blob := blobs[exhibit.path]; blob != "" {
			content, err := r.objects.Blob(blob, maxTracedSize)
			if err != nil {
				return nil, err
			}
			if slices.Contains(exhibit.digests, DigestOf(content)) {
				return content, nil
			}
		}
	}
	return nil, nil
}

func (r *restorer) derived(record *Record) error {
	task, err := text.JSON(record.Task, "  ")
	if err != nil {
		return err
	}
	return errors.Join(
		r.put(record.ID, record.Path(taskFile), task, "rebuilt from the log"),
		r.put(record.ID, record.Path(ProgressFile), progress(record), "rebuilt from the log"),
	)
}

// index is rebuilt from the logs alone: an edit can come with a fresh checksum.
func (r *restorer) index() error {
	if err := r.refuseNewer(r.indexPath()); err != nil {
		return err
	}
	old, _ := os.ReadFile(r.indexPath()) // there may be none
	ids, err := r.IDs()
	if err != nil {
		return err
	}
	var lines []indexLine
	for _, id := range ids {
		stamp := r.stampOf(id)
		if record, err := r.Load(id); err == nil {
			line, err := lineOf(&record.Task, stamp)
			if err != nil {
				return err
			}
			lines = append(lines, line)
		}
	}
	if slices.EqualFunc(lines, r.readIndex(), slices.Equal) && len(lines) > 0 {
		return nil
	}
	repair := Restoration{Remark: Remark{File: r.indexPath(), Cause: "rebuilt from the logs"}}
	if len(old) > 0 {
		repair.Kept = r.inAttic(r.indexPath())
		err = r.disk.Put(repair.Kept, old)
	}
	if err == nil {
		err = r.writeIndex(lines)
	}
	if err == nil {
		r.repairs = append(r.repairs, repair)
	}
	return err
}

// put gives a file this content, after making a copy of any other that it has.
func (r *restorer) put(id TaskID, file string, content []byte, what string) error {
	repair := Restoration{Remark: Remark{Task: id, File: file, Cause: what}}
	switch old, err := os.ReadFile(file); {
	case err == nil && bytes.Equal(old, content):
		return nil
	case err == nil:
		repair.Kept = r.inAttic(file)
		if err := r.disk.Put(repair.Kept, old); err != nil {
			return err
		}
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	if err := r.disk.Put(file, content); err != nil {
		return err
	}
	r.repairs = append(r.repairs, repair)
	return nil
}

func (r *restorer) inAttic(file string) string {
	return filepath.Join(r.attic, strings.TrimPrefix(file, r.dir))
}

// A config that was never committed goes with the ledger in a clean-up, and a guess
// at it could drop a gate. So writes keep a spare, which is not traced: it may hold secrets.
func (l *Ledger) configPaths() (config, spare string) {
	return filepath.Join(l.dir, configFile), filepath.Join(l.repo.CommonDir, "flow", configFile)
}

func (l *Ledger) keepSpareConfig() error {
	config, spare := l.configPaths()
	content, _ := os.ReadFile(config) // a ledger needs none
	if kept, _ := os.ReadFile(spare); len(content) == 0 || bytes.Equal(content, kept) {
		return nil
	}
	return l.disk.Unsynced().Replace(spare, content)
}

func (r *restorer) config() error {
	config, spare := r.configPaths()
	content, _ := os.ReadFile(spare) // there may be none
	if _, err := os.Lstat(config); err == nil || len(content) == 0 {
		return nil
	}
	return r.put("", config, content, "restored as it was at the last write; commit it")
}

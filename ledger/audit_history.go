package ledger

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"flow/internal/git"
)

// historyLimits only keep a foreign commit from filling the memory.
func historyLimits() git.Limits {
	return git.Limits{Entries: 1 << 20, FileSize: 1 << 30, TotalSize: 2 << 30}
}

// traceHistory is what a task's trace bears witness to.
type traceHistory struct {
	commits []git.Hash // newest first
	record  *Record    // the replay of log
	log     []byte     // the last traced log that replays, and extends those before it
	commit  git.Hash   // which holds it
	rewrite *rewrite   // the first traced log that did not
}

type rewrite struct {
	commit git.Hash
	line   int
	cause  error
}

// isSound reports whether the trace ends in a log that extends all sound ones before it.
func (h *traceHistory) isSound() bool { return len(h.commits) > 0 && h.commits[0] == h.commit }

// readHistory replays a trace from its first commit. An empty tip has an empty history.
func (l *Ledger) readHistory(objects *git.Objects, id TaskID, tip git.Hash) (*traceHistory, error) {
	return l.readHistorySince(objects, id, tip, &taskLine{})
}

// readHistorySince takes a line on trust, if the trace leads from it to tip.
func (l *Ledger) readHistorySince(objects *git.Objects, id TaskID, tip git.Hash, since *taskLine) (*traceHistory, error) {
	h := &traceHistory{record: l.blank(id)}
	var trees []git.Hash
	for commit := tip; commit != ""; {
		if commit == since.tip && commit != tip {
			record := *since.record
			record.Events = slices.Clip(record.Events)
			h.record, h.log = &record, since.log
			break
		}
		tree, parents, err := objects.Commit(commit)
		if err != nil {
			return h, err
		}
		h.commits = append(h.commits, commit)
		trees = append(trees, tree)
		commit = ""
		if len(parents) > 0 {
			commit = parents[0]
		}
	}
	parts := map[git.Hash][]byte{}
	for i, commit := range slices.Backward(h.commits) {
		log, err := tracedLog(objects, trees[i], parts)
		if err != nil {
			return h, err
		}
		line, err := h.adopt(log)
		if _, newer := errors.AsType[*VersionError](err); newer {
			return h, err
		} else if err == nil {
			h.commit = commit
		} else if h.rewrite == nil {
			h.rewrite = &rewrite{commit: commit, line: line, cause: err}
		}
	}
	return h, nil
}

// adopt takes log for the latest sound one, or says at which line it is not.
func (h *traceHistory) adopt(log []byte) (line int, err error) {
	if line, cause := departure(h.log, log); line > 0 {
		return line, errors.New(cause)
	}
	next := *h.record
	for line := range bytes.Lines(log[len(h.log):]) {
		if err := next.replay(line); err != nil {
			return len(next.Events) + 1, err
		}
	}
	if len(log) == 0 {
		return 1, errors.New("the log is missing or empty")
	}
	h.record, h.log = &next, log
	return 0, nil
}

// tracedLog returns the whole lines of the log in a tree. parts keeps those of a long log for the next call.
func tracedLog(objects *git.Objects, tree git.Hash, parts map[git.Hash][]byte) ([]byte, error) {
	limits := historyLimits()
	blobs, err := objects.Blobs(tree, limits.Entries, func(folder string) bool { return folder == partsDir })
	if err != nil {
		return nil, err
	}
	if blobs[eventsFile] == "" {
		return nil, nil
	}
	var pieces [][]byte
	for part := 1; blobs[partName(part)] != ""; part++ {
		blob := blobs[partName(part)]
		if parts[blob] == nil {
			if parts[blob], err = objects.Blob(blob, limits.FileSize); err != nil {
				return nil, err
			}
		}
		pieces = append(pieces, parts[blob])
		limits.FileSize -= int64(len(parts[blob]))
	}
	end, err := objects.Blob(blobs[eventsFile], limits.FileSize)
	return wholeLines(bytes.Join(append(pieces, end), nil)), err
}

func wholeLines(log []byte) []byte { return log[:bytes.LastIndexByte(log, '\n')+1] }

// departure returns the first line at which log fails to repeat traced, or 0.
func departure(traced, log []byte) (line int, cause string) {
	if bytes.HasPrefix(log, traced) {
		return 0, ""
	}
	for want := range bytes.Lines(traced) {
		line++
		rest, same := bytes.CutPrefix(log, want)
		if !same {
			return line, describeDeparture(traced, want, wholeLines(log), line)
		}
		log = rest
	}
	return 0, ""
}

// describeDeparture is given the traced line that is due, and what the log has from there on.
func describeDeparture(traced, want, rest []byte, line int) string {
	found := rest[:bytes.IndexByte(rest, '\n')+1]
	switch known, later := bytes.Contains(traced, found), bytes.Contains(rest, want); {
	case len(found) == 0:
		return fmt.Sprintf("the log is cut off: it has %d of the %d events that were traced", line-1, bytes.Count(traced, []byte("\n")))
	case later && known:
		return "the events were reordered or repeated: the one that was traced here comes later"
	case later:
		return "a line was inserted: the event that was traced here comes later"
	case known:
		return "the event that was traced here was removed"
	}
	return "the line is not the one that was traced: it was edited, or the log was rewritten from here on"
}

package ledger

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"flow/internal/seam"
	sm "flow/statemachine"
)

func (f *fixture) drafts(into *Ledger, count int) (drafts []*Draft) {
	f.t.Helper()
	for i := range count {
		draft, err := into.Draft(f.t.Context(), TaskID(fmt.Sprint("NEW-", i)), entry(sm.TaskIngested), []byte("the ticket\n"))
		f.must(err)
		drafts = append(drafts, draft)
	}
	return drafts
}

func TestTasksCreatedTogetherAreAsThoseCreatedAlone(t *testing.T) {
	f := setUp(t)
	var steps []seam.Operation
	f.must(f.Batch(t.Context(), func(batch *Ledger) error {
		drafts := f.drafts(batch, 20)
		f.create("NEW-0") // as another process might
		batch.disk = func(op seam.Operation, path string, do func() error) error {
			steps = append(steps, op)
			return withoutSync(op, path, do)
		}
		err := batch.CreateAll(t.Context(), drafts)
		if drafts[0].Taken == nil || drafts[0].Stored || !drafts[1].Stored {
			t.Errorf("the first two drafts are %+v and %+v", drafts[0], drafts[1])
		}
		steps = slices.Compact(slices.Clone(steps))
		batch.disk = f.disk
		return err
	}))
	if want := []seam.Operation{seam.Write, seam.Sync, seam.Rename, seam.Sync}; !slices.Equal(steps[len(steps)-len(want):], want) {
		t.Errorf("the steps are %v", steps)
	}
	for _, id := range []TaskID{"NEW-0", "NEW-1", "NEW-19"} {
		f.must(f.mismatch(id))
		record, err := f.Load(id)
		f.must(err)
		together := f.git("rev-parse", string(traceRef(id))+"^{tree}")
		f.must(f.trace(t.Context(), record))
		if alone := f.git("rev-parse", string(traceRef(id))+"^{tree}"); alone != together {
			t.Errorf("%s: its trace is not that of its folder", id)
		}
	}
}

func TestDraftsTellWhichWereStoredBeforeAFailure(t *testing.T) {
	f := setUp(t)
	drafts := f.drafts(f.Ledger, 3)
	f.disk = func(op seam.Operation, path string, do func() error) error {
		if op == seam.Rename && strings.HasSuffix(path, "NEW-1") {
			return syscall.ENOSPC
		}
		return withoutSync(op, path, do)
	}
	if err := f.CreateAll(t.Context(), drafts); !errors.Is(err, syscall.ENOSPC) {
		t.Fatal(err)
	}
	for i, draft := range drafts {
		if _, err := f.Load(draft.Record.ID); draft.Stored != (i == 0) || draft.Stored != (err == nil) {
			t.Errorf("%s is stored: %t, and loads with %v", draft.Record.ID, draft.Stored, err)
		}
	}
	f.must(f.mismatch("NEW-0"))
}

func TestARowsFreeTextIsAllSearched(t *testing.T) {
	const row = `{"title":"a \"b\": \\","n":1,"empty":"","labels":["c","d:"],"origin":{"url":"e"`
	if got, want := stringValues([]byte(row)), `"a \"b\": \\"`+"\n\"c\"\n\"d:\"\n\"e\"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

package lock

import (
	"context"
	"errors"
	"testing"
	"time"
)

func TestALockHasOneHolder(t *testing.T) {
	locks := In(t.TempDir(), time.Millisecond)
	release, err := locks.TryAcquire("landing")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := locks.TryAcquire("landing"); !errors.Is(err, ErrBusy) {
		t.Errorf("without a wait: %v", err)
	}
	if _, err := locks.Acquire(t.Context(), "landing"); !errors.Is(err, ErrBusy) {
		t.Errorf("with a bounded wait: %v", err)
	}
	interrupted, interrupt := context.WithCancel(t.Context())
	if _, err := locks.Await(interrupted, "landing", interrupt); !errors.Is(err, context.Canceled) {
		t.Errorf("with an interrupted wait: %v", err)
	}

	other, err := locks.Await(t.Context(), "slots", func() { t.Error("a free lock was waited for") })
	if err != nil {
		t.Fatal(err)
	}
	other()
	next, err := locks.Await(t.Context(), "landing", release) // the holder lets go once the wait has begun
	if err != nil {
		t.Fatal(err)
	}
	next()
}

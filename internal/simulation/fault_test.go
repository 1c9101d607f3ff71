package simulation

import (
	"errors"
	"os"
	"syscall"

	"flow/internal/seam"
)

type faultKind string

const (
	failedWrite  faultKind = "failed write"
	shortWrite   faultKind = "short write"
	failedSync   faultKind = "failed sync"
	failedRename faultKind = "failed rename"
	fullDisk     faultKind = "full disk"
	crash        faultKind = "crash"
	crashInWrite faultKind = "crash in a write"
	editInGate   faultKind = "edit while a gate runs"
	noteInGate   faultKind = "note while a gate runs"
	failedFilter faultKind = "failed checkout filter"
)

var faultKinds = []weighted[faultKind]{
	{1, failedWrite}, {1, shortWrite}, {1, failedSync}, {1, failedRename}, {1, fullDisk}, {3, crash}, {2, crashInWrite}, {1, editInGate}, {1, noteInGate},
}

// failingFilter makes git fail at each text file that it writes in the main checkout, and nowhere else.
var failingFilter = []string{
	"GIT_CONFIG_COUNT=3", "GIT_CONFIG_KEY_0=filter.text.smudge", `GIT_CONFIG_VALUE_0=test -f .git && read -r line && echo "$line"`,
	"GIT_CONFIG_KEY_1=filter.text.clean", `GIT_CONFIG_VALUE_1=read -r line && echo "$line"`,
	"GIT_CONFIG_KEY_2=filter.text.required", "GIT_CONFIG_VALUE_2=true",
}

// fault strikes at the first fitting disk step once a number of steps have gone well.
type fault struct {
	kind    faultKind
	after   int
	percent int // of a write that arrives
}

// death is the panic that ends a crashed command. Its locks are released on the way out, as the kernel would.
type death struct{}

// faultyDisk is the disk of one command. It never syncs: no crash here loses the page cache.
type faultyDisk struct {
	fault
	steps  int
	struck bool
	dead   bool
}

func (d *faultyDisk) step(op seam.Operation, path string, do func() error) error {
	if d.dead {
		return syscall.EIO // to deferred clean-up
	}
	if op == seam.Sync {
		do = func() error { return nil }
	}
	if d.steps++; d.steps <= d.after || !d.strikes(op) {
		return do()
	}
	d.struck = true
	var err error
	if op == seam.Write && (d.kind == shortWrite || d.kind == crashInWrite || d.kind == fullDisk) {
		err = d.writePart(path, do)
	}
	switch d.kind {
	case crash, crashInWrite:
		d.dead = true
		panic(death{})
	case fullDisk:
		return errors.Join(syscall.ENOSPC, err)
	}
	return errors.Join(syscall.EIO, err)
}

func (d *faultyDisk) strikes(op seam.Operation) bool {
	switch d.kind {
	case fullDisk: // and stays full
		return op == seam.Write || op == seam.MakeDir
	case failedWrite, shortWrite, crashInWrite:
		return !d.struck && op == seam.Write
	case failedSync:
		return !d.struck && op == seam.Sync
	case failedRename:
		return !d.struck && op == seam.Rename
	}
	return d.kind == crash
}

func (d *faultyDisk) writePart(path string, write func() error) error {
	before := sizeOf(path)
	if err := write(); err != nil {
		return err
	}
	return os.Truncate(path, before+(sizeOf(path)-before)*int64(d.percent)/100)
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

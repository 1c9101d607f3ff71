package main

import (
	"os"
	"sync/atomic"

	"flow/internal/problem"
)

// checkedOutput is standard output. It remembers the first write that failed, so that no command need check its own.
type checkedOutput struct {
	file    *os.File
	failure atomic.Pointer[problem.Error]
}

func (o *checkedOutput) Write(content []byte) (int, error) {
	if len(content) == 0 { // a full disk refuses even that
		return 0, nil
	}
	written, err := o.file.Write(content)
	if err != nil {
		o.failure.CompareAndSwap(nil, problem.CannotRun.Errorf("the output is incomplete: %w", err).
			WithHint("Make room for it, or send it elsewhere. Whatever the command did stays done."))
	}
	return written, o.err()
}

// err returns the error for the first write that failed, or nil.
func (o *checkedOutput) err() error {
	if failure := o.failure.Load(); failure != nil {
		return failure
	}
	return nil
}

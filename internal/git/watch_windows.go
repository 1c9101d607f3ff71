package git

import "errors"

// A program can set any of a file's times here, so only a snapshot can tell.

func momentOf(_, _ string) Moment { return Moment{} }

func changedSince(Moment, string) bool { return true }

func survey(string, map[string]bool, Moment) (fingerprint, error) { return 0, errors.ErrUnsupported }

package text

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"
)

// MaxDocument is the most bytes that a spec, a contract or the config may have.
const MaxDocument = 1 << 20

var errNoFile = errors.New("it is a pipe or a device, and not a file")

// ReadDocument is ReadStart for a spec, a contract or the config.
func ReadDocument(path string) ([]byte, error) { return ReadStart(path, MaxDocument) }

// ReadStart reads no more of a stored file than it takes to see that it is over limit. A result longer than that is
// only the file's beginning. It refuses a pipe or a device, which might never end.
func ReadStart(path string, limit int64) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or a pipe would wait for its writer
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && !info.Mode().IsRegular() && !info.IsDir() { // reading a folder fails by itself
		return nil, &fs.PathError{Op: "read", Path: path, Err: errNoFile}
	}
	return io.ReadAll(io.LimitReader(file, limit+1))
}

// ErrTooLong is input past its limit.
var ErrTooLong = errors.New("it is too long")

// maxHeld is the most of a stream that is held in memory before it is known to end within its limit.
const maxHeld = 16 << 20

// ReadStream reads all of a stream. Past limit it returns ErrTooLong and only the beginning.
// What does not fit in maxHeld waits in a temporary file, so that an endless stream is refused in little memory.
func ReadStream(stream io.Reader, limit int64) ([]byte, error) {
	limited := &io.LimitedReader{R: stream, N: limit + 1}
	start, err := io.ReadAll(io.LimitReader(limited, maxHeld))
	switch {
	case err != nil:
		return nil, err
	case limited.N == 0:
		return start, ErrTooLong
	case len(start) < maxHeld:
		return start, nil
	}
	rest, err := os.CreateTemp("", "flow-input-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(rest.Name()) // at once where the system allows it, so that a kill leaves nothing
	defer func() { _, _ = rest.Close(), os.Remove(rest.Name()) }()
	size, err := io.Copy(rest, limited)
	if err != nil {
		return nil, err
	} else if limited.N == 0 {
		return start, ErrTooLong
	}
	whole := bytes.NewBuffer(slices.Grow(start, int(size)+bytes.MinRead))
	_, err = whole.ReadFrom(io.NewSectionReader(rest, 0, size))
	return whole.Bytes(), err
}

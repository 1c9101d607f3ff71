package relay

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
	"time"

	"flow/internal/lock"
)

// maxRequest is far above the longest note.
const maxRequest = 8 << 20

// Handler runs a request and returns its exit code. The request is the caller's word, and may be anything:
// one that cannot be read is empty.
type Handler func(ctx context.Context, request Request, stdout, stderr io.Writer) int

// Serve answers the calls in a folder, given from a checkout, until the context ends and they have all ended.
// No link in the checkout leads it to write elsewhere, and it overwrites no file.
func Serve(ctx context.Context, checkout, folder string, handle Handler) error {
	root, err := os.OpenRoot(checkout)
	if err != nil {
		return fmt.Errorf("open the agent's checkout: %w", err)
	}
	defer func() { _ = root.Close() }() // it only names a folder
	var calls sync.WaitGroup
	defer calls.Wait()
	for {
		entries, _ := fs.ReadDir(root.FS(), folder) // the first caller makes it
		for _, entry := range entries {
			c := call{root: root, dir: path.Join(folder, entry.Name())}
			if !c.has(requestFile) {
				continue
			}
			if stdout, err := c.create(stdoutFile); err == nil { // or it was taken before
				calls.Go(func() { c.answer(ctx, handle, stdout) })
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(Poll):
		}
	}
}

// call is the server's side of one call.
type call struct {
	root *os.Root
	dir  string
}

// has reports whether the call has a plain file of that name. To open a pipe would block.
func (c call) has(name string) bool {
	info, err := c.root.Lstat(path.Join(c.dir, name))
	return err == nil && info.Mode().IsRegular() && info.Size() <= maxRequest
}

func (c call) create(name string) (*os.File, error) {
	return c.root.OpenFile(path.Join(c.dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o666)
}

func (c call) isAwaited() bool {
	return c.has(waitingLock) && lock.At(filepath.Join(c.root.Name(), c.dir)).IsHeld(waitingLock)
}

// answer does nothing for a caller that has gone, or has spoiled its own folder.
func (c call) answer(ctx context.Context, handle Handler, stdout *os.File) {
	defer func() { _ = stdout.Close() }()
	stderr, err := c.create(stderrFile)
	if err != nil {
		return
	}
	defer func() { _ = stderr.Close() }()
	exit, err := c.create(exitFile)
	if err != nil {
		return
	}
	defer func() { _ = exit.Close() }()
	if !c.isAwaited() {
		return
	}

	var request Request
	if content, err := c.root.ReadFile(path.Join(c.dir, requestFile)); err != nil || json.Unmarshal(content, &request) != nil {
		request = Request{}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		for ctx.Err() == nil && c.isAwaited() {
			time.Sleep(Poll)
		}
		cancel()
	}()
	_, _ = fmt.Fprintln(exit, handle(ctx, request, stdout, stderr))
}

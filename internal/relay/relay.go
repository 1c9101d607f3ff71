// Package relay lets a sandboxed process have a command run outside its sandbox. It works through files alone,
// since some sandboxes allow no socket. Each call is a folder that the caller makes, and removes again.
package relay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"flow/internal/lock"
	"flow/internal/problem"
)

// The files of a call.
const (
	waitingLock = "waiting" // held by the caller, so that a call ends with it
	requestFile = "request.json"
	stdoutFile  = "stdout" // made by the server, as it takes the call
	stderrFile  = "stderr"
	exitFile    = "exit"
)

const (
	// Poll is how often each side looks for news.
	Poll = 40 * time.Millisecond
	// patience is how long a caller waits for its call to be taken.
	patience = 30 * time.Second
)

// Request is a command for the other side.
type Request struct {
	Command string   `json:"command"`
	Flags   []string `json:"flags,omitempty"` // the names of switches
	Text    []byte   `json:"text,omitempty"`
}

// Call has whoever serves a folder run a request. It copies the output as it comes, and returns the exit code.
func Call(ctx context.Context, folder string, request Request, stdout, stderr io.Writer) (int, error) {
	dir, hangUp, err := place(folder, request)
	if err != nil {
		return 0, fmt.Errorf("hand the command to flow run: %w", err)
	}
	defer hangUp()
	var copied [2]int64
	for started := time.Now(); ; {
		exit, _ := os.ReadFile(filepath.Join(dir, exitFile)) // before the output, which is then whole
		isTaken := follow(filepath.Join(dir, stdoutFile), &copied[0], stdout)
		follow(filepath.Join(dir, stderrFile), &copied[1], stderr)
		if code, isWhole := strings.CutSuffix(string(exit), "\n"); isWhole {
			return strconv.Atoi(code)
		}
		_, err := os.Stat(dir)
		if errors.Is(err, fs.ErrNotExist) || !isTaken && time.Since(started) > patience {
			return 0, problem.CannotRun.Errorf("flow run does not answer in %s", folder).
				WithHint("Try again. If that run has ended, give the command in a new shell.")
		}
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-time.After(Poll):
		}
	}
}

// place makes a call's folder. It makes the outer one too, which a clean-up of the checkout may have removed.
func place(folder string, request Request) (dir string, hangUp func(), err error) {
	content, err := json.Marshal(request)
	if err != nil {
		return "", nil, err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", nil, err
	}
	if err := os.WriteFile(filepath.Join(folder, ".gitignore"), []byte("*\n"), 0o666); err != nil {
		return "", nil, err
	}
	if dir, err = os.MkdirTemp(folder, "call-"); err != nil {
		return "", nil, err
	}
	release, err := lock.At(dir).TryAcquire(waitingLock)
	if err != nil {
		return "", nil, err
	}
	hangUp = func() {
		release()
		_ = os.RemoveAll(dir) // flow run removes what is left
	}
	draft := filepath.Join(dir, "draft")
	if err := errors.Join(os.WriteFile(draft, content, 0o666), os.Rename(draft, filepath.Join(dir, requestFile))); err != nil {
		hangUp()
		return "", nil, err
	}
	return dir, hangUp, nil
}

// follow copies what a file has gained, and reports whether the file exists.
func follow(path string, copied *int64, to io.Writer) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	gained, _ := io.Copy(to, io.NewSectionReader(file, *copied, 1<<62)) // the writer reports its own failure
	*copied += gained
	return true
}

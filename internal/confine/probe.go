package confine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/text"
)

const probeTimeout = 30 * time.Second

// probes holds the outcome of each probe, so that a process pays for it once.
var probes sync.Map // of probeKey to func() error

type probeKey struct {
	path   string
	nested bool
}

// innerSandbox asks bubblewrap for the namespaces that a client's own sandbox makes.
var innerSandbox = []string{"--unshare-user", "--unshare-pid", "--unshare-net", "--ro-bind", "/", "/", "--dev", "/dev", "--"}

// Check returns why no program can be confined here, or nil.
func Check(ctx context.Context, env proc.Env) error { return check(ctx, env, false) }

// CheckNesting returns why a confined program cannot start a sandbox of its own here, or nil.
func CheckNesting(ctx context.Context, env proc.Env) error { return check(ctx, env, true) }

func check(ctx context.Context, env proc.Env, nested bool) error {
	first := sync.OnceValue(func() error { return probe(context.WithoutCancel(ctx), env, nested) })
	outcome, _ := probes.LoadOrStore(probeKey{env.Get("PATH"), nested}, first)
	return outcome.(func() error)()
}

func probe(ctx context.Context, env proc.Env, nested bool) error {
	if runtime.GOOS != "linux" {
		return problem.CannotRun.Errorf("bubblewrap exists only on Linux").
			WithHint("Use the client's own sandbox, or run flow in a Linux virtual machine.")
	}
	if !env.Has(program) {
		return problem.CannotRun.Errorf("bubblewrap is not installed").
			WithHint("Install it, as with: apt install bubblewrap")
	}
	under := Command(env, nil)
	if nested {
		under = slices.Concat(under, under[:1], innerSandbox)
	}
	var stderr strings.Builder
	code, err := proc.Run(ctx, proc.Command{
		Args: proc.Shell(":"), Under: under, Dir: "/", Env: env, Stderr: &stderr, Timeout: probeTimeout,
	})
	if err == nil && code == 0 {
		return nil
	}
	if err == nil {
		err = errors.New(cmp.Or(text.Shorten(text.Line(strings.TrimSpace(stderr.String())), 200), fmt.Sprintf("exit %d", code)))
	}
	return problem.CannotRun.Errorf("bubblewrap does not start: %w", err).
		WithHint("Allow it to make namespaces, or start flow outside the container or sandbox that forbids them.")
}

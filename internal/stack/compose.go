package stack

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"flow/internal/proc"
)

// machineFaults are the engine's words for what is not the project's doing.
var machineFaults = []string{
	"cannot connect to the docker", "couldn't connect to docker", "error while fetching server api", "error during connect",
	"pull access denied", "toomanyrequests", "no such host", "dial tcp", "i/o timeout", "tls handshake", "temporary failure in name resolution",
	"failed to resolve reference", "failed to resolve source metadata", "get \"https://", "get https://",
	"no space left", "port is already allocated", "address already in use", "address pool", "pool overlaps", "declared as external",
}

// lostLayer has the engine's words for a cached layer that went away under a build, as when another task's images are removed.
var lostLayer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)failed to get digest|no such image: sha256|unknown parent image|failed to set parent|layer does not exist|parent snapshot \S+ does not exist`)
})

// errLostLayer is a build that failed for that reason.
var errLostLayer = machineFault("compose build failed: the engine removed a cached layer while it ran", "Run it again.")

// runCompose runs Compose on files, as if they were in the source's folder.
func (s *Stack) runCompose(ctx context.Context, source *Source, files []string, stdout, log io.Writer, args ...string) error {
	line := slices.Clone(s.compose)
	line = append(line, "--project-name", s.Project, "--project-directory", filepath.Dir(source.Files[0]))
	if source.EnvFile != "" {
		line = append(line, "--env-file", source.EnvFile)
	}
	for _, file := range files {
		line = append(line, "--file", file)
	}
	var said tail
	log = io.MultiWriter(log, &said)
	if stdout == nil {
		stdout = log
	}
	env := s.Env.With(map[string]string{"PWD": source.Dir, "COMPOSE_PROJECT_NAME": s.Project})
	code, err := proc.Run(ctx, proc.Command{Args: append(line, args...), Dir: source.Dir, Env: env, Stdout: stdout, Stderr: log})
	if err != nil || code == 0 {
		return err
	}
	return composeFailure(args[0], string(said))
}

// errNoService means that the profiles in use leave no service to start.
var errNoService = &ProjectError{"compose up failed: no service selected"}

// composeFailure turns the end of a failed command's output into an error of the right type. It reads Compose's
// words because Compose has the same exit code for all of these.
func composeFailure(command, output string) error {
	words := lastWords(output)
	if command == "up" && strings.Contains(words, "no service selected") {
		return errNoService
	}
	if command == "build" && lostLayer().MatchString(output) {
		return errLostLayer
	}
	message := fmt.Sprintf("compose %s failed: %s", command, words)
	for _, fault := range machineFaults {
		if strings.Contains(strings.ToLower(output), fault) {
			return machineFault(message, "Remove that cause.")
		}
	}
	return &ProjectError{message}
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const size = 2 << 10
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-size):]
	return len(p), nil
}

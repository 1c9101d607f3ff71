package worktree_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"flow/worktree"
)

// A task gets a checkout, which cannot be removed while it holds work that git does not.
func Example() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "example")
	check(err)
	defer func() { check(os.RemoveAll(folder)) }()
	repository, dir := filepath.Join(folder, "shop"), filepath.Join(folder, "tasks", "UP-412")
	git(folder, "init", repository)
	git(repository, "commit", "--allow-empty", "--message=Start")
	start := worktree.Hash(git(repository, "rev-parse", "HEAD"))

	task, err := worktree.Open(ctx, repository, dir, "flow/UP-412")
	check(err)
	check(task.Ensure(ctx, start))
	fmt.Println("on the branch", git(dir, "branch", "--show-current"))

	check(os.WriteFile(filepath.Join(dir, "cart.go"), []byte("package shop\n"), 0o666))
	aside := filepath.Join(folder, "aside") // for ignored files that cannot be had again
	_, err = task.Remove(ctx, start, aside)
	fmt.Println("removal refused:", err != nil)

	shelved, err := task.Shelve(ctx, "Unfinished work")
	check(err)
	_, err = task.Remove(ctx, shelved, aside)
	check(err)
	fmt.Println("exists:", task.Exists())
	fmt.Println("shelved:", git(repository, "ls-tree", "--name-only", string(shelved)))

	// Output:
	// on the branch flow/UP-412
	// removal refused: true
	// exists: false
	// shelved: cart.go
}

// git runs git in dir, with none of the user's settings, and returns what it printed.
func git(dir string, args ...string) string {
	identity := []string{"-c", "user.name=Ada", "-c", "user.email=ada@example.com"}
	command := exec.Command("git", append(identity, args...)...)
	command.Dir = dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	output, err := command.Output()
	check(err)
	return strings.TrimSpace(string(output))
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

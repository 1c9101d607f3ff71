package runner

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	sm "flow/statemachine"
)

// questionPath returns the file in which an agent may leave a question. It takes no right to run flow.
func questionPath(checkout string) string {
	return filepath.Join(checkout, project.CopiesFolder, project.QuestionFile)
}

// importQuestion records what an agent has left in its question file, if anything.
// Of a long one it keeps the start, since the agent is gone and cannot be told to shorten it.
func importQuestion(ctx context.Context, t *task.Session, checkout string, asker sm.Actor) error {
	path := questionPath(checkout)
	if !isRegularFile(path) {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("open the agent's question: %w", err)
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, task.MaxWords))
	if err != nil {
		return fmt.Errorf("read the agent's question: %w", err)
	}
	question := strings.ToValidUTF8(string(text.Normalize(content)), "\uFFFD")
	if strings.TrimSpace(question) == "" {
		return nil
	}
	return t.Ask(ctx, asker, question)
}

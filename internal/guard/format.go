package guard

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"time"

	"flow/internal/project"
	"flow/internal/text"
)

const formatTimeout = 20 * time.Second

// format speaks only if the agent's picture of the file may be out of date.
func (s *scene) format(ctx context.Context, place project.Location, path string) []string {
	if !s.settings.On("format") || !isProjects(place.Path) {
		return nil
	}
	before, errBefore := os.ReadFile(path)
	if os.IsNotExist(errBefore) {
		return nil
	}
	ran := false
	for _, formatter := range s.settings.Format {
		if len(formatter.Paths) == 0 || formatter.Paths.Cover(place.Path) {
			s.runConfigured(ctx, formatter.Run, place.Checkout, map[string]string{"FLOW_FILE": path}, formatTimeout) // the gates judge its complaints
			ran = true
		}
	}
	if !ran {
		return nil
	}
	switch after, errAfter := os.ReadFile(path); {
	case errBefore != nil || errAfter != nil:
		return []string{fmt.Sprintf("flow: a formatter ran on %s and may have changed it. Read it again before you edit it.", text.Line(place.Path))}
	case !bytes.Equal(before, after):
		return []string{fmt.Sprintf("flow: a formatter changed %s. Read it again before you edit it.", text.Line(place.Path))}
	}
	return nil
}

package stack

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Down stops and removes the containers and networks. Named volumes and images stay.
// It goes by labels, so it needs neither the checkout nor a Compose file that still loads.
func (s *Stack) Down(ctx context.Context) error {
	running, err := s.list(ctx, "container", "ls")
	if err != nil {
		return err
	}
	if err := s.each(ctx, running, "container", "stop"); err != nil { // a database may want to flush
		return err
	}
	return s.removeContainers(ctx)
}

// Wipe removes the containers, networks and volumes. Images stay.
func (s *Stack) Wipe(ctx context.Context) error {
	if err := s.removeContainers(ctx); err != nil {
		return err
	}
	return s.removeLabelled(ctx, "volume")
}

// Remove leaves nothing of the stack.
func (s *Stack) Remove(ctx context.Context) error {
	if err := s.Wipe(ctx); err != nil {
		return err
	}
	// By tag and not by id, so that an image which somebody has given a name of their own is kept.
	tags, err := s.listImages(ctx, "--format", "{{.Repository}}:{{.Tag}}")
	if err != nil {
		return err
	}
	tags = slices.DeleteFunc(tags, func(tag string) bool { return !strings.HasPrefix(tag, s.Project+"-") })
	if err := s.each(ctx, tags, "image", "rm"); err != nil {
		return err
	}
	earlier, err := s.listImages(ctx, "--quiet", "--filter", "dangling=true")
	if err != nil {
		return err
	}
	if err := s.each(ctx, earlier, "image", "rm"); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Dir(s.File()))
}

// listImages lists the images that were built for the stack. It asks up to three times, because the engine
// fails a listing during which any other image is removed, as when two tasks close at once.
func (s *Stack) listImages(ctx context.Context, options ...string) ([]string, error) {
	args := append([]string{"image", "ls", "--filter", "label=" + imageLabel + "=" + s.Project}, options...)
	for try := 1; ; try++ {
		listing, err := s.docker(ctx, args...)
		if err == nil || try == 3 {
			return strings.Fields(listing), err
		}
	}
}

func (s *Stack) removeContainers(ctx context.Context) error {
	containers, err := s.inspect(ctx)
	if err != nil {
		return err
	}
	if err := s.remove(ctx, containers); err != nil {
		return err
	}
	return s.removeLabelled(ctx, "network")
}

// isAnonymous goes by the name: once Compose has handed a volume to a second container, nothing else tells.
func isAnonymous(volume string) bool {
	return len(volume) == 64 && strings.Trim(volume, "0123456789abcdef") == ""
}

// remove takes the containers' anonymous volumes with them.
func (s *Stack) remove(ctx context.Context, containers []Container) error {
	var ids, anonymous []string
	written, _ := os.ReadFile(s.File())
	for _, container := range containers {
		ids = append(ids, container.id)
		for _, volume := range container.volumes {
			if isAnonymous(volume) && !bytes.Contains(written, []byte(volume)) {
				anonymous = append(anonymous, volume)
			}
		}
	}
	if err := s.each(ctx, ids, "container", "rm", "--force"); err != nil {
		return err
	}
	_ = s.each(ctx, anonymous, "volume", "rm", "--force") // refused for one that another's container uses, and then it is theirs
	return nil
}

func (s *Stack) removeLabelled(ctx context.Context, kind string) error {
	ids, err := s.list(ctx, kind, "ls")
	if err != nil {
		return err
	}
	return s.each(ctx, ids, kind, "rm")
}

func (s *Stack) each(ctx context.Context, ids []string, command ...string) error {
	if len(ids) == 0 {
		return nil
	}
	_, err := s.docker(ctx, append(command, ids...)...)
	return err
}

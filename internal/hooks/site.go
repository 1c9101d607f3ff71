package hooks

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"

	"flow/internal/git"
	"flow/internal/host"
)

// site is a client's settings file in one checkout.
type site struct {
	part
	entries
	file     string // in full, with its links followed
	checkout git.Checkout
	isMain   bool
	inside   string // the file's path in the checkout, or "" if a link leads out of it
	tracked  bool
	found    bool
	content  []byte
	receipt  *receipt
}

// sites reads every file before any is written, so that a refusal changes nothing. The main checkout's hooks are first.
func (p Project) sites(ctx context.Context, name host.Name) (sites []*site, err error) {
	for _, checkout := range p.checkouts() {
		for _, part := range partsOf(name) {
			site, err := p.site(ctx, part, checkout)
			if err != nil {
				return nil, err
			}
			sites = append(sites, site)
		}
	}
	return sites, nil
}

func (p Project) site(ctx context.Context, part part, checkout git.Checkout) (_ *site, err error) {
	file := physical(filepath.Join(checkout.Dir, filepath.FromSlash(part.path)))
	s := &site{part: part, file: file, checkout: checkout, isMain: checkout.Dir == p.Main.Dir}
	if inside, err := filepath.Rel(checkout.Dir, file); err == nil && filepath.IsLocal(inside) {
		s.inside = filepath.ToSlash(inside)
		if s.tracked, err = checkout.Tracks(ctx, s.inside); err != nil {
			return nil, err
		}
	}
	if s.content, s.found, err = readFile(file); err != nil {
		return nil, err
	}
	if s.entries, err = part.parse(file, s.content); err != nil {
		return nil, err
	}
	stateDir, err := checkout.PrivatePath(ctx, stateFolder)
	if err == nil {
		s.receipt, err = readReceipt(stateDir, part.receiptName)
	}
	return s, err
}

// isVisible reports whether a change to the file would show in git's status.
func (s *site) isVisible(ctx context.Context) (bool, error) {
	if s.inside == "" || s.tracked {
		return s.tracked, nil
	}
	ignored, err := s.checkout.Ignored(ctx, []string{s.inside})
	return len(ignored) == 0, err
}

func (s *site) install(ctx context.Context, program string, change *Change) error {
	visible, err := s.isVisible(ctx)
	if err != nil {
		return err
	}
	if visible && !s.isMain {
		if !s.strip(program) {
			change.note("%s has no %s for %s, since a change to %s would be in the task's diff. Commit that file on the base branch, then run flow update there.", s.checkout.Dir, s.holds, s.host, s.inside)
		}
		return nil
	}
	r := s.receipt
	if !r.exists() {
		r.Existed, r.MadeDir = s.found, !exists(filepath.Dir(s.file))
	}
	if !r.exists() || !bytes.Equal(s.content, r.Written) {
		r.Original = s.content
	}
	s.subscribe(program, r.Program)
	r.Program, r.Written = program, s.bytes()
	if err := r.save(); err != nil || bytes.Equal(r.Written, s.content) {
		return err
	}
	if visible {
		change.note("git does not ignore %s, so it must be committed: only then do the tasks' worktrees get the %s.", s.inside, s.holds)
	}
	change.Files = append(change.Files, s.file)
	return writeFile(s.file, r.Written, 0o644)
}

func (s *site) uninstall(program string, change *Change) error {
	r := s.receipt
	program = cmp.Or(r.Program, program)
	switch {
	case !s.strip(program):
	case s.tracked && !s.isMain:
		change.note("%s is left as it is committed, since a change would be in the task's diff.", s.file)
	default:
		if err := s.restore(program); err != nil {
			return err
		}
		change.Files = append(change.Files, s.file)
	}
	if r.MadeDir {
		s.removeEmptyFolders()
	}
	return r.discard()
}

// restore writes the stripped file: as its very bytes were, if it has not been edited since.
func (s *site) restore(program string) error {
	r := s.receipt
	original, err := s.parse(s.file, r.Original)
	hadFlows := err != nil || original.strip(program)
	switch {
	case s.isVacant() && !s.tracked && (!r.Existed || hadFlows):
		r.MadeDir = r.MadeDir || hadFlows && !s.isMain // it came as a copy of the main checkout's
		return removeFile(s.file)
	case r.Existed && !hadFlows && bytes.Equal(s.content, r.Written):
		return writeFile(s.file, r.Original, 0o644)
	}
	return writeFile(s.file, s.bytes(), 0o644)
}

// removeIfFlows removes a file that git does not track, and that is just as flow made it.
func (s *site) removeIfFlows() error {
	r := s.receipt
	if s.tracked || !r.exists() || r.Existed || !bytes.Equal(s.content, r.Written) || len(r.Original) > 0 {
		return nil
	}
	if err := removeFile(s.file); err != nil {
		return err
	}
	return r.discard()
}

// removeEmptyFolders removes the file's folder, and those above it in the checkout, unless the user has put something there.
func (s *site) removeEmptyFolders() {
	_ = os.Remove(filepath.Dir(s.file))
	for dir := path.Dir(path.Dir(s.inside)); dir != "."; dir = path.Dir(dir) {
		_ = os.Remove(filepath.Join(s.checkout.Dir, filepath.FromSlash(dir)))
	}
}

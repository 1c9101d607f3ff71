package terms

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flow/contract"
	"flow/internal/problem"
	"flow/internal/text"
	"flow/ledger"
)

// The limits on a task's check files. Each of them is also a document, with that limit.
const (
	maxCheckFiles     = 500
	maxCheckFileBytes = 8 << 20
)

// litter matches what editors and test runners leave beside a file. It is passed over, so that to look is no drift.
var litter = []string{".DS_Store", ".*.sw?", ".#*", "#*#", "*~", ".tmp-*", "__pycache__", ".pytest_cache"}

// ReadCheckFiles reads checks/ and held/ in a folder. Beside those that are sound,
// it returns an error of the kind BadInput that names each of the others.
func ReadCheckFiles(dir string) (contract.Files, error) {
	reader := &fileReader{dir: dir, taken: map[string]string{}}
	files := contract.Files{Open: reader.read(ledger.ChecksFolder), Held: reader.read(ledger.HeldFolder)}
	if reader.err != nil {
		return contract.Files{}, fmt.Errorf("read the check files: %w", reader.err)
	}
	if len(reader.faults) > 0 {
		return files, problem.BadInput.Errorf("%s", strings.Join(reader.faults, "\n")).
			WithHint("checks/ and held/ take plain files, each at its path in the repository.")
	}
	return files, nil
}

// fileReader gathers check files, and what is wrong with them.
type fileReader struct {
	dir          string
	count, bytes int
	taken        map[string]string // each path in the repository, by its lower case; a folder's ends in a slash
	faults       []string
	err          error
}

func (r *fileReader) read(folder string) []contract.File {
	root := filepath.Join(r.dir, folder)
	var files []contract.File
	err := filepath.WalkDir(root, func(full string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return err
		}
		if full == root {
			if !entry.IsDir() {
				r.refuse(full, "it must be a folder, and no link to one")
			}
			return nil
		}
		name := filepath.ToSlash(strings.TrimPrefix(full, root+string(filepath.Separator)))
		if !r.admits(full, name, entry) {
			return skip(entry)
		}
		if entry.IsDir() {
			return nil
		}
		file, err := readCheckFile(full, name, entry)
		if err != nil {
			return err
		}
		r.count++
		r.bytes += len(file.Content)
		switch {
		case len(file.Content) > text.MaxDocument:
			r.refuse(full, fmt.Sprintf("it is larger than %d MiB; have the test make bulky data", text.MaxDocument>>20))
		case r.count > maxCheckFiles, r.bytes > maxCheckFileBytes:
			r.refuse(root, fmt.Sprintf("a task may have %d check files, of %d MiB in all", maxCheckFiles, maxCheckFileBytes>>20))
			return fs.SkipAll
		default:
			files = append(files, file)
		}
		return nil
	})
	r.err = errors.Join(r.err, err)
	slices.SortFunc(files, func(a, b contract.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// admits reports whether a file or a folder is to be read, and notes why if it is refused.
func (r *fileReader) admits(full, name string, entry fs.DirEntry) bool {
	isLitter := slices.ContainsFunc(litter, func(pattern string) bool {
		matched, _ := path.Match(pattern, entry.Name())
		return matched
	})
	spelled, probe := name, name
	if entry.IsDir() {
		spelled, probe = name+"/", name+"/file"
	}
	rival, isTaken := r.taken[strings.ToLower(name)]
	switch {
	case isLitter:
	case entry.Type()&fs.ModeSymlink != 0:
		r.refuse(full, "it is a link, whose target would not be frozen; put a copy here")
	case !entry.IsDir() && !entry.Type().IsRegular():
		r.refuse(full, "it is no plain file")
	case !ledger.FitsInTrace(probe):
		r.refuse(full, "a name may not start with a dot, end in a dot, a space or .log, "+
			"or hold a backslash or a control character; rename it")
	case isTaken && rival != spelled:
		r.refuse(full, fmt.Sprintf("it clashes with %q; rename one of them", rival))
	default:
		r.taken[strings.ToLower(name)] = spelled
		return true
	}
	return false
}

func (r *fileReader) refuse(full, why string) {
	r.faults = append(r.faults, text.Line(full+": "+why))
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

// readCheckFile takes a script for executable whatever its mode, since modes do not travel between clones.
func readCheckFile(full, name string, entry fs.DirEntry) (contract.File, error) {
	info, err := entry.Info()
	if err != nil {
		return contract.File{}, err
	}
	content, err := text.ReadDocument(full)
	executable := info.Mode()&0o100 != 0 || bytes.HasPrefix(content, []byte("#!"))
	return contract.File{Path: name, Content: content, Executable: executable}, err
}

// InFolders returns check files with their paths from the task's folder, such as checks/tests/test_a.py.
func InFolders(files contract.Files) []contract.File {
	var all []contract.File
	add := func(folder string, list []contract.File) {
		for _, file := range list {
			file.Path = path.Join(folder, file.Path)
			all = append(all, file)
		}
	}
	add(ledger.ChecksFolder, files.Open)
	add(ledger.HeldFolder, files.Held)
	return all
}

// PathsInFolders returns the paths of InFolders.
func PathsInFolders(files contract.Files) []string {
	var paths []string
	for _, file := range InFolders(files) {
		paths = append(paths, file.Path)
	}
	return paths
}

// Transcribe returns all the check files as one text, each under a line with its path and size.
func Transcribe(files contract.Files) []byte {
	var page []byte
	for _, file := range InFolders(files) {
		page = fmt.Appendf(page, "-- %s (%s) --\n%s\n", file.Path, text.Count(len(file.Content), "byte"), file.Content)
	}
	return page
}

// checkFilesOnRecord returns what a freeze records of the check files.
// The held ones are one entry, since the author can read the log.
func checkFilesOnRecord(files contract.Files) []ledger.Evidence {
	var recorded []ledger.Evidence
	for _, file := range InFolders(contract.Files{Open: files.Open}) {
		recorded = append(recorded, ledger.Evidence{Path: file.Path, SHA256: ledger.DigestOf(file.Content)})
	}
	if held := (contract.Files{Held: files.Held}).Hash(); held != "" {
		recorded = append(recorded, ledger.Evidence{Path: ledger.HeldFolder, SHA256: ledger.Digest(held)})
	}
	return recorded
}

// WriteCheckFiles puts files under a folder, over any that are there. It follows no link out of the folder.
func WriteCheckFiles(dir string, files []contract.File) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return fmt.Errorf("write the check files: %w", err)
	}
	defer func() { _ = root.Close() }() // it only names a folder
	for _, file := range files {
		if err := file.WriteIn(root); err != nil {
			return fmt.Errorf("write the check file %s: %w", file.Path, err)
		}
	}
	return nil
}

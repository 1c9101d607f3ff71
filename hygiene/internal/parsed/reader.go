// Package parsed is what the readers that use tree-sitter have in common. A
// language supplies a Dialect, which finds the tests in one file's syntax.
package parsed

import (
	"errors"
	"fmt"
	"runtime"
	"sync"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/syntax"
	"flow/internal/text"
)

// ErrPanicked marks a file on which a Dialect panicked. That is a bug in the Dialect, whatever the file holds.
var ErrPanicked = errors.New("its reader failed")

// Dialect is a language with its usual test frameworks.
type Dialect interface {
	// Grammar returns the grammar for a path, or 0 for a file of another language.
	Grammar(path string) syntax.Grammar
	// IsTestFile reports whether the path alone says that a test runner would load it.
	IsTestFile(path string) bool
	// Matters reports whether a file of the language may hold tests or their helpers.
	Matters(source model.Source) bool
	// Supports reports whether an unchanged file may hold helpers of a changed test file.
	Supports(other, changed string) bool
	// Discover fills file.Tests, and may change file.Suite from the file's path.
	// It gives each test its Code, and Marks for the skips that are declared outside that code.
	// It runs for several files at once.
	Discover(file *model.File, root *syntax.Node)
}

// Reader is the model.Reader for a Dialect.
type Reader struct{ Dialect }

// Owns implements model.Reader.
func (r Reader) Owns(path string) bool { return r.Grammar(path) != 0 }

// Read implements model.Reader.
func (r Reader) Read(sources []model.Source) []*model.File {
	var files []*model.File
	var reading sync.WaitGroup
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, source := range sources {
		if !r.Owns(source.Path) || !r.Matters(source) {
			continue
		}
		file := &model.File{Path: source.Path, Suite: source.Path}
		files = append(files, file)
		slots <- struct{}{}
		reading.Go(func() {
			r.read(file, source.Content)
			<-slots
		})
	}
	reading.Wait()
	link(files)
	return files
}

func (r Reader) read(file *model.File, content []byte) {
	// Off the main goroutine a panic would end the process. The file is read by line instead.
	defer func() {
		if cause := recover(); cause != nil {
			file.Tests, file.Err = nil, fmt.Errorf("%w: %v", ErrPanicked, cause)
		}
	}()
	tree, err := syntax.Parse(r.Grammar(file.Path), string(text.Normalize(content)))
	if file.Err = err; err == nil {
		r.Discover(file, tree.Root)
	}
}

package hygiene

import (
	"maps"
	"slices"

	"flow/hygiene/internal/lines"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/skips"
)

// side is the tests of a diff, either before or after it, by path.
type side map[string]*model.File

func readSide(versions []*Version) side {
	var sources []model.Source
	for _, version := range versions {
		if version.isReadable() {
			sources = append(sources, model.Source{Path: version.Path, Content: version.Content})
		}
	}
	s := side{}
	for _, reader := range languages {
		// Skips are found a language at a time, so that only its syntax trees are in memory.
		files := side{}
		for _, file := range reader.Read(sources) {
			files[file.Path] = file
		}
		skips.Find(files.sorted())
		maps.Copy(s, files)
	}
	return s
}

// lacksSyntax reports whether a version may hold tests that no parser has read.
func (s side) lacksSyntax(version *Version) bool {
	if !version.isReadable() || version.isBinary() {
		return false
	}
	if file := s[version.Path]; file != nil {
		return file.Err != nil
	}
	return readerOf(version.Path) == nil && lines.IsTestFile(version.Path)
}

// readByLine leaves out a file that no runner would load, so that moving tests there loses them.
func (s side) readByLine(version *Version) {
	if version.isReadable() && (s[version.Path] != nil || IsTestFile(version.Path)) {
		file := lines.Read(model.Source{Path: version.Path, Content: version.Content})
		skips.Find([]*model.File{file})
		s[version.Path] = file
	}
}

func (s side) sorted() []*model.File {
	files := make([]*model.File, 0, len(s))
	for _, path := range slices.Sorted(maps.Keys(s)) {
		files = append(files, s[path])
	}
	return files
}

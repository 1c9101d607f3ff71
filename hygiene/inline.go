package hygiene

import (
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/blocks"
	"flow/hygiene/internal/strs"
)

// inlineMarks returns how the code begins that a language builds only for tests, without spaces.
func inlineMarks(name string) []string {
	switch path.Ext(name) {
	case ".rs":
		return []string{"#[cfg(test)]", "#[cfg(all(test,", "#[test]", "#[tokio::test", "#[rstest"}
	case ".js", ".jsx", ".mjs", ".ts", ".tsx", ".mts":
		return []string{"if(import.meta.vitest)"}
	case ".zig":
		return []string{`test"`, "test{"}
	case ".d":
		return []string{"unittest{", "unittest\n"}
	}
	return nil
}

// mixedFile is a file of code with tests in it, such as Rust's #[cfg(test)] modules.
type mixedFile struct {
	*blocks.Text
	tests []inlineBlock
	// ends holds the index of the line that closes each module of the code, and under "" the number of lines.
	ends map[string]int
}

type inlineBlock struct {
	blocks.Block
	module string
}

// readMixed takes a version that may be absent.
func readMixed(version *Version) mixedFile {
	m := mixedFile{Text: blocksOf(version)}
	m.ends = map[string]int{"": len(m.Lines)}
	m.find(m.Top(), "")
	return m
}

// mayMixTests is a cheap look that most files of code fail.
func (v *Version) mayMixTests() bool {
	if v == nil || inlineMarks(v.Path) == nil {
		return false
	}
	return strs.Contains(strings.ReplaceAll(v.text(), " ", ""), inlineMarks(v.Path)...)
}

func (m *mixedFile) find(among []blocks.Block, module string) {
	for _, block := range among {
		isMarked := slices.ContainsFunc(m.Code[block.From:block.Head+1], func(line string) bool {
			return strs.HasPrefix(strings.NewReplacer(" ", "", "\t", "").Replace(line), inlineMarks(m.Path)...)
		})
		words := identifiers(m.Code[block.Head])
		switch {
		case isMarked:
			m.tests = append(m.tests, inlineBlock{Block: block, module: module})
		case slices.Contains(words, "mod") && block.To > block.Head+1:
			inner := module + "::" + words[len(words)-1]
			m.ends[inner] = block.To - 1
			m.find(m.Inside(block), inner)
		}
	}
}

// testsAlone returns the file with its code blanked out, so that each test is on the line where it was.
func (m mixedFile) testsAlone() *blocks.Text {
	lines := slices.Repeat([]string{"\n"}, len(m.Lines))
	for _, block := range m.tests {
		copy(lines[block.From:], m.Lines[block.From:block.To])
	}
	return blocks.Read(m.Path, strings.Join(lines, ""))
}

// withTestsOf returns the file's code with another version's tests in place of its own.
// Those of a module that it lacks are left out, and then complete is false.
func (m mixedFile) withTestsOf(other mixedFile) (content []byte, complete bool) {
	lines := append(slices.Clone(m.Lines), "")
	for _, block := range m.tests {
		clear(lines[block.From:block.To])
	}
	complete = true
	for _, block := range slices.Backward(other.tests) {
		end, found := m.ends[block.module]
		if !found {
			complete = false
			continue
		}
		lines[end] = strings.Join(other.Lines[block.From:block.To], "") + lines[end]
	}
	return []byte(strings.Join(lines, "")), complete
}

func blocksOf(version *Version) *blocks.Text {
	if version == nil {
		return blocks.Read("", "")
	}
	return blocks.Read(version.Path, version.text())
}

package hygiene

import (
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/blocks"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// remainder is one version of a test file with some of its tests cut out.
// If the two sides of a change leave the same remainder, the tests that are left do as they did.
type remainder struct {
	*blocks.Text
	tests []*model.Test // the tests and cases that are written in the file
	isCut []bool        // for each line
	cuts  []blocks.Block
	// overcut holds the tests that are cut whole for the sake of one case.
	overcut []*model.Test
	// around holds the blocks that are left between the tests: imports, helpers, hooks and the like.
	around []blocks.Block
}

func uncut(text *blocks.Text, from side) *remainder {
	r := &remainder{Text: text, isCut: make([]bool, len(text.Lines))}
	for _, file := range from.sorted() {
		for test := range file.All() {
			if test.Position.Path == text.Path && !test.IsSupport() {
				r.tests = append(r.tests, test)
			}
		}
	}
	return r
}

// oldRemainder returns the base's version of a file less its excused tests.
// An excused case that changed and cannot be cut by itself, as when it shares a line, takes its test with it.
func (c *change) oldRemainder(text *blocks.Text, revised []*model.Test) *remainder {
	without := func(overcut []*model.Test) *remainder {
		r := uncut(text, c.before)
		r.overcut = overcut
		unwanted := func(test *model.Test) bool { return c.excuses.cover(test) || slices.Contains(overcut, test.Root()) }
		r.cutTests(r.Top(), unwanted, func(string) bool { return false }, false)
		return r
	}
	r := without(nil)
	var overcut []*model.Test
	for _, test := range revised {
		if !test.IsSupport() && c.excuses.cover(test) && !r.lacks(test) {
			overcut = append(overcut, test.Root())
		}
	}
	if overcut == nil {
		return r
	}
	return without(overcut)
}

// newRemainder returns the task's version of a file less its new and excused tests, and what it adds for them alone.
func (c *change) newRemainder(text *blocks.Text, old *remainder) *remainder {
	r := uncut(text, c.after)
	unwanted := func(test *model.Test) bool {
		before := c.tests.Partner(test)
		if before == nil { // a bare value that joins an old test may be an input to the rest of it
			root := c.tests.Partner(test.Root())
			return !test.Faceless || root == nil || c.excuses.cover(root) || slices.Contains(old.overcut, root)
		}
		return c.excuses.cover(before) || slices.Contains(old.overcut, before.Root())
	}
	r.cutTests(r.Top(), unwanted, func(head string) bool { return !slices.Contains(old.Lines, head) }, false)
	r.cutHelpers(wordSet(strings.Join(old.Code, "")))
	return r
}

// cutTests cuts the unwanted tests, and the groups that hold nothing else.
// A class or module that was there before stays, since other files may use it.
func (r *remainder) cutTests(among []blocks.Block, unwanted func(*model.Test) bool, isNew func(head string) bool, inTest bool) {
	for _, block := range among {
		var held []*model.Test
		for _, test := range r.tests {
			if block.Holds(test.Position.Line - 1) {
				held = append(held, test)
			}
		}
		if len(held) == 0 {
			if !inTest {
				r.around = append(r.around, block)
			}
			continue
		}
		isTest := slices.ContainsFunc(held, func(test *model.Test) bool { return test.Position.Line-1 <= block.Head })
		isGroup := slices.ContainsFunc(held, func(test *model.Test) bool { return test.Parent == nil })
		isNamespace := slices.ContainsFunc(identifiers(r.Code[block.Head]), func(word string) bool {
			return strs.Listed("class mod module namespace", word)
		})
		separable := isTest || isGroup && (!isNamespace || isNew(r.Lines[block.Head]))
		if separable && r.IsWhole(block) && !slices.ContainsFunc(held, func(test *model.Test) bool { return !unwanted(test) }) {
			r.cut(block)
			continue
		}
		r.cutTests(r.Inside(block), unwanted, isNew, inTest || isTest || !isGroup)
	}
}

// cutHelpers cuts each declaration of a name that the old file did not know and that something cut out uses.
// What is added and used by no name, such as a hook, is there to act on every test.
func (r *remainder) cutHelpers(known map[string]bool) {
	declared := map[string]bool{}
	for before := -1; before < len(r.cuts); {
		before = len(r.cuts)
		used := r.words(true)
		for _, block := range r.around {
			name, isMethod := r.Declares(block)
			if r.isCut[block.Head] || known[name] || !used[name] || isMethod && !declared[name] || r.isHook(block, name) {
				continue
			}
			declared[name] = true
			r.cut(block)
		}
	}
}

// isHook reports whether a declaration runs around tests that do not name it.
func (r *remainder) isHook(block blocks.Block, name string) bool {
	if strs.Listed("init TestMain", name) || strings.Contains(r.CodeOf(block), "autouse") {
		return true
	}
	return slices.ContainsFunc(r.tests, func(test *model.Test) bool {
		return !r.lacks(test) && slices.ContainsFunc(test.Hooks, func(hook *model.Test) bool {
			return hook != nil && hook.Position.Path == r.Path && block.Holds(hook.Position.Line-1)
		})
	})
}

func (r *remainder) cut(block blocks.Block) {
	r.cuts = append(r.cuts, block)
	for line := block.From; line < block.To; line++ {
		r.isCut[line] = true
	}
}

// lacks reports whether one of the file's tests was cut out.
func (r *remainder) lacks(test *model.Test) bool {
	line := test.Position.Line
	return 0 < line && line <= len(r.isCut) && r.isCut[line-1]
}

func (r *remainder) hasTests() bool {
	return slices.ContainsFunc(r.tests, func(test *model.Test) bool { return !r.lacks(test) })
}

// imports returns what the file imports, and marks the lines that do so.
func (r *remainder) imports() (found []blocks.Import, isImport []bool) {
	isImport = make([]bool, len(r.Lines))
	for _, block := range r.around {
		imported := r.Imports(block)
		found = append(found, imported...)
		for line := block.From; imported != nil && line < block.To; line++ {
			isImport[line] = true
		}
	}
	return found, isImport
}

// words returns the names in the lines that are cut, or in those that are left, apart from imports.
func (r *remainder) words(cut bool) map[string]bool {
	lines := r.Lines // a string may hold code
	if path.Ext(r.Path) == ".go" {
		lines = r.Code
	}
	_, isImport := r.imports()
	var code strings.Builder
	for line, text := range lines {
		if r.isCut[line] == cut && !isImport[line] && !r.IsComment(line) {
			code.WriteString(text)
		}
	}
	return wordSet(code.String())
}

// substance returns the lines that are left, less imports and those that cannot bear on a test.
func (r *remainder) substance() []string {
	_, isImport := r.imports()
	var lines []string
	for line, text := range r.Lines {
		code := r.Trimmed(line)
		isNote := r.IsComment(line) && r.Indent(line) == 0 && !strings.HasPrefix(text, "//go:")
		isPreamble := strings.HasPrefix(code, "package ") || r.isOnlyText(line)
		if !r.isCut[line] && !isImport[line] && !r.IsBlank(line) && !isNote && !isPreamble {
			lines = append(lines, text)
		}
	}
	return lines
}

// isOnlyText reports whether a line is part of a docstring, or of a directive such as "use strict", that opens the file.
func (r *remainder) isOnlyText(line int) bool {
	return len(r.around) > 0 && r.around[0].Holds(line) && strings.Trim(r.CodeOf(r.around[0]), "\"; \n") == ""
}

// differsFrom reports whether the old tests that are left, in this file or any other, may act otherwise than in old.
func (r *remainder) differsFrom(old *remainder) bool {
	return !slices.Equal(r.substance(), old.substance()) || r.importsDiffer(old) || r.patchesImport(old)
}

// importsDiffer allows for imports that serve only what is cut out.
func (r *remainder) importsDiffer(old *remainder) bool {
	had, _ := old.imports()
	has, _ := r.imports()
	left, cut := r.words(false), r.words(true)
	lost := func(one blocks.Import) bool { return !slices.Contains(has, one) && (one.Name == "" || left[one.Name]) }
	intrudes := func(one blocks.Import) bool {
		switch {
		case slices.Contains(had, one) || strings.HasPrefix(one.Source, "__future__ "):
			return false
		case one.Name == "": // it is the usual way to import in some languages
			return len(old.Lines) > 0 || !strings.HasSuffix(one.Source, "*") && path.Ext(r.Path) != ".rb"
		}
		return left[one.Name] || !cut[one.Name]
	}
	return slices.ContainsFunc(had, lost) || slices.ContainsFunc(has, intrudes)
}

// patchesImport reports whether a new test assigns to a part of something imported, which outlasts that test.
func (r *remainder) patchesImport(old *remainder) bool {
	imported, _ := r.imports()
	for line, text := range r.Lines {
		target, _, assigns := strings.Cut(r.Trimmed(line), " = ")
		if !r.isCut[line] || !assigns || slices.Contains(old.Lines, text) {
			continue
		}
		if slices.ContainsFunc(imported, func(one blocks.Import) bool {
			return one.Name != "" && strs.HasPrefix(target, one.Name+".", one.Name+"[")
		}) {
			return true
		}
	}
	return false
}

// source returns what is left as a file that loads: it lacks the imports that only the cut tests used.
func (r *remainder) source() string {
	lines := slices.Clone(r.Lines)
	left, cut := r.words(false), r.words(true)
	isSpent := func(one blocks.Import) bool { return cut[one.Name] && !left[one.Name] }
	for _, block := range r.around {
		imported := r.Imports(block)
		switch {
		case !slices.ContainsFunc(imported, isSpent):
		case !slices.ContainsFunc(imported, func(one blocks.Import) bool { return !isSpent(one) }):
			clear(lines[block.From:block.To])
		default:
			for _, one := range imported {
				if isSpent(one) {
					r.dropImport(lines[block.Head:block.To], one)
				}
			}
		}
	}
	return r.withoutCuts(lines)
}

// withoutCuts joins lines, which stand for the file's own, less those that are cut out.
func (r *remainder) withoutCuts(lines []string) string {
	lines = slices.Clone(lines)
	for _, block := range r.cuts {
		clear(lines[block.From:block.To])
		if path.Ext(r.Path) == ".py" && r.Indent(block.Head) > 0 && strs.Contains(r.Code[block.Head], "def ", "class ", "with ") {
			lines[block.Head] = r.Lines[block.Head][:r.Indent(block.Head)] + "pass\n"
		}
	}
	return strings.Join(lines, "")
}

// dropImport takes one name out of the lines of a statement that imports several.
func (r *remainder) dropImport(lines []string, one blocks.Import) {
	if path.Ext(r.Path) == ".go" {
		if at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, `"`+one.Source+`"`) }); at >= 0 {
			lines[at] = ""
		}
		return
	}
	if strings.Contains(one.Source, " as ") || strings.Contains(one.Source, ": ") {
		return
	}
	for i, line := range lines {
		for _, spelling := range [][2]string{{" %,", ""}, {"{%,", "{"}, {"(%,", "("}, {", %\n", "\n"}, {", % ", " "}, {", %}", "}"}, {", %)", ")"}} {
			line = strings.Replace(line, strings.Replace(spelling[0], "%", one.Name, 1), spelling[1], 1)
		}
		lines[i] = line
	}
}

func wordSet(code string) map[string]bool {
	set := map[string]bool{}
	for _, word := range identifiers(code) {
		set[word] = true
	}
	return set
}

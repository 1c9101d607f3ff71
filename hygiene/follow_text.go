package hygiene

import (
	"slices"
	"strings"

	"flow/hygiene/internal/blocks"
	"flow/hygiene/internal/model"
)

// keepsWhatIsUnread compares as text what the model leaves out of a test: its types and its decorators.
func (f *following) keepsWhatIsUnread(old *model.Test, heirs []*model.Test) bool {
	text := f.old[old.Position.Path]
	block, _ := text.BlockAt(old.Position.Line - 1)
	known := wordSet(strings.Join(old.Names(), " "))
	for _, test := range append([]*model.Test{old}, old.Cases...) {
		for node := range test.Code.All() {
			known[node.Text] = true
		}
	}
	for _, heir := range heirs {
		home := f.now[heir.Position.Path]
		if home == nil || f.keysMatter && !slices.Equal(heir.Names(), old.Names()) {
			return false
		}
		own, _ := home.BlockAt(heir.Position.Line - 1)
		for _, word := range identifiers(home.CodeOf(own)) {
			known[word] = true
		}
		for _, mark := range home.Marks(own) {
			if !slices.Contains(text.Marks(block), mark) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(identifiers(text.CodeOf(block)), func(word string) bool {
		isType := word[0] >= 'A' && word[0] <= 'Z'
		return isType && !known[word] && !f.code.Breaks(word)
	})
}

// hasCodeOf reports whether a test or helper is written in the tests' part of the file.
func (r *remainder) hasCodeOf(test *model.Test) bool {
	_, found := r.BlockAt(test.Position.Line - 1)
	return found
}

// keepsSetUp reports whether the code around a file's tests only follows the change, or gains what no old test uses.
func (f *following) keepsSetUp(edit TestEdit) bool {
	old, now := f.old[""], f.now[""]
	if edit.Before != nil {
		old = f.old[edit.Before.Path]
	}
	if edit.After != nil {
		now = f.now[edit.After.Path]
	}
	if !f.keepsImports(old, now) || now.patchesImportOf(old) {
		return false
	}
	added := now.setUp(f.after, f.tests.Partner)
	for _, block := range old.setUp(f.before, f.tests.Partner) {
		at := slices.IndexFunc(added, func(other blocks.Block) bool { return f.sameTokens(old.Tokens(block), now.Tokens(other)) })
		if at >= 0 {
			added = slices.Delete(added, at, at+1)
		} else if name, _ := old.Declares(block); (name == "" || old.isHook(block, name)) && !f.isMoved(old, block, f.now, false) {
			return false
		}
	}
	return !slices.ContainsFunc(added, func(block blocks.Block) bool {
		return !f.isFresh(now, block) && (edit.Before != nil || !f.isMoved(now, block, f.old, true))
	})
}

// setUp returns the blocks between a file's tests, less the imports and the helpers that are on both sides.
// The model compares those helpers.
func (r *remainder) setUp(from side, partner func(*model.Test) *model.Test) []blocks.Block {
	return slices.DeleteFunc(slices.Clone(r.around), func(block blocks.Block) bool {
		isHelper := from[r.Path] != nil && slices.ContainsFunc(from[r.Path].Tests, func(test *model.Test) bool {
			return block.From < test.Position.Line && test.Position.Line <= block.Head+1 && partner(test) != nil
		})
		return isHelper || r.Imports(block) != nil || strings.HasPrefix(r.Trimmed(block.Head), "package ") || r.isOnlyText(block.Head)
	})
}

// patchesImportOf is patchesImport for any line that the old file lacks, unless that file assigned to the same thing.
func (r *remainder) patchesImportOf(old *remainder) bool {
	fresh := *r
	fresh.isCut = make([]bool, len(r.Lines))
	for line := range r.Lines {
		target, _, _ := strings.Cut(r.Trimmed(line), " = ")
		fresh.isCut[line] = target != r.Trimmed(line) && !slices.ContainsFunc(old.Code, func(had string) bool { return strings.Contains(had, target+" = ") })
	}
	return fresh.patchesImport(old)
}

// isMoved reports whether a block is also among the files of the other side of the change.
func (f *following) isMoved(r *remainder, block blocks.Block, others map[string]*remainder, othersAreOld bool) bool {
	for _, other := range others {
		for _, twin := range other.around {
			old, now := r.Tokens(block), other.Tokens(twin)
			if othersAreOld {
				old, now = now, old
			}
			if f.sameTokens(old, now) {
				return true
			}
		}
	}
	return false
}

// isFresh reports whether a block declares something that is used by its name, which no old test knew.
func (f *following) isFresh(r *remainder, block blocks.Block) bool {
	name, _ := r.Declares(block)
	return f.words[name] > 1 && f.oldWords[name] == 0 && !f.code.Adds(name) && !r.isHook(block, name) && !startsTests(r.Path)
}

// keepsImports lets a name that old code used come from elsewhere only if the change has put it there.
func (f *following) keepsImports(old, now *remainder) bool {
	had, _ := old.imports()
	has, _ := now.imports()
	used := now.words(false)
	for _, one := range had {
		if !slices.Contains(has, one) && used[one.Name] && !slices.ContainsFunc(identifiers(one.Source), f.code.Breaks) {
			return false
		}
	}
	return !slices.ContainsFunc(has, func(one blocks.Import) bool {
		isKnown := slices.Contains(had, one)
		for _, other := range f.old {
			if imported, _ := other.imports(); old.Path == "" && slices.Contains(imported, one) {
				isKnown = true
			}
		}
		isHarmless := one.Name != "" && f.oldWords[one.Name] == 0 && used[one.Name]
		return !isKnown && !isHarmless && !slices.ContainsFunc(identifiers(one.Source), func(word string) bool {
			return f.code.Adds(word) || f.code.Moves(word)
		})
	})
}

// sameTokens reports whether code differs only by new names, and by the arguments that new signatures ask for.
func (f *following) sameTokens(old, now []string) bool {
	for len(old) > 0 && len(now) > 0 {
		if old[0] != now[0] && !f.code.Renames(old[0], now[0]) {
			return false
		}
		change := f.code.Calls(old[0], now[0])
		old, now = old[1:], now[1:]
		if !change.Parameters || len(old) == 0 || len(now) == 0 || old[0] != "(" || now[0] != "(" {
			continue
		}
		oldEnd, end := blocks.Closing(old, 0), blocks.Closing(now, 0)
		had, has := blocks.Items(old[1:oldEnd]), blocks.Items(now[1:end])
		if len(has)-len(had) > change.Added || slices.ContainsFunc(had, func(argument []string) bool {
			return !slices.ContainsFunc(has, func(other []string) bool {
				isNamed := len(other) > 2 && (other[1] == ":" || other[1] == "=")
				return f.sameTokens(argument, other) || isNamed && f.sameTokens(argument, other[2:])
			})
		}) {
			return false
		}
		old, now = old[oldEnd:], now[end:]
	}
	return len(old) == len(now)
}

// Package api works out what a change does to the names and signatures that code declares.
// It reads words and brackets, so it serves any language.
package api

import (
	"path"
	"slices"
	"strings"
	"sync"

	"flow/hygiene/internal/blocks"
	"flow/hygiene/internal/model"
)

// Change is the declarations of the changed code, before and after.
type Change struct {
	before, after map[string][]declaration
	// surplus says how much more often the code had each word than it has.
	surplus func() map[string]int
}

// declaration is one place that gives a name its meaning. The words of a file's path are declared by that file.
type declaration struct {
	path      string
	signature *signature // nil for all but a function
	opening   []string   // the first tokens after the name, up to the next function
}

// Compare takes the changed files of code on each side of a change.
func Compare(before, after []model.Source) *Change {
	surplus := sync.OnceValue(func() map[string]int {
		counts := map[string]int{}
		for weight, sources := range map[int][]model.Source{1: before, -1: after} {
			for _, source := range sources {
				for _, word := range blocks.Words(string(source.Content)) {
					counts[word] += weight
				}
			}
		}
		return counts
	})
	return &Change{before: declaredBy(before), after: declaredBy(after), surplus: surplus}
}

// Retires reports whether the code uses a name less than it did, whoever declares it.
func (c *Change) Retires(name string) bool { return c.surplus()[name] > 0 }

func declaredBy(sources []model.Source) map[string][]declaration {
	declared := map[string][]declaration{}
	for _, source := range sources {
		for _, word := range blocks.Words(strings.TrimSuffix(source.Path, path.Ext(source.Path))) {
			declared[word] = append(declared[word], declaration{path: source.Path})
		}
		for name, one := range declarationsIn(source) {
			declared[name] = append(declared[name], one)
		}
	}
	return declared
}

// Declares reports whether a changed file has a name, on either side.
func (c *Change) Declares(name string) bool { return len(c.before[name])+len(c.after[name]) > 0 }

// Removes reports whether the code lost a name, or one of the functions that share it.
func (c *Change) Removes(name string) bool { return exceeds(c.before[name], c.after[name]) }

// Adds is the opposite of Removes.
func (c *Change) Adds(name string) bool { return exceeds(c.after[name], c.before[name]) }

func exceeds(some, others []declaration) bool {
	return len(some) > 0 && len(others) == 0 || len(signaturesOf(some)) > len(signaturesOf(others))
}

// Renames reports whether one name may have taken the place of another.
func (c *Change) Renames(old, now string) bool { return c.Removes(old) && c.Adds(now) }

// Supersedes reports whether the code gains one name, and keeps another as an alias of it.
func (c *Change) Supersedes(old, now string) bool {
	return c.Adds(now) && slices.ContainsFunc(c.after[old], func(alias declaration) bool { return slices.Contains(alias.opening, now) })
}

// Moves reports whether a name left one file and came to another.
func (c *Change) Moves(name string) bool {
	return leaves(c.before[name], c.after[name]) && leaves(c.after[name], c.before[name])
}

func leaves(from, to []declaration) bool {
	return slices.ContainsFunc(from, func(old declaration) bool {
		return !slices.ContainsFunc(to, func(now declaration) bool {
			return now.path == old.path && (now.signature == nil) == (old.signature == nil)
		})
	})
}

// Breaks reports whether code that uses a name may have to be rewritten.
func (c *Change) Breaks(name string) bool {
	return c.Removes(name) || c.Moves(name) || c.Calls(name, name) != CallChange{}
}

// CallChange is how the calls of a function have to change. A new optional parameter or overload changes none.
type CallChange struct {
	Parameters bool
	// Added counts the further arguments that a call needs.
	Added int
	// Unchecked says that the language would still take the old calls.
	Unchecked bool
	// Result says that it returns another type, an error or a promise.
	Result bool
}

// Calls compares a function's signatures under its old and its new name, which may be the same.
func (c *Change) Calls(old, now string) (change CallChange) {
	had, has := signaturesOf(c.before[old]), signaturesOf(c.after[now])
	for _, was := range had {
		for _, is := range has {
			if slices.Contains(has, was) || old == now && slices.Contains(had, is) {
				continue
			}
			change.Parameters = change.Parameters || was.parameters != is.parameters
			change.Result = change.Result || was.result != is.result
			change.Added = max(change.Added, is.required-was.required)
			change.Unchecked = is.unchecked
		}
	}
	return change
}

// LosesError reports whether the Go function of some name in a folder returns what it did, less an error.
func (c *Change) LosesError(folder, name string) bool {
	results := func(all []declaration) []string {
		own := slices.DeleteFunc(slices.Clone(all), func(one declaration) bool { return one.signature == nil || path.Dir(one.path) != folder })
		if len(own) != 1 {
			return []string{""} // a method may have the name too
		}
		return blocks.Words(own[0].signature.result)
	}
	return slices.Equal(results(c.before[name]), append(results(c.after[name]), "error"))
}

func signaturesOf(declarations []declaration) []signature {
	var signatures []signature
	for _, one := range declarations {
		if one.signature != nil {
			signatures = append(signatures, *one.signature)
		}
	}
	return signatures
}

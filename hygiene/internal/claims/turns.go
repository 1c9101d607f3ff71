package claims

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

// Turn is what a test does for one row of a table, with the row's values put in.
type Turn struct {
	// Steps holds all that it computes, claims and calls.
	Steps []*model.Node
	// Claims holds those of them that can fail the test.
	Claims []*model.Node
}

// turn is a Turn made ready for searching.
type turn struct {
	words  []string
	claims []claim
}

// turnsOf returns the turns of a test. It returns none unless the test has gained rows, and those can be followed.
func turnsOf(revision Revision, world Surroundings) []turn {
	const most = 500
	rows := countRows(revision.After)
	if rows <= countRows(revision.Before) || rows > most {
		return nil
	}
	var turns []turn
	for _, followed := range world.Turns(revision.After) {
		words := model.New(model.Block, 0, followed.Steps...).Words()
		if slices.Contains(words, model.Zero) { // a field that the row leaves out
			words = append(words, "", "0")
		}
		slices.Sort(words)
		one := turn{words: slices.Compact(words)}
		for _, code := range followed.Claims {
			one.claims = append(one.claims, newClaim(code))
		}
		turns = append(turns, one)
	}
	return turns
}

func countRows(test *model.Test) (count int) {
	for _, table := range test.Tables {
		count += len(table.Rows)
	}
	for _, child := range test.Cases {
		count += countRows(child)
	}
	return count
}

// anyHas reports whether one of the turns has all of some values.
func anyHas(turns []turn, values []string) bool {
	return slices.ContainsFunc(turns, func(one turn) bool { return !slices.ContainsFunc(values, one.lacks) })
}

// lacks reports whether a value is written nowhere in the turn. All but a short one may be a part of a longer text.
func (t turn) lacks(value string) bool {
	const short = 4
	return !slices.ContainsFunc(t.words, func(word string) bool { return word == value || len(value) > short && strings.Contains(word, value) })
}

// checks reports whether the turn may check what an old claim did: the same field, and a result rather than its error.
func (t turn) checks(old claim) bool {
	field := old.field()
	return slices.ContainsFunc(t.claims, func(made claim) bool {
		hasField := field == "" || made.field() == "" || slices.Contains(made.code.Words(), field)
		return hasField && (!made.mayBeAboutAnError() || old.mayBeAboutAnError())
	})
}

// mayBeAboutAnError reports whether the claim compares one of a call's several results with nil.
func (c claim) mayBeAboutAnError() bool {
	return c.expected.Equal(model.Nil(0)) && c.subject.Is(model.Member) && c.field() == ""
}

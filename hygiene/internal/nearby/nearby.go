// Package nearby picks out of a long list the few items that may correspond to an item of another,
// so that comparing two lists takes linear time.
package nearby

import "slices"

const (
	// short is the length up to which a list is searched whole.
	short = 100
	// reach is how many items to either side of a place are near it, and how many may have a word that is rare.
	reach = 8
	// most bounds the items that are picked for their words.
	most = 48
)

// Index is a list, and the words that its items have.
type Index[T any] struct {
	items  []T
	having map[string][]int
}

// New indexes items. It asks for their words only if there are many.
func New[T any](items []T, words func(T) []string) Index[T] {
	index := Index[T]{items: items, having: map[string][]int{}}
	if len(items) <= short {
		return index
	}
	for i, item := range items {
		for _, word := range words(item) {
			if had := index.having[word]; len(had) <= reach && !slices.Contains(had, i) {
				index.having[word] = append(had, i)
			}
		}
	}
	return index
}

// Near returns, in their order, the items that share a rare word with another item or stand at about its place,
// which is from 0 to 1. Of a short list it returns all. The caller must not change the result.
func (x Index[T]) Near(place float64, words func() []string) []T {
	if len(x.items) <= short {
		return x.items
	}
	var picked []int
	for _, word := range words() {
		if having := x.having[word]; len(having) <= reach && len(picked) < most {
			picked = append(picked, having...)
		}
	}
	middle := int(place * float64(len(x.items)))
	for i := max(0, middle-reach); i < min(len(x.items), middle+reach); i++ {
		picked = append(picked, i)
	}
	slices.Sort(picked)
	var near []T
	for _, i := range slices.Compact(picked) {
		near = append(near, x.items[i])
	}
	return near
}

package model

import "testing"

func TestExceedsCountsEveryNode(t *testing.T) {
	code := Length(1, Ident(1, "x"))
	if !code.Exceeds(2) || code.Exceeds(3) || (*Node)(nil).Exceeds(0) {
		t.Errorf("%s has three nodes, and nil has none", code)
	}
}

package terms

import (
	"testing"

	"flow/ledger"
)

func TestCountCheckpoints(t *testing.T) {
	tests := []struct {
		name, plan  string
		done, total int
	}{
		{"no plan", "", 0, 0},
		{"every kind of item", "- [x] a\n* [X] b\n+ [ ] c\n  1. [ ] d\n2) [] e", 2, 5},
		{"begun is not done", "- [-] a\n- [~] b\n", 0, 2},
		{"an optional one counts once ticked", "- [ ]* a\n- [x]* b\n", 1, 1},
		{"code blocks", "```md\n- [x] a\n```\n- [ ] b\n~~~\n- [ ] c\n~~~\n", 0, 1},
		{"links and prose", "- [x](url)\n[x] a\n-[x] b\n", 0, 0},
		{"a file from Windows", "\ufeff- [x] a\r\n- [ ]\r\n", 1, 2},
	}
	for _, test := range tests {
		if got := CountCheckpoints([]byte(test.plan)); got != (ledger.Checkpoints{Done: test.done, Total: test.total}) {
			t.Errorf("%s: got %+v, want %d of %d", test.name, got, test.done, test.total)
		}
	}
}

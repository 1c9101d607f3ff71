package ui

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
)

func withoutCommands(t *testing.T, lines string) string {
	t.Helper()
	var log strings.Builder
	if _, err := io.WriteString(WithoutCommands(&log), lines); err != nil {
		t.Fatal(err)
	}
	return log.String()
}

func TestNoLinePassesForACommand(t *testing.T) {
	for lines, want := range map[string]string{
		"::error::x\n":                ": :error::x\n",
		"a\n \t\u00a0::add-mask::x\n": "a\n \t\u00a0: :add-mask::x\n",
		"a\r::notice::x\n":            "a\r: :notice::x\n",
		"see ###[error]x\n":           `see ##\u0023[error]x` + "\n",
		"tests/a.py::test_a ## x\n":   "tests/a.py::test_a ## x\n",
	} {
		if got := withoutCommands(t, lines); got != want {
			t.Errorf("%q became %q, want %q", lines, got, want)
		}
	}
}

func TestJSONKeepsItsMeaningWithoutCommands(t *testing.T) {
	var got string
	if err := json.Unmarshal([]byte(withoutCommands(t, `"::a \\##[b]"`)), &got); err != nil || got != `::a \##[b]` {
		t.Errorf("it reads as %q, %v", got, err)
	}
}

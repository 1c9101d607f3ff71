package settings

import (
	"strings"
	"testing"
)

func TestScriptLosesACheck(t *testing.T) {
	for after, want := range map[string]string{
		"nice -n 5 pytest":                  "",
		"flock lock uv run pytest":          "",
		"pytest || exit 1":                  "",
		"pytest || pytest":                  "",
		"set -e; pytest; echo done":         "",
		"set -o pipefail; pytest | tee log": "",
		"if ! pytest; then exit 1; fi":      "",
		"T=pytest; time $T":                 "",
		"nice pytest -k fast":               "now runs with -k fast",
		"pytest || echo no >log":            "|| echo no >log",
		"true || pytest":                    "it never runs",
		"pytest; echo done":                 "a later command decides the status",
		"pytest | tee log":                  "a pipe hides its status",
		"pytest &":                          "its status is ignored",
		"if pytest; then echo yes; fi":      "it is only a condition",
		"exit 0; pytest":                    "it comes after an exit",
		"echo $(pytest)":                    "is gone",
	} {
		old := &Source{Path: "scripts/test.sh", Text: "pytest\n"}
		now := &Source{Path: "scripts/test.sh", Text: after + "\n"}
		var messages []string
		for _, loss := range Compare([]Edit{{old, now}}, nil, nil) {
			messages = append(messages, loss.Message)
		}
		if got := strings.Join(messages, "; "); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", after, got, want)
		}
	}
}

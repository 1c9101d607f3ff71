package testrun

import (
	"testing"
)

func TestWhichLinesLeaveOutputAlone(t *testing.T) {
	for command, want := range map[string]bool{
		"cd a && go test ./... 2>&1":     true,
		"echo x | make test":             true,
		"sh -c 'go test'":                true,
		"go test | tee log":              true,
		"go test | tee log | wc":         false,
		"go test | tee log >copy":        false,
		"go test | grep PASS":            false,
		"{ make; } >log":                 false,
		`test -n "$(./check.sh)"`:        false,
		"env A=1 sh -ec 'go test |wc'":   false,
		"go vet ./... && go build ./...": true,
		"go test $(git ls-files) <input": true,
		"go vet ./... 2>vet.log":         false,
		"diff want <(go test)":           false,
		`sh -c "$CHECK"`:                 false,
		"sudo sh -c 'go test | wc'":      false,
		"pnpm run test | wc":             false,
		"exec >log; go test":             false,
		"go test '":                      false,
	} {
		if got := !filtersOutput(command); got != want {
			t.Errorf("%q leaves its output alone: %v", command, got)
		}
	}
}

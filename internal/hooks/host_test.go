package hooks

import "testing"

func TestOnlyFlowsHandlersAreStripped(t *testing.T) {
	const (
		before = `{"hooks":{"Stop":[{"hooks":[{"command":"flow hook claude"},{"command":"gitflow hook claude"}]},{"matcher":"","hooks":[{"command":"flow","args":["hook","claude"]}]}]}}`
		after  = `{"hooks":{"Stop":[{"hooks":[{"command":"gitflow hook claude"}]}]}}`
	)
	s, err := parseSettings("claude", "settings.json", []byte(before))
	if err != nil {
		t.Fatal(err)
	}
	if s.strip("flow"); s.source != after {
		t.Errorf("got %s", s.source)
	}
}

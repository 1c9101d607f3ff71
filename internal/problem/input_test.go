package problem

import "testing"

func TestOneOf(t *testing.T) {
	const list = "Give one of: feature, bug."
	tests := []struct{ word, want, message, hint string }{
		{word: "bug", want: "bug"},
		{word: " Feature ", want: "feature"},
		{word: "", message: "--type is missing", hint: list},
		{word: "featrue", message: `--type "featrue" is not known`, hint: "Did you mean feature? " + list},
		{word: "100%d sure", message: `--type "100%d sure" is not known`, hint: list},
	}
	for _, test := range tests {
		got, err := OneOf(test.word, "--type", []string{"feature", "bug"})
		if got != test.want || (err == nil) != (test.message == "") {
			t.Fatalf("%q: got %q, %v", test.word, got, err)
		}
		if err == nil {
			continue
		}
		if shown := Explain(err); shown.Kind != BadInput || shown.Message != test.message || shown.Hint != test.hint {
			t.Errorf("%q: got %#v", test.word, shown)
		}
	}
}

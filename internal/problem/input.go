package problem

import (
	"strings"

	"flow/internal/text"
)

// OneOf matches a user's word against a closed list, ignoring case. source says how the user gave it, such as a flag.
func OneOf[S ~string](word, source string, choices []S) (S, error) {
	names := make([]string, len(choices))
	for i, choice := range choices {
		if strings.EqualFold(strings.TrimSpace(word), string(choice)) {
			return choice, nil
		}
		names[i] = string(choice)
	}
	hint := "Give one of: " + strings.Join(names, ", ") + "."
	if word == "" {
		return "", BadInput.Errorf("%s is missing", source).WithHint("%s", hint)
	}
	if nearest, plausible := text.Nearest(word, choices); plausible {
		hint = "Did you mean " + string(nearest) + "? " + hint
	}
	return "", BadInput.Errorf("%s %q is not known", source, word).WithHint("%s", hint)
}

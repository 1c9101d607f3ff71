package skips

import (
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// soundsLikeSkip judges by its name a call of a helper that is out of view.
func soundsLikeSkip(call *model.Node) bool {
	name := strings.ToLower(strings.ReplaceAll(strings.TrimSuffix(call.Word(), "!"), "_", ""))
	if call.Text != model.MayAssert {
		return isOwnFunction(call) && plainlySkips(name)
	}
	// The call is given the test's handle, so less is needed of its name.
	// With nothing to check, requireDocker(t) can only be asking about its surroundings.
	takesOnlyHandle := len(call.Kids) == 1
	return strs.HasPrefix(name, "skip", "maybeskip", "musthave", "needs") || strings.HasSuffix(name, "orskip") ||
		takesOnlyHandle && strs.HasPrefix(name, "need", "require") && !strings.HasPrefix(name, "requireno")
}

// plainlySkips accepts skip_if_offline and connectOrSkip, and not a parser's skipSpace or skipIf.
func plainlySkips(name string) bool {
	for _, prefix := range []string{"skipif", "skipunless", "skipwithout", "skipwhen"} {
		if rest, found := strings.CutPrefix(name, prefix); found && rest != "" {
			return true
		}
	}
	return strings.HasPrefix(name, "maybeskip") || strings.HasSuffix(name, "orskip")
}

// isOwnFunction reports whether a call is of a plain function, or of a method of the test's own class.
func isOwnFunction(call *model.Node) bool {
	callee := call.Kid(0)
	return callee.Is(model.Name) || callee.Is(model.Member) && strs.OneOf(callee.Kid(0).Dotted(), "self", "this", "cls")
}

package git

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// maxRecalled bounds the bytes of the answers that are kept, for a command that runs for days.
const maxRecalled = 8 << 20

// answers holds what git has said about objects, which never change.
type answers struct {
	mutex  sync.Mutex
	byArgs map[string]string
	size   int
}

// recall is run for a question that only the given objects decide. It asks git once, unless that fails.
// It keeps nothing about a name such as HEAD, or in a shallow repository, whose history can grow.
func (c Checkout) recall(ctx context.Context, about []Hash, args ...string) (string, error) {
	common := c.direct().common
	if c.known == nil || common == "" || slices.ContainsFunc(about, func(hash Hash) bool { return !hash.isSHA1() }) || exists(filepath.Join(common, "shallow")) {
		return c.run(ctx, args...)
	}
	question := common + "\x00" + strings.Join(args, "\x00")
	if answer, found := c.known.get(question); found {
		return answer, nil
	}
	answer, err := c.run(ctx, args...)
	if err == nil {
		c.known.put(question, answer)
	}
	return answer, err
}

func (a *answers) get(question string) (answer string, found bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	answer, found = a.byArgs[question]
	return answer, found
}

func (a *answers) put(question, answer string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	size := len(question) + len(answer)
	if a.byArgs == nil || a.size+size > maxRecalled {
		a.byArgs, a.size = map[string]string{}, 0
	}
	a.byArgs[question] = answer
	a.size += size
}

package terms

import (
	"regexp"
	"strings"
	"sync"

	"flow/internal/text"
	"flow/ledger"
)

// checkbox matches a list item with a box. A star after the box is Kiro's mark for an optional task.
var checkbox = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[-*+]|\d+[.)])\s+\[([ xX~-]?)\](\*?)(?:\s|$)`)
})

// maxPlan is as much of a plan as is read.
const maxPlan = 8 << 20

// CheckpointsOf counts the boxes in a task's plan. Without a plan there are none.
func CheckpointsOf(owner *ledger.Task) ledger.Checkpoints {
	plan, _ := text.ReadStart(owner.Path(ledger.PlanFile), maxPlan)
	return CountCheckpoints(plan)
}

// CountCheckpoints counts the boxes in a plan, outside its code blocks. An optional one counts only once it is ticked.
func CountCheckpoints(plan []byte) ledger.Checkpoints {
	var count ledger.Checkpoints
	inCodeBlock := false
	for line := range strings.Lines(string(text.Normalize(plan))) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			inCodeBlock = !inCodeBlock
		}
		box := checkbox().FindStringSubmatch(line)
		if inCodeBlock || box == nil {
			continue
		}
		ticked, optional := strings.EqualFold(box[1], "x"), box[2] != ""
		if ticked {
			count.Done++
		}
		if ticked || !optional {
			count.Total++
		}
	}
	return count
}

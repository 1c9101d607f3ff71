package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyTheProjectsFilesAreFormatted(t *testing.T) {
	s := newSite(t)
	s.configure(`format: [{run: 'echo formatted > "$FLOW_FILE"'}]`)
	for name, want := range map[string]string{".flowconfig": "formatted\n", ".flow-task/spec.md": "typed\n"} {
		file := filepath.Join(s.b, name)
		s.write(file, "typed\n")
		input := fmt.Sprintf(`{"hook_event_name":"PostToolUse","cwd":%q,"tool_name":"Write","tool_input":{"file_path":%q}}`, s.b, file)
		Hook{Host: "claude", World: s.world}.Answer(t.Context(), strings.NewReader(input))
		if got, err := os.ReadFile(file); string(got) != want {
			t.Errorf("%s holds %q, %v", name, got, err)
		}
	}
}

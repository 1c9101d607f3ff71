package guard

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"flow/internal/host"
	"flow/ledger"
)

const (
	repeatLimit = 5
	sessionLife = 7 * 24 * time.Hour
)

// memory is what the hooks of one agent session keep between calls. Losing it loses only a warning.
type memory struct {
	Call   string          `json:"call"`   // a digest of the last one
	Counts map[string]int  `json:"counts"` // of it in a row, by event, since a host may send several for one call
	Warned int             `json:"warned"` // the count at the last warning
	Tasks  []ledger.TaskID `json:"tasks"`  // whose worktrees it has written to
}

func (s *scene) sessionsDir() string {
	return filepath.Join(s.project.Main.CommonDir, "flow", "sessions")
}

func (s *scene) memoryFile() string {
	return filepath.Join(s.sessionsDir(), digestOf(s.Session)+".json")
}

func digestOf(value string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(value))) }

func (s *scene) recall() (m memory) {
	content, _ := os.ReadFile(s.memoryFile())
	if json.Unmarshal(content, &m) != nil {
		return memory{}
	}
	return m
}

// remember notes a tool call, and warns if the agent is going round in circles.
func (s *scene) remember() (warnings []string) {
	if s.Session == ProbeSession {
		return nil
	}
	m := s.recall()
	for _, dir := range s.foldersWorkedIn() {
		if task := s.project.LocationOf(dir).Task; task != nil && !slices.Contains(m.Tasks, task.ID) {
			m.Tasks = append(m.Tasks, task.ID)
		}
	}
	if !s.Duplicate {
		if call := digestOf(s.Call); call != m.Call || m.Counts == nil {
			m.Call, m.Counts, m.Warned = call, map[string]int{}, 0
		}
		m.Counts[s.Name]++
	}
	if count := m.Counts[s.Name]; count >= m.Warned+repeatLimit && s.settings.On("repeat") && s.TakesContext() {
		m.Warned = count
		warnings = append(warnings, fmt.Sprintf("flow: this is the same tool call %d times in a row. It will not answer differently: change your approach, or ask.", count))
	}
	if content, err := json.Marshal(m); err == nil && os.MkdirAll(s.sessionsDir(), 0o777) == nil {
		_ = os.WriteFile(s.memoryFile(), content, 0o666)
	}
	return warnings
}

// foldersWorkedIn returns where a call changes files or opens an obligation. Looking around is no work.
func (s *scene) foldersWorkedIn() (folders []string) {
	for _, path := range s.Writes {
		folders = append(folders, filepath.Dir(host.Within(s.Dir, path)))
	}
	if s.task == nil { // else other-worktree keeps the shell to that task
		for _, path := range s.actions().Changed() {
			folders = append(folders, filepath.Dir(path))
		}
		for _, obligation := range s.project.Config.Obligations {
			folders = append(folders, s.runsOf(obligation.AfterCommand).Folders()...)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func (s *scene) forgetOldSessions() {
	entries, _ := os.ReadDir(s.sessionsDir())
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && s.hook.World.Now().Sub(info.ModTime()) > sessionLife {
			_ = os.Remove(filepath.Join(s.sessionsDir(), entry.Name()))
		}
	}
}

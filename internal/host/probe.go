package host

import (
	"cmp"
	"encoding/json"
	"strings"

	"flow/internal/text"
)

// Act is something that an agent does, for a probe to send to a hook. One of Shell, Write, Read and Finish is set.
type Act struct {
	Shell       string
	Write, Read string // a file's full path
	Finish      string // the last message of a turn
	Planning    bool   // the agent is in plan mode

	Session, Dir string
}

// CanReport reports whether the client's payloads can tell an act from others.
func (h *Hooks) CanReport(act Act) bool {
	isQuestion := strings.HasSuffix(act.Finish, "?")
	return (!act.Planning || !h.hidesPlanMode) && (!isQuestion || !h.hidesLastMessage)
}

// Sample returns the payload that the client would send for an act, and the name of the tool that it would use.
func (h *Hooks) Sample(event EventType, act Act) (payload []byte, tool string) {
	sent := commonSample{Event: event.Name, Session: act.Session, Cwd: act.Dir, LastMessage: act.Finish}
	if act.Planning {
		sent.Mode = planMode
	}
	if act.Finish == "" {
		sent.Tool, sent.Input = h.toolCall(act)
	}
	payload, _ = json.Marshal(h.protocol.sample(act, sent)) // strings always encode
	return payload, sent.Tool
}

// toolCall chooses the client's tool for an act. Without a tool for files, it writes by a patch and reads by the shell.
func (h *Hooks) toolCall(act Act) (tool string, input map[string]string) {
	switch {
	case act.Write != "" && h.firstTool(writesFile) != "":
		return h.firstTool(writesFile), map[string]string{"file_path": act.Write, "content": "probe\n"}
	case act.Write != "":
		patch := "*** Begin Patch\n*** Add File: " + act.Write + "\n+probe\n*** End Patch\n"
		return h.firstTool(appliesPatch), map[string]string{"command": patch}
	case act.Read != "" && h.firstTool(readsFile) != "":
		return h.firstTool(readsFile), map[string]string{"file_path": act.Read}
	}
	return h.firstTool(runsCommand), map[string]string{"command": cmp.Or(act.Shell, "cat "+text.ShellWord(act.Read))}
}

func (h *Hooks) firstTool(kind toolKind) string {
	for _, tool := range h.Tools {
		if tool.kind == kind {
			return tool.Name
		}
	}
	return ""
}

// Response is the output of a hook that exited with 0 or with BlockingExit.
type Response struct {
	Blocking bool   // it exited with BlockingExit
	Stdout   string // empty, or one JSON object
	Stderr   string
}

// BlockingExit is the exit code by which a hook can refuse without a reply.
const BlockingExit = 2

func (r Response) members() object {
	var members object
	_ = json.Unmarshal([]byte(r.Stdout), &members) // no output has no members
	return members
}

// Ruling is how a client takes a hook's response.
type Ruling struct {
	Refuses bool
	Missing string // what the client needs and the hook did not print
	Harm    string // what the hook does that it never should
}

// Judge reads a hook's response to an event as the client does.
func (h *Hooks) Judge(event EventType, response Response) Ruling {
	return h.protocol.judge(event, response)
}

package host

// This file has the shapes of payloads and replies that several clients share.
// A client's protocol uses these functions as they are, or wraps them where it differs.

const (
	eventKey = "hook_event_name"
	planMode = "plan"
)

func readCommonPayload(members object) payload {
	return payload{
		event:       members.text(eventKey),
		session:     members.text("session_id"),
		subagent:    members.text("agent_id"),
		cwd:         members.text("cwd"),
		planMode:    members.text("permission_mode") == planMode,
		lastMessage: member[*string](members, "last_assistant_message"),
		tool:        members.text("tool_name"),
		input:       members["tool_input"],
		output:      string(members["tool_response"]) + members.text("error"),
	}
}

// commonSample is a payload that a probe sends.
type commonSample struct {
	Event       string            `json:"hook_event_name"`
	Session     string            `json:"session_id"`
	Cwd         string            `json:"cwd"`
	Tool        string            `json:"tool_name,omitempty"`
	Input       map[string]string `json:"tool_input,omitempty"`
	Mode        string            `json:"permission_mode,omitempty"`
	LastMessage string            `json:"last_assistant_message,omitempty"`
}

func writeCommonSample(_ Act, sent commonSample) any { return sent }

type commonReply struct {
	Decision string          `json:"decision,omitempty"`
	Reason   string          `json:"reason,omitempty"`
	Specific *commonSpecific `json:"hookSpecificOutput,omitempty"`
	ForUser  string          `json:"systemMessage,omitempty"`
}

type commonSpecific struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

// writeCommonReply says nothing where there is no objection, since "allow" would skip the user's own prompt.
func writeCommonReply(event Event, answer Answer) any {
	reply := commonReply{ForUser: answer.forUser()}
	switch context := answer.context(); {
	case answer.HoldBack != "":
		reply.Decision = "block"
		reply.Reason = answer.HoldBack
	case answer.Deny != "":
		reply.Specific = &commonSpecific{Event: event.Name, Decision: "deny", Reason: answer.Deny}
	case answer.Ask != "":
		reply.Specific = &commonSpecific{Event: event.Name, Decision: "ask", Reason: answer.Ask}
	case context != "":
		reply.Specific = &commonSpecific{Event: event.Name, Context: context}
	case reply.ForUser == "":
		return nil
	}
	return reply
}

func judgeCommonReply(event EventType, response Response) Ruling {
	reply := response.members()
	switch {
	case response.Blocking:
		return Ruling{Refuses: true}
	case event.Moment == AtStop:
		return Ruling{Refuses: reply.text("decision") == "block" && reply.text("reason") != ""}
	}
	specific := member[object](reply, "hookSpecificOutput")
	return Ruling{Refuses: specific.text("hookEventName") == event.Name && specific.text("permissionDecision") == "deny"}
}

func always(Event) bool { return true }

func never(Event) bool { return false }

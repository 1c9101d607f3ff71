package config

import (
	"cmp"
	"strings"
	"time"
)

const (
	defaultMaxBundle    = 400_000
	defaultMaxTime      = 4 * time.Hour
	defaultModelContext = 8192
	defaultModelTimeout = 5 * time.Minute
)

// Agents are the models' CLIs that flow starts. One that is not configured is nil.
type Agents struct {
	Developer, Reviewer, Adviser *Agent
	Local                        *LocalModel
}

// Agent is a preset, a command, or a preset with its command line replaced.
type Agent struct {
	Preset  string
	Command string
	Args    []string
	Model   string
	Actor   string // empty for the default
	Timeout time.Duration

	Unconfined bool
}

// LocalModel is a small model behind an HTTP endpoint.
type LocalModel struct {
	Model    string
	URL, API string // empty unless the file says
	Context  int    // in tokens
	Timeout  time.Duration
}

// Review bounds what the blind reviewer is sent.
type Review struct {
	Omit     Globs
	MaxBytes int
}

// Run bounds what flow run does without a person.
type Run struct {
	Approval bool
	MaxTime  time.Duration
	MaxCost  float64 // none if 0
}

func (r *reader) agents(section *value) Agents {
	return Agents{
		Developer: r.agent(section.find("developer")), Reviewer: r.agent(section.find("reviewer")),
		Adviser: r.agent(section.find("adviser")), Local: r.localModel(section.get("local")),
	}
}

func (r *reader) agent(setting entry) *Agent {
	section := setting.value
	if len(section.entries) == 0 {
		return nil
	}
	agent := &Agent{
		Preset: section.get("preset").text, Command: strings.TrimSpace(section.get("command").text), Args: section.get("args").texts(),
		Model: section.get("model").text, Actor: section.get("actor").text, Timeout: r.timeout(section.get("timeout")),
		Unconfined: section.get("confine").isFalse(),
	}
	switch prefix, _, _ := strings.Cut(agent.Actor, ":"); {
	case section.find("preset").line == 0 && section.find("command").line == 0:
		r.problems.add(setting.line, "agents.%s needs a preset or a command", setting.key)
	case agent.Command != "" && (agent.Model != "" || len(agent.Args) > 0):
		r.problems.add(setting.line, "agents.%s has a command, which is the whole command line; move model and args into it", setting.key)
	case prefix == "human", prefix == "ollama" && setting.key != "adviser":
		r.problems.add(section.find("actor").line, "the %s cannot act as %s; write another prefix, as in script:mine", setting.key, quote(agent.Actor))
	}
	return agent
}

func (r *reader) localModel(section *value) *LocalModel {
	if !section.get("model").isSet() {
		return nil
	}
	return &LocalModel{
		Model: section.get("model").text, URL: section.get("url").text, API: section.get("api").text,
		Context: cmp.Or(int(section.get("context").number), defaultModelContext), Timeout: r.timeoutOr(section.get("timeout"), defaultModelTimeout),
	}
}

func (r *reader) review(section *value) Review {
	return Review{Omit: r.globs(section.get("omit")), MaxBytes: cmp.Or(int(section.get("max_bytes").number), defaultMaxBundle)}
}

func (r *reader) run(section *value) Run {
	return Run{Approval: !section.get("approval").isFalse(), MaxTime: r.timeoutOr(section.get("max_time"), defaultMaxTime), MaxCost: section.get("max_cost").number}
}

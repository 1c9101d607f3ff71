package config

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"flow/hygiene"
	"flow/internal/text"
)

const maxFileSize = text.MaxDocument

// Parse reads a config file and fills in the defaults. A fault in the file is
// reported as an *Error.
func Parse(content []byte) (*Config, error) {
	if len(content) > maxFileSize {
		return nil, errorAt(1, "the file is over 1 MiB; move long commands into scripts")
	}
	source, err := text.Decode(content)
	if bad, ok := errors.AsType[*text.EncodingError](err); ok {
		return nil, errorAt(bad.Line, "this is %s; save the file as UTF-8", bad.Fault())
	} else if err != nil {
		return nil, err
	}
	document, err := parseYAML(source)
	if err != nil {
		return nil, err
	}
	if err := checkVersion(document); err != nil {
		return nil, err
	}
	schema, err := configSchema()
	if err != nil {
		return nil, err
	}
	var r reader
	schema.check(document, "", &r.problems)
	config := r.config(document)
	if err := r.problems.err(); err != nil {
		return nil, err
	}
	return config, nil
}

// checkVersion comes first because a newer format may have keys that this
// build would misreport as mistakes.
func checkVersion(document *value) error {
	if document.kind == kindNull {
		return errorAt(1, `the file is empty; start it with "version: %d"`, formatVersion)
	}
	if version := document.get("version"); version.number > formatVersion && version.kind == kindInteger {
		return errorAt(version.line, "version %s is newer than this flow, which reads version %d; upgrade flow", version.text, formatVersion)
	}
	return nil
}

// reader builds a Config from values that have been held against the schema.
// Those that failed read as absent, so no mistake is reported twice.
type reader struct{ problems problems }

func (r *reader) config(document *value) *Config {
	return &Config{
		Version:      formatVersion,
		Base:         document.get("base").text,
		Concurrency:  cmp.Or(int(document.get("concurrency").number), defaultConcurrency),
		MaxAttempts:  cmp.Or(int(document.get("max_attempts").number), defaultMaxAttempts),
		Actors:       document.get("actors").texts(),
		Gates:        r.gates(document.get("gates")),
		Env:          r.env(document.get("env")),
		CheckTimeout: r.timeout(document.get("check_timeout")),
		Hygiene:      r.hygiene(document.get("hygiene")),
		Proof:        cmp.Or(hygiene.Severity(document.get("proof").text), hygiene.Error),
		Mutation:     cmp.Or(hygiene.Severity(document.get("mutation").text), hygiene.Error),
		TestFiles:    r.globs(document.get("test_files")),
		Worktrees:    r.worktrees(document.get("worktrees")),
		Stack:        r.stack(document.get("stack")),
		StackTimeout: r.timeout(document.get("stack").get("timeout")),
		Land:         cmp.Or(Strategy(document.get("land").get("strategy").text), Merge),
		Agents:       r.agents(document.get("agents")),
		Review:       r.review(document.get("review")),
		Run:          r.run(document.get("run")),
		Hooks:        r.hooks(document.get("hooks")),
		Obligations:  r.obligations(document.get("obligations")),
		Trackers:     r.trackers(document.get("trackers")),
		RequireLabel: strings.TrimSpace(document.get("require_label").text),
		Notify:       strings.TrimSpace(document.get("notify").text),

		CommitTemplate: r.commitTemplate(document.get("commit").get("template")),
	}
}

func (r *reader) timeout(setting *value) time.Duration { return r.timeoutOr(setting, defaultTimeout) }

func (r *reader) timeoutOr(setting *value, usual time.Duration) time.Duration {
	if !setting.isSet() {
		return usual
	}
	timeout, err := time.ParseDuration(setting.text)
	if err != nil || timeout <= 0 {
		r.problems.add(setting.line, "the timeout %s is out of range; write one such as 10m", quote(setting.text))
	}
	return timeout
}

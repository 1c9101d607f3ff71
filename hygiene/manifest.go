package hygiene

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"strings"

	"flow/hygiene/internal/strs"
)

// withOldRunnerSettings returns a project's manifest as the task has it, but with the base's settings for the test
// runner. It returns nil if those are the same, or if the file is no manifest.
func withOldRunnerSettings(file File) []byte {
	if file.After == nil {
		return nil
	}
	switch old, now := file.Before.text(), file.After.text(); path.Base(file.After.Path) {
	case "package.json":
		return withOldPackageSettings(old, now)
	case "pyproject.toml", "setup.cfg", "tox.ini":
		oldSettings, _ := splitPytestSections(old)
		settings, rest := splitPytestSections(now)
		if strings.TrimSpace(settings) != strings.TrimSpace(oldSettings) {
			return []byte(rest + "\n" + oldSettings)
		}
	}
	return nil
}

func splitPytestSections(source string) (settings, rest string) {
	var parts [2]strings.Builder
	current := &parts[1]
	for line := range strings.Lines(source) {
		switch {
		case strs.HasPrefix(line, "[tool.pytest]", "[tool.pytest.", "[tool:pytest]", "[pytest]"):
			current = &parts[0]
		case strings.HasPrefix(line, "["):
			current = &parts[1]
		}
		current.WriteString(line)
	}
	return parts[0].String(), parts[1].String()
}

// jsonObject leaves its values as they are written, since the order within some of them has a meaning.
type jsonObject map[string]json.RawMessage

func withOldPackageSettings(oldSource, source string) []byte {
	old, now := readObject([]byte(oldSource)), readObject([]byte(source))
	if old == nil || now == nil {
		return nil
	}
	oldScripts, scripts := readObject(old["scripts"]), readObject(now["scripts"])
	restored := now.restore(old, func(key string) bool { return strs.Listed("jest mocha ava", key) })
	// A script that is new stays, unless npm runs it unasked.
	isOldCheck := func(name string) bool { return IsCheckName(name) && (oldScripts[name] != nil || name == "pretest") }
	if scripts != nil && scripts.restore(oldScripts, isOldCheck) {
		now["scripts"] = scripts.encode()
		restored = true
	}
	if !restored {
		return nil
	}
	return now.encode()
}

// readObject returns nil for anything but a JSON object.
func readObject(source []byte) jsonObject {
	var object jsonObject
	if err := json.Unmarshal(source, &object); err != nil {
		return nil
	}
	return object
}

// restore gives the picked keys their old values, and reports whether any had another.
func (o jsonObject) restore(old jsonObject, picks func(key string) bool) bool {
	before := o.encode()
	maps.DeleteFunc(o, func(key string, _ json.RawMessage) bool { return picks(key) })
	for key, value := range old {
		if picks(key) {
			o[key] = value
		}
	}
	return !bytes.Equal(before, o.encode())
}

func (o jsonObject) encode() []byte {
	encoded, _ := json.Marshal(o) // each value was valid when it was read
	return encoded
}

package contract

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flow/schemas"
)

// Parse reads a contract and checks its shape: syntax, keys, types and version.
// Whether it is complete is for Validate to say, so a draft parses. The error
// is an *Error.
func Parse(content []byte) (*Contract, error) {
	source, err := decode(content)
	if err != nil {
		return nil, err
	}
	if err := checkSyntax(source); err != nil {
		return nil, err
	}
	if err := checkShape(source); err != nil {
		return nil, err
	}
	var file struct {
		Contract
		SchemaURL string `json:"$schema"`
	}
	if err := json.Unmarshal(source, &file); err != nil {
		return nil, fmt.Errorf("decode contract: %w", err)
	}
	parsed := file.Contract
	parsed.schemaURL = file.SchemaURL
	for i, check := range parsed.Requirements {
		parsed.Requirements[i].Kind = cmp.Or(check.Kind, KindNew)
	}
	return &parsed, nil
}

// maxTokens is enough for thousands of requirements. The schema's check takes a kilobyte for each value that it objects to.
const maxTokens = 50_000

func hasTooManyTokens(source []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(source))
	decoder.UseNumber()
	for range maxTokens {
		if _, err := decoder.Token(); err != nil {
			return false
		}
	}
	return true
}

func checkShape(source []byte) error {
	if hasTooManyTokens(source) {
		return refuse(Problem{Message: fmt.Sprintf("it has more than %d keys, values and brackets; split the task", maxTokens)})
	}
	layout, err := readLayout(source)
	if err != nil {
		return err
	}
	// The keys of another version are not ours to judge.
	if version, ok := layout.values["/version"]; ok && string(version.raw) != strconv.Itoa(formatVersion) {
		return refuse(layout.problem("/version", versionFault(string(version.raw))))
	}
	violations, err := schemas.Contract.Validate(source)
	if err != nil {
		return err
	}
	problems := layout.keyProblems
	for _, violation := range violations {
		// The layout has these already, with their lines and the nearest known key.
		if violation.Keyword != "additionalProperties" {
			problems = append(problems, layout.problem(violation.Pointer, explainViolation(violation)))
		}
	}
	if len(problems) > 0 {
		return refuse(problems...)
	}
	return nil
}

func versionFault(literal string) string {
	if version, err := strconv.ParseFloat(literal, 64); err == nil && version > formatVersion {
		return fmt.Sprintf("this contract has version %g and this flow knows only version %d; upgrade flow", version, formatVersion)
	}
	return fmt.Sprintf(`this is no version of the contract format; write "version": %d`, formatVersion)
}

func explainViolation(violation schemas.Violation) string {
	switch violation.Keyword {
	case "required":
		return strings.ReplaceAll(strings.Replace(violation.Message, " properties", "", 1), "'", `"`) + "; add what is missing"
	case "pattern":
		return `this is no requirement id; write it as the spec does, as in "R1"`
	default:
		return violation.Message + "; write it like " + exampleAt(violation.Pointer)
	}
}

// exampleAt returns a valid value for the place that a JSON Pointer names.
func exampleAt(pointer string) string {
	const check = `{"id": "R1", "command": "make test"}`
	switch steps := strings.Split(pointer, "/"); {
	case pointer == "":
		return `{"version": 1, "task": "UP-412", "requirements": [` + check + `]}`
	case pointer == "/requirements":
		return "[" + check + "]"
	case pointer == "/scope" || pointer == "/out_of_scope":
		return `["src/**"], or [] for none`
	case steps[1] == "requirements" && len(steps) == 3:
		return check
	case strings.HasSuffix(pointer, "/kind"):
		return `"new"`
	case slices.Contains([]string{"side_effects", "stack", "held_back", "gates"}, steps[len(steps)-1]):
		return "true or false, without quotes"
	default:
		return `"text", in double quotes`
	}
}

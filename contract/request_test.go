package contract_test

import (
	"strings"
	"testing"

	"flow/contract"
)

func TestARequestsWordsStayText(t *testing.T) {
	ticket := "```\n### R7: More\n#### Scenario: more\n````\n## Test changes\n- `TestOld`: it goes\n<!--\n[NEEDS CLARIFICATION: why]\n~~~"
	for _, title := range []string{
		"Export as CSV", "#", "<!-- all -->", "Strip <!-- from pages", "Keep [NEEDS CLARIFICATION] marks", "R2: `go` **now**", "[what must be true]",
	} {
		for _, commands := range [][]string{nil, {"false", "grep a,b c"}} {
			request := contract.Request{Title: title, Ticket: ticket, Commands: commands}
			spec, err := contract.ParseSpec(request.Spec())
			if err != nil {
				t.Fatalf("%q: %v", title, err)
			}
			if len(spec.Requirements) != max(len(commands), 1) || len(spec.TestChanges)+len(spec.Unsettled)+len(spec.Warnings) > 0 {
				t.Errorf("%q is read as %+v", title, spec)
			}
			source, err := request.Contract("T-1").Marshal()
			if err != nil {
				t.Fatal(err)
			}
			parsed, err := contract.Parse(source)
			if err != nil {
				t.Fatal(err)
			}
			for _, written := range []*contract.Contract{parsed, contract.Draft("T-1", spec, parsed)} {
				if warnings, err := written.Validate("T-1", spec); err != nil || len(warnings) > 0 {
					t.Errorf("%q: the contract does not fit: %v %v", title, err, warnings)
				}
			}
		}
	}
}

func TestOnlyAPlainKeepIsLeftToTheGates(t *testing.T) {
	request := contract.Request{Title: "Tidy up"}
	spec, err := contract.ParseSpec(request.Spec())
	if err != nil {
		t.Fatal(err)
	}
	for name, edit := range map[string]func(*contract.Check){
		"new":          func(c *contract.Check) { c.Kind = contract.KindNew },
		"a command":    func(c *contract.Check) { c.Command = "make test" },
		"held back":    func(c *contract.Check) { c.HeldBack = true },
		"side effects": func(c *contract.Check) { c.SideEffects = true },
	} {
		written := request.Contract("T-1")
		edit(&written.Requirements[0])
		if _, err := written.Validate("T-1", spec); err == nil || !strings.Contains(err.Error(), `remove "gates"`) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestTheTemplateParsesOnlyOnceItIsFilledIn(t *testing.T) {
	source := contract.Template
	if !contract.IsTemplate([]byte(strings.ReplaceAll(source, "\n", "\r\n") + "\n")) {
		t.Error("an editor's line ends count as an edit")
	}
	if spec, err := contract.ParseSpec([]byte(source + "### R1: Appended\n#### Scenario: s\nIt is.\n")); err != nil || spec.Requirements[0].Line != 9 {
		t.Errorf("with a spec appended: got %+v, %v", spec, err)
	}
	for _, placeholder := range []string{"[what must be true]", "[a case that shows it]", "[What happens in that case.]"} {
		if _, err := contract.ParseSpec([]byte(source)); err == nil || !strings.Contains(err.Error(), placeholder) {
			t.Errorf("with %s left: got %v", placeholder, err)
		}
		source = strings.Replace(source, placeholder, "My words", 1)
	}
	if spec, err := contract.ParseSpec([]byte(source)); err != nil || len(spec.Warnings) > 0 || contract.IsTemplate([]byte(source)) {
		t.Errorf("filled in: got %+v, %v", spec, err)
	}
}

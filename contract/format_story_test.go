package contract

import (
	"strings"
	"testing"
)

func titlesOf(spec *Spec) string {
	var titles []string
	for _, requirement := range spec.Requirements {
		titles = append(titles, requirement.Title)
	}
	return strings.Join(titles, "|")
}

func TestStories(t *testing.T) {
	const heading = "# Export\n- before\n\n## Acceptance Criteria\n"
	for name, test := range map[string]struct{ source, titles string }{
		"bullets":           {heading + "- a\n  wraps\n  - detail\n- b\n## Tasks\n- [ ] no\n", "a wraps|b"},
		"check boxes":       {heading + "<!-- AC:BEGIN -->\n- [x] #1 a\n- [ ] #2 b\n<!--\n- no\n-->\n", "a|b"},
		"a bold line":       {"**Acceptance criteria**\n\n* a\n* b\n\n**Notes**\n* no\n", "a|b"},
		"a plain line":      {"Why.\nAcceptance criteria:\n1) a\n2) b\nOut of scope:\n- no\n", "a|b"},
		"an introduction":   {"Acceptance criteria:\n\nAll of these hold:\n- a\n- b\n\n# Design\n- no\n", "a|b"},
		"pasted bullets":    {"ACCEPTANCE CRITERIA\n• a\n• b\n", "a|b"},
		"within a list":     {"- **Acceptance criteria:**\n  - a\n  - b\n- Estimate: 3\n", "a|b"},
		"groups":            {heading + "### Docs\n- a\n### Decisions\n- a\n- b\n### Out of scope\n- no\n", "a|a|b"},
		"bold groups":       {"**Acceptance Criteria:**\n\n**Files**\n- a\n\n**Errors**\n- b\n\n**Technical notes:**\n- no\n", "a|b"},
		"headings":          {heading + "### AC1: a\n- It SHALL\n### AC2: b\n- detail\n### AC3: c\n", "a|b|c"},
		"labelled lines":    {heading + "**AC1:** a\n- detail\n\n**AC2: b**\nGiven x\nThen y\n", "a|b"},
		"a table":           {heading + "| # | Criterion |\n|-|-|\n| AC1 | a |\n| AC2 | b |\n", "a|b"},
		"steps":             {heading + "**Given** a\n**When** b\n**Then** c\n\n**And** d\n\n**Given** e, **then** f\n", "Given a When b Then c And d|Given e, then f"},
		"steps as items":    {heading + "- Given a\n- When b\n- Then c\n- Given d, then e\n- When f, g\n- When h, i\n", "Given a When b Then c|Given d, then e|When f, g|When h, i"},
		"a list after Then": {heading + "Given a\n\nThen:\n1. b\n2. c\n\nGiven d\n", "Given a Then:|Given d"},
		"fenced scenarios":  {heading + "´´´gherkin\nFeature: x\n  Scenario: a\n    Given b\n    Then c\n\n  Scenario: d\n    Given e\n´´´\n", "a|d"},
		"a fenced example":  {heading + "- a\n\n´´´\n- no\n´´´\n- b\n", "a|b"},
		"Jira's numbers":    {"h2. Story\nText\nh3. Acceptance Criteria\n# a\n## detail\n#* more\n# b\nh3. Notes\n# no\n", "a|b"},
		"Jira's bullets":    {"*Acceptance Criteria:*\n * (/) a\n ** detail\n * {color:red}b{color}\n\n*Notes*\n * no\n", "a|b"},
		"Jira's panel":      {"{panel:title=Acceptance Criteria|bgColor=#fff}\n# a\n# b\n{panel}\n{panel:title=Notes}\n# no\n{panel}\n", "a|b"},
		"Jira's field":      {"## Acceptance criteria\n\n# a\n# b\n\n## Environment\n\n* no\n", "a|b"},
		"a later review":    {heading + "1. a\n2. b\n## QA Results\n### Acceptance Criteria\n1. PASS\n2. PASS\n", "a|b"},
		"a repeated list":   {heading + "1. a\n2. b\n## Done\n### Acceptance Criteria\n1. a\n2. b\n", "a|b"},
		"two stories":       {"## One\nAcceptance criteria:\n1. a\n## Two\nAcceptance criteria:\n1. b\n", "a|b"},
		"a cited id":        {heading + "- a\n- b\n## Dev Notes\n- **FR-012**: of the product's plan\n", "a|b"},
		"a struck-out item": {heading + "- a\n- ~~no~~\n- b\n", "a|b"},
	} {
		t.Run(name, func(t *testing.T) {
			spec := mustParseSpec(t, test.source)
			if spec.Format != StoryFormat || titlesOf(spec) != test.titles {
				t.Errorf("got %q as %s, want %q", titlesOf(spec), spec.Format, test.titles)
			}
			content, err := Draft("T-1", spec, nil).Marshal()
			if err == nil {
				_, err = Parse(content)
			}
			if err != nil {
				t.Errorf("its ids do not fit a contract: %v", err)
			}
		})
	}
}

func TestWhatIsNoStory(t *testing.T) {
	for _, source := range []string{
		"## Acceptance criteria\nTo be written.\n## Tasks\n- a\n",
		"## Acceptance criteria\n- [ ] TBD\n- ...\n",
		"## Acceptance criteria\n\n# Design\n\n- a\n",
		"# AC: it does not cool\n- a\n",
		"We need acceptance criteria for:\n- a\n",
		"´´´\n## Acceptance criteria\n- a\n´´´\n",
		"**Feature Branch**: 001-export\n## Acceptance criteria\n- a\n",
	} {
		_, err := ParseSpec(markdown(source))
		expectProblems(t, problemsOf(t, err), "the spec has no requirement")
	}
}

func TestCriteriaKeepTheirIDs(t *testing.T) {
	ids := func(list string) []string {
		return strings.Fields(idsOf(mustParseSpec(t, "Acceptance criteria:\n"+list)))
	}
	before, after := ids("- [ ] It quotes\n- [ ] It is UTF-8\n"), ids("- New\n- [x] it is  UTF-8\n- [x] It quotes\n")
	if before[0] != after[2] || before[1] != after[1] || before[0] == before[1] {
		t.Errorf("%v became %v", before, after)
	}
	if got := strings.Join(ids("1. a\n3. b\n- AC-07: c\n"), " "); got != "AC-1 AC-3 AC-7" {
		t.Errorf("numbered criteria have the ids %s", got)
	}
	if lazy := ids("1. It quotes\n1. It is UTF-8\n"); lazy[0] != before[0] || lazy[1] != before[1] {
		t.Errorf("with one number for all, the ids are %v, want %v", lazy, before)
	}
}

const requirementsTable = "## Requirements\n| ID | Priority | Requirement |\n|-|-|-|\n| FR-1 | P0 | a |\n| FR-2 | P1 | b |\n\n"

func TestAMentionIsNoDefinition(t *testing.T) {
	const list = "## Requirements\n- **FR-1**: a\n- **FR-2**: b\n\n"
	for name, test := range map[string]struct {
		source, titles string
		warnings       []string
	}{
		"a remark":              {requirementsTable + "- **FR-2 gets simpler** now\n", "a|b", nil},
		"an item":               {requirementsTable + "## Plan\n- **FR-2**: done\n- FR-1: done\n\nFR-1: too\n### FR-2: detail\n", "a|b", nil},
		"a traceability list":   {list + "## Traceability\n- **FR-1**: test_a\n- **FR-2**: test_b\n", "a|b", nil},
		"a change log above":    {"## Change log\n- **FR-2**: reworded\n- **FR-9**: dropped\n" + list, "a|b", []string{"line 3: …looks like"}},
		"an unknown section":    {list + "## Status\n- **FR-1**: done\n", "a|b", []string{"line 6: FR-1 is defined on line 2"}},
		"a table and a list":    {requirementsTable + "### More\n- **FR-3**: c\n", "a|b|c", nil},
		"a table of tests":      {list + "| Test | Covers | Note |\n|-|-|-|\n| T-1 | FR-9 | x |\n", "a|b", nil},
		"no bars at the ends":   {"# | Id | Text\n\nNo | Id | Text\n--|--|--\n1 | FR-1 | a\n2 | `FR-2` | b\n", "a|b", nil},
		"ids of the writer's":   {"| ID | Requirement |\n|-|-|\n| REQ-1 | a |\n| SEC-2 | b |\n\n## Risks\n| ID | Risk |\n|-|-|\n| R1 | no |\n", "a|b", []string{"line 9: …looks like"}},
		"ids that are not read": {"- **FR-1**: a\n\nIt does this (FR-2), that (FR-3) and more (FR-4).\n", "a", []string{"flow reads 1 requirement, and the spec names 3 more ids, such as FR-2, FR-3"}},
		"criteria not read":     {"- **FR-1**: a\n## Acceptance criteria\n- b\n- c\n- d\n", "a", []string{"line 3: flow reads 1 requirement, and not the acceptance"}},
		"criteria and a table":  {"| ID | Requirement |\n|-|-|\n| P-1 | a |\n## Acceptance criteria\n- b\n", "a", []string{"line 5: flow reads 1"}},
		"a list after criteria": {"Acceptance criteria:\n- a\n\nEdge cases:\n- b\n", "a", []string{"line 4: the list below"}},
	} {
		t.Run(name, func(t *testing.T) {
			spec := mustParseSpec(t, test.source)
			if titlesOf(spec) != test.titles {
				t.Errorf("got %q, want %q", titlesOf(spec), test.titles)
			}
			expectProblems(t, spec.Warnings, test.warnings...)
		})
	}
}

func TestAFrozenSpecKeepsItsRequirements(t *testing.T) {
	for _, source := range []string{
		requirementsTable + "- **FR-2 gets simpler** now\n",
		requirementsTable + requirementsTable + "- **FR-2**: again\n",
		"## Acceptance criteria\n- a\n## Notes\n- **FR-2**: cited\n",
		requirementsTable + "## Change log\n- **FR-2**: reworded\n",
	} {
		spec, err := ParseFrozenSpec([]byte(source+"## Test changes\n- `TestOld`: it goes\n"), []RequirementID{"FR-2", "FR-2-held"})
		if err != nil || idsOf(spec) != "FR-2" || len(spec.TestChanges) != 1 {
			t.Errorf("got %+v and %v from:\n%s", spec, err, source)
		}
	}
}

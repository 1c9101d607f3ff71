package inbox_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flow/internal/handler/advance"
	"flow/internal/handler/status"
	"flow/internal/inbox"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

const (
	newCheck    = `{"id": "R1", "statement": "It works", "command": "test -f done.txt"}`
	manualCheck = `{"id": "R2", "statement": "It looks right", "kind": "manual"}`
	secondSpec  = "### R2: It looks right\n#### Scenario: always\nIt does.\n"
)

// sitting is a person at the inbox of a repository.
type sitting struct {
	*projecttest.Repo
	t    *testing.T
	desk *inbox.Desk
}

func sit(t *testing.T, settings string) sitting {
	t.Parallel()
	r := projecttest.New(t, settings)
	return sitting{Repo: r, t: t, desk: &inbox.Desk{
		Project: r.Project(), Render: func(*status.Brief) string { return "a brief" },
		Tell: func(news inbox.News) { t.Logf("%s stopped with: %v", news.ID, news.Stopped) },
	}}
}

// page returns a task's page, after checking that it has the wanted kind.
func (s sitting) page(id ledger.TaskID, want next.Need) *inbox.Page {
	s.t.Helper()
	page, err := s.desk.Page(s.t.Context(), id)
	s.Must(err)
	if page == nil || page.Kind != want || page.Trouble != "" {
		s.t.Fatalf("%s does not wait for a %s: its page is %+v", id, want, page)
	}
	return page
}

// press decides a page, and waits for the task to stop.
func (s sitting) press(page *inbox.Page, key, words string) error {
	s.t.Helper()
	at := slices.IndexFunc(page.Choices, func(choice inbox.Choice) bool { return choice.Key == key })
	defer s.desk.Wait()
	return s.desk.Decide(s.t.Context(), page, page.Choices[at], words)
}

// refuses checks that accepting a page is refused, and records nothing.
func (s sitting) refuses(page *inbox.Page) {
	s.t.Helper()
	before := s.Load(page.Task).LastEvent
	if err := s.press(page, inbox.AcceptKey, "yes"); !errors.Is(err, inbox.ErrChanged) || s.Load(page.Task).LastEvent != before {
		s.t.Fatalf("a %s that had changed got the answer %v, and the task is %s", page.Kind, err, s.Load(page.Task).State)
	}
}

func (s sitting) expect(id ledger.TaskID, want sm.State) *ledger.Record {
	s.t.Helper()
	record := s.Load(id)
	if record.State != want {
		s.t.Fatalf("%s is %s, want %s; its setback is %+v", id, record.State, want, record.Setback)
	}
	return record
}

func (s sitting) specifiedWithManual(id ledger.TaskID) *ledger.Record {
	s.Write(s.Triaged(id).Path(ledger.SpecFile), projecttest.Spec+secondSpec)
	s.WriteContract(id, newCheck, manualCheck)
	return s.Advance(id, sm.Specified)
}

func TestEachDecisionIsAboutWhatWasShown(t *testing.T) {
	s := sit(t, "concurrency: 1")
	record := s.specifiedWithManual("A")
	page := s.page("A", next.Approval)
	s.Write(record.Path("checks/late.txt"), "late\n")
	s.refuses(page)
	s.Must(s.press(s.page("A", next.Approval), inbox.AcceptKey, ""))
	work := filepath.Join(s.expect("A", sm.Developing).Worktree, projecttest.DoneFile)

	s.specifiedWithManual("B")
	s.Must(s.press(s.page("B", next.Approval), inbox.AcceptKey, ""))
	s.expect("B", sm.Contracted) // for want of a slot

	verifyWith := func(content string) {
		s.Write(work, content)
		if _, err := advance.Advance(t.Context(), s.Store(), "A", ""); projecttest.KindOf(err) != problem.Blocked {
			t.Fatalf("the gates do not wait for the attestation: %v", err)
		}
	}
	verifyWith("first\n")
	page = s.page("A", next.Attestation)
	s.Write(work, "second\n")
	s.refuses(page)
	s.Must(s.press(s.page("A", next.Attestation), inbox.AcceptKey, ""))

	// Other files that have passed in the meantime wait for a review too, but not for this one.
	page = s.page("A", next.Review)
	s.Write(work, "third\n")
	_, err := verify.Attest(t.Context(), s.Store(), "A", "R2", "seen")
	s.Must(err)
	_, _ = advance.Advance(t.Context(), s.Store(), "A", "") // which withdraws the verdict
	_, err = advance.Advance(t.Context(), s.Store(), "A", "")
	s.Must(err)
	s.refuses(page)
	s.Must(s.press(s.page("A", next.Review), inbox.AcceptKey, ""))

	page = s.page("A", next.Landing)
	s.Write(work, "fourth\n")
	s.refuses(page)
	s.Write(work, "third\n")
	s.Must(s.press(page, inbox.AcceptKey, ""))
	if landed, _ := os.ReadFile(filepath.Join(s.Dir, projecttest.DoneFile)); string(landed) != "third\n" {
		t.Errorf("the base has %q", landed)
	}
	s.expect("B", sm.Developing)
}

func TestAFindingWaitsForThePersonWhoRanIntoIt(t *testing.T) {
	s := sit(t, "")
	s.Write("test_fee.py", "def test_fee():\n    assert fee() == 5\n")
	s.Commit(s.Dir, "Test the fee")
	worktree := s.TaskIn("A", sm.Developing).Worktree
	s.Write(filepath.Join(worktree, projecttest.DoneFile), "done\n")
	s.Write(filepath.Join(worktree, "test_fee.py"), "")
	failAs := func(actor string) {
		if _, err := advance.Advance(t.Context(), s.StoreAs(actor), "A", ""); projecttest.KindOf(err) != problem.Failed {
			t.Fatalf("the deleted test does not fail the work: %v", err)
		}
	}
	failAs("claude:author")
	if page, err := s.desk.Page(t.Context(), "A"); page != nil || err != nil {
		t.Fatalf("what an agent can still mend is in the inbox: %+v, %v", page, err)
	}
	failAs(projecttest.Person)
	page := s.page("A", next.Finding)

	agent := sitting{Repo: s.Repo, t: t, desk: &inbox.Desk{Project: s.StoreAs("claude:author").Project}}
	if seen, err := agent.desk.Page(t.Context(), "A"); seen != nil || projecttest.KindOf(err) != problem.Refused {
		t.Errorf("an agent is given the page %+v and the error %v", seen, err)
	}
	if err := agent.press(page, inbox.AcceptKey, ""); projecttest.KindOf(err) != problem.Refused {
		t.Errorf("an agent's decision gets %v", err)
	}

	s.Must(s.press(page, inbox.AcceptKey, "The fee is gone"))
	if waiver := s.Load("A").History.Waiver(page.Findings[0].Fingerprint); waiver == nil || waiver.Detail.Reason != "The fee is gone" {
		t.Errorf("the waiver is %+v", waiver)
	}
	s.Must(s.press(s.page("A", next.Review), inbox.LandKey, ""))
	s.expect("A", sm.Closed)
}

func TestAnEditedSpecAndAConflict(t *testing.T) {
	s := sit(t, "")
	record := s.TaskIn("A", sm.Developing)
	s.Write(record.Path(ledger.SpecFile), projecttest.Spec+"And it is not empty.\n")
	page := s.page("A", next.Approval)
	s.Write(record.Path(ledger.SpecFile), projecttest.Spec+"And it says so.\n")
	s.refuses(page)
	page = s.page("A", next.Approval)
	if !slices.Equal(page.Outdated, []string{"R1"}) {
		t.Errorf("the outdated checks are %q", page.Outdated)
	}
	s.Must(s.press(page, inbox.AcceptKey, ""))
	s.expect("A", sm.Developing)

	s.Advance("A", sm.Verifying)
	s.Write(projecttest.DoneFile, "otherwise\n")
	s.Commit(s.Dir, "Do it otherwise")
	s.Must(s.press(s.page("A", next.Landing), inbox.AcceptKey, ""))
	if !s.expect("A", sm.Developing).Setback.IsConflict() {
		t.Error("the base was not brought in")
	}

	s.Write(record.Path(ledger.SpecFile), projecttest.Spec+secondSpec)
	page, err := s.desk.Page(t.Context(), "A")
	s.Must(err)
	if len(page.Choices) != 1 || !strings.Contains(page.Trouble, "no check for R2") {
		t.Fatalf("a requirement without a check has the choices %+v and the trouble %q", page.Choices, page.Trouble)
	}
	s.Must(s.press(page, inbox.RejectKey, "Add its check"))
	s.expect("A", sm.Triaged)
}

func TestAgentsGoOnAfterEachDecision(t *testing.T) {
	const developer = `if test -f asked; then echo more >>done.txt; else touch asked; echo "Which name?" >"$FLOW_QUESTION"; fi`
	s := sit(t, "max_attempts: 1\nagents: {developer: {command: '"+developer+"'}}")
	s.TaskIn("A", sm.Contracted)
	_, err := advance.Ask(t.Context(), s.StoreAs("claude:author"), "A", "May I start?")
	s.Must(err)
	s.Must(s.press(s.page("A", next.Question), inbox.AcceptKey, "Yes"))

	page := s.page("A", next.Question)
	if !strings.Contains(page.Summary, "Which name?") {
		t.Errorf("the question is %q", page.Summary)
	}
	s.Must(s.press(page, inbox.AcceptKey, "done.txt"))
	s.Must(s.press(s.page("A", next.Review), inbox.RejectKey, "Say more")) // which uses up the one attempt
	s.Must(s.press(s.page("A", next.Block), inbox.AcceptKey, ""))

	page = s.page("A", next.Review)
	if added, _ := page.Change.Lines(); added != 2 || len(page.Evidence.Objections) != 1 {
		t.Errorf("the second review shows %d new lines and the objections %v", added, page.Evidence.Objections)
	}
}

func TestAPersonOverrulesTheReviewer(t *testing.T) {
	const reviewer = `cat >/dev/null; echo "{\"requirements\": [{\"id\": \"R1\", \"proved\": false, \"evidence\": \"Too weak\"}], \"bugs\": []}"`
	s := sit(t, "max_attempts: 2\nagents: {developer: {command: 'touch done.txt'}, reviewer: {command: '"+reviewer+"'}}")
	s.TaskIn("A", sm.Verifying)
	if _, err := advance.Advance(t.Context(), s.Store(), "A", ""); projecttest.KindOf(err) != problem.Failed {
		t.Fatalf("the review ends with %v", err)
	}
	// The person sides with the reviewer, and the agent stands by its work until it is blocked.
	s.Must(s.press(s.page("A", next.Review), inbox.RejectKey, "Do as it says"))
	page := s.page("A", next.Block)
	if reviews := page.Evidence.Reviews; len(reviews) != 1 || !strings.Contains(reviews[0].Reason, "Too weak") {
		t.Errorf("the block shows the reviews %+v", reviews)
	}
	s.Must(s.press(page, inbox.ReviewKey, ""))
	s.Must(s.press(s.page("A", next.Review), inbox.AcceptKey, "It is enough"))
	s.expect("A", sm.Committed)
}

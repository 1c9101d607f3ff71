package review_test

import (
	"slices"
	"strings"
	"testing"

	"flow/internal/handler/advance"
	"flow/internal/handler/review"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/ledger"
	sm "flow/statemachine"
)

func TestWhatComesOfAnAnswer(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, script string
		kind         problem.Kind
		state        sm.State
		event        sm.Event
	}{
		{"proved", answer(true), "", sm.Reviewed, sm.ReviewPassed},
		{"not proved", answer(false), problem.Failed, sm.Developing, sm.ReviewFailed},
		{"silent on a requirement", `echo '{"requirements": [], "bugs": []}'`, problem.Failed, sm.Developing, sm.ReviewFailed},
		{"unreadable", "echo LGTM", problem.CannotRun, sm.Verifying, sm.AgentErrored},
		{"the reviewer fails", answer(true) + "; false", problem.CannotRun, sm.Verifying, sm.AgentErrored},
		{"the work changes meanwhile", "echo late >'WORKTREE/late.txt'; " + answer(true), problem.Refused, sm.Developing, sm.AgentFinished},
		{
			"the gates change meanwhile", `echo 'gates: [{name: lint, run: "true"}]' >>$HOME/repo/.flow/config.yaml; ` + answer(true),
			problem.Refused, sm.Developing, sm.AgentFinished,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			f := taskIn(t, withReviewer, sm.Verifying)
			f.want(f.blind(strings.ReplaceAll(test.script, "WORKTREE", f.worktree)), test.kind, "", test.state)
			events := f.Load(id).Events
			if got := events[len(events)-1].Name; got != test.event {
				t.Errorf("the last event is %s, want %s", got, test.event)
			}
		})
	}
}

func TestAModelReviewsATreeOnce(t *testing.T) {
	t.Parallel()
	f := taskIn(t, withReviewer, sm.Verifying)
	f.want(f.blind(answer(false)), problem.Failed, "", sm.Developing)
	f.verify()
	f.want(f.blind(answer(true)), problem.Refused, "a tree is reviewed once", sm.Verifying)

	f.Configure(withReviewer + "\n" + `gates: [{name: lint, run: "true"}]`)
	f.verify()
	f.want(f.blind(answer(true)), problem.Refused, "a tree is reviewed once", sm.Verifying)
	f.want(f.byHand(owner, true, ""), problem.BadInput, "takes a reason", sm.Verifying)

	f.edit("repair.txt", "repair\n")
	f.verify()
	f.want(f.blind(answer(true)), "", "", sm.Reviewed)
}

func TestAPassHoldsForItsTreeAndContract(t *testing.T) {
	t.Parallel()
	f := taskIn(t, withReviewer, sm.Verifying)
	f.Must(f.blind(answer(true)))
	f.Configure(withReviewer + "\n" + `gates: [{name: lint, run: "true"}]`)
	f.verify()
	f.want(f.blind(answer(false)), "", "", sm.Reviewed) // the reviewer is not asked

	_, err := review.Miss(t.Context(), f.Store(), id, "it leaks")
	f.Must(err)
	f.Configure(withReviewer)
	f.verify()
	f.want(f.blind(answer(true)), problem.Refused, "a tree is reviewed once", sm.Verifying)

	f.edit("other.txt", "other\n")
	f.verify()
	f.want(f.blind(answer(false)), problem.Failed, "", sm.Developing)
}

func TestWhatFlowStartedCannotStartTheReviewer(t *testing.T) {
	t.Parallel()
	f := taskIn(t, withReviewer, sm.Verifying)
	f.Env = append(f.Env, project.InsideVariable+"=agent")
	f.want(f.blind(answer(true)), problem.Refused, "cannot start the reviewer", sm.Verifying)
}

func TestTheReviewerSeesTheBundleAndNothingElse(t *testing.T) {
	t.Parallel()
	f := taskIn(t, withReviewer+"\nreview: {omit: [generated.txt]}", sm.Developing)
	f.edit("generated.txt", "omitted words\n")
	f.edit("shown.txt", "shown words\n")
	f.Commit(f.worktree, "T-1: Words of a commit")
	_, err := advance.Note(t.Context(), f.Store(), id, "words of a note")
	f.Must(err)
	f.Advance(id, sm.Verifying)
	preview, err := review.InputFor(t.Context(), f.Project(), id)
	f.Must(err)

	for _, name := range []string{"CLAUDE_PROJECT_DIR", "CURSOR_PROJECT_DIR", "GEMINI_PROJECT_DIR", "OLDPWD", "INIT_CWD"} {
		f.Env = append(f.Env, name+"="+f.worktree)
	}
	f.Must(f.blind(answer(true)))
	input := f.read(f.home("input"))
	if input != preview.Text {
		t.Errorf("it was sent\n%s\nand the preview is\n%s", input, preview.Text)
	}
	for words, want := range map[string]bool{
		"+shown words": true, "generated.txt": true, "The file is there.": true, "test -f done.txt": true,
		"omitted words": false, "Words of a commit": false, "words of a note": false,
	} {
		if got := strings.Contains(input, words); got != want {
			t.Errorf("%q is in the input: %v", words, got)
		}
	}
	for variable := range strings.Lines(f.read(f.home("env"))) {
		if strings.Contains(variable, f.Dir) || strings.Contains(variable, f.worktree) {
			t.Errorf("the reviewer has %s", variable)
		}
	}

	f.edit("late.txt", "late\n")
	_, err = review.InputFor(t.Context(), f.Project(), id)
	f.want(err, problem.Refused, "stale", sm.Reviewed)
}

func TestABundleIsNeverCut(t *testing.T) {
	t.Parallel()
	f := taskIn(t, withReviewer+"\nreview: {max_bytes: 20000}", sm.Developing)
	f.edit("long.txt", strings.Repeat("a line\n", 4000))
	f.Advance(id, sm.Verifying)
	f.want(f.blind(answer(true)), problem.Refused, "long.txt", sm.Verifying)
}

func TestReplayJudgesTheSavedBundle(t *testing.T) {
	t.Parallel()
	f := taskIn(t, withReviewer, sm.Verifying)
	_, err := review.Miss(t.Context(), f.Store(), id, "it leaks")
	f.want(err, problem.Refused, "never passed", sm.Verifying)
	f.Must(f.blind(answer(true)))
	_, err = review.Miss(t.Context(), f.Store(), id, "it leaks")
	f.Must(err)
	record := f.Load(id)

	f.Write(f.home("answer.sh"), answer(false))
	replay, err := review.ReplayPasses(t.Context(), f.Project(), nil)
	f.Must(err)
	if again := replay.Reviews[0]; replay.Changed != 1 || again.Now != ledger.Failed || !slices.Equal(again.Missed, []string{"it leaks"}) {
		t.Errorf("the replay is %+v", replay)
	}
	if f.Load(id).LastEvent != record.LastEvent {
		t.Error("the replay appended an event")
	}

	for _, saved := range record.History.BlindPasses[0].Detail.Evidence {
		f.Write(record.Path(saved.Path), "edited")
	}
	replay, err = review.ReplayPasses(t.Context(), f.Project(), []ledger.TaskID{id})
	f.want(err, problem.CannotRun, "could not be replayed", sm.Reviewed)
	if got := replay.Reviews[0].Summary; !strings.Contains(got, "has changed since it was recorded") {
		t.Errorf("the summary is %q", got)
	}
}

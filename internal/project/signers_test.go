package project_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"flow/internal/handler/advance"
	"flow/internal/problem"
	"flow/internal/projecttest"
	"flow/internal/signers"
	"flow/internal/task"
	"flow/ledger"
	sm "flow/statemachine"
)

// signing is a repository whose user has the keys alice and bob, and signs with the first.
type signing struct {
	*projecttest.Repo
	t      *testing.T
	keygen string
}

func newSigning(t *testing.T) signing {
	t.Parallel()
	keygen, err := exec.LookPath("ssh-keygen")
	s := signing{Repo: projecttest.New(t, ""), t: t, keygen: keygen}
	s.Must(err)
	s.Must(os.Symlink(keygen, s.home("bin/ssh-keygen")))
	for _, name := range []string{"alice", "bob"} {
		s.run(keygen, "-q", "-t", "ed25519", "-N", "", "-f", s.home(name))
	}
	s.set("gpg.format", "ssh")
	s.set("user.signingkey", "~/alice")
	return s
}

func (s signing) home(name string) string { return filepath.Join(s.Env.Get("HOME"), name) }
func (s signing) set(name, value string)  { s.Git(s.Dir, "config", name, value) }

func (s signing) run(program string, args ...string) {
	s.t.Helper()
	command := exec.Command(program, args...)
	command.Env = s.Env
	if output, err := command.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v: %s", program, err, output)
	}
}

// expand puts the public keys in place of $alice and $bob.
func (s signing) expand(text string) string {
	return os.Expand(text, func(name string) string {
		public, err := os.ReadFile(s.home(name + ".pub"))
		s.Must(err)
		return strings.TrimSpace(string(public))
	})
}

// list commits the signers to the base.
func (s signing) list(content string) {
	s.Write(filepath.Join(s.Dir, signers.File), s.expand(content))
	s.Commit(s.Dir, "List the signers")
}

func (s signing) sign(id ledger.TaskID) {
	s.t.Helper()
	_, err := advance.Sign(s.t.Context(), s.Store(), id)
	s.Must(err)
}

// waive records a waiver for each fingerprint, in one write.
func (s signing) waive(id ledger.TaskID, fingerprints ...string) error {
	_, err := s.Store().WithLock(s.t.Context(), id, func(t *task.Session) error {
		var entries []ledger.Entry
		for _, fingerprint := range fingerprints {
			entries = append(entries, t.Decision("fine", ledger.FindingWaived{Finding: ledger.Finding{Fingerprint: fingerprint}, Reason: "fine"}))
		}
		return t.Append(s.t.Context(), entries...)
	})
	return err
}

// standing returns the lines of the task A that are in doubt, each marked if it is dated or witnessed.
func (s signing) standing() (lines string, found *ledger.Signatures) {
	s.t.Helper()
	found, err := s.Project().Signatures(s.t.Context(), s.Load("A"))
	s.Must(err)
	var words []string
	for _, doubt := range found.Doubts {
		word := fmt.Sprint(doubt.Line)
		if doubt.Witnessed {
			word += "w"
		} else if doubt.Dated {
			word += "d"
		}
		words = append(words, word)
	}
	return strings.Join(words, " "), found
}

func (s signing) expect(want string) {
	s.t.Helper()
	if got, found := s.standing(); got != want {
		s.t.Errorf("in doubt: %q, want %q\n%v", got, want, found.Lacks())
	}
}

func (s signing) events(id ledger.TaskID) []ledger.Event { return s.Load(id).Events }

// rewrite replaces a task's log, and mends its hash chain.
func (s signing) rewrite(path string, events []ledger.Event) {
	var log []byte
	var prev ledger.Digest
	for _, event := range events {
		event.Prev = prev
		line, err := json.Marshal(event)
		s.Must(err)
		prev = ledger.DigestOf(line)
		log = append(append(log, line...), '\n')
	}
	s.Write(path, string(log))
}

func TestWhichKeysSign(t *testing.T) {
	s := newSigning(t)
	s.run(s.keygen, "-q", "-s", s.home("bob"), "-I", "alice", "-n", "alice@example.com", s.home("alice.pub"))
	s.Write(s.home("declines"), "#!/bin/sh\necho 'agent refused operation' >&2; exit 1\n")
	s.Must(os.Chmod(s.home("declines"), 0o777))

	// The agent holds bob's key, of which no private file is left.
	socket := s.home("agent")
	agent := exec.Command("ssh-agent", "-D", "-a", socket)
	ready, err := agent.StdoutPipe()
	s.Must(err)
	s.Must(agent.Start())
	t.Cleanup(func() { _, _ = agent.Process.Kill(), agent.Wait() })
	_, err = ready.Read(make([]byte, 1))
	s.Must(err)
	s.Env = append(s.Env, "SSH_AUTH_SOCK="+socket)
	s.run("ssh-add", s.home("bob"))
	s.Must(os.Remove(s.home("bob")))

	const both = "alice $alice\nbob $bob\n"
	for _, test := range []struct{ list, setting, value, want string }{
		{list: both, want: "alice"},
		{list: "\ufeffalice $alice\r\n# the team\r\n\r\nbob $bob", want: "alice"},
		{list: `a@example.com,b@example.com namespaces="git,flow",valid-after="20200101" $alice`, want: "a@example.com"},
		{list: "*@example.com cert-authority $bob", setting: "user.signingkey", value: "~/alice-cert.pub", want: "alice@example.com"},
		{list: both, setting: "user.signingkey", value: "~/bob.pub", want: "bob"},
		{list: both, setting: "user.signingkey", value: "key::$bob", want: "bob"},
		{list: both, setting: "user.signingkey", want: "bob"},

		{list: "", want: "does not list your key SHA256:"},
		{list: "\x00\xff", want: "does not list your key"},
		{list: "# alice $alice\nbob $bob", want: "does not list your key"},
		{list: `alice namespaces="git" $alice`, want: "does not list your key"},
		{list: `alice valid-before="20200101" $alice`, want: "does not list your key"},
		{list: both, setting: "user.signingkey", value: "~/missing", want: "did not sign"},
		{list: both, setting: "gpg.format", value: "openpgp", want: "gpg.format is not ssh"},
		{list: both, setting: "gpg.ssh.program", value: "~/declines", want: "agent refused operation"},
		{list: both, setting: "gpg.ssh.program", value: "no-such-signer", want: "is not there"},
	} {
		s.list(test.list)
		settings := map[string]string{"gpg.format": "ssh", "user.signingkey": "~/alice", "gpg.ssh.program": "ssh-keygen"}
		if test.setting != "" {
			settings[test.setting] = s.expand(test.value)
		}
		settings["gpg.ssh.defaultKeyCommand"] = "cat ../bob.pub"
		for name, value := range settings {
			s.set(name, value)
		}
		list, err := s.Project().Signers(t.Context())
		s.Must(err)
		got, err := list.Try(t.Context())
		if got != test.want && (projecttest.KindOf(err) != problem.Refused || !strings.Contains(err.Error(), test.want) || !strings.Contains(test.want, " ")) {
			t.Errorf("%+v: got %q, %v", test, got, err)
		}
	}
}

func TestForgedDecisionsAreInDoubt(t *testing.T) {
	s := newSigning(t)
	s.list("alice $alice")
	path := s.TaskIn("A", sm.Developing).Path("events.jsonl")
	s.TaskIn("B", sm.Developing)
	s.Must(s.waive("A", "one", "two"))
	s.Must(s.waive("B", "one", "two"))
	sound := s.events("A")
	if lines, found := s.standing(); lines != "" || len(found.Lacks()) > 0 || found.Signers[7] != "alice" || len(sound) != 8 {
		t.Fatalf("%d events, signed by %v, lack %v", len(sound), found.Signers, found.Lacks())
	}

	// An agent cannot have the key used for a person.
	asked := ledger.Entry{Actor: projecttest.Person, By: "claude:agent", Detail: ledger.Parked{}}
	if _, err := s.Store().Ledger.Append(t.Context(), "A", asked); projecttest.KindOf(err) != problem.Refused {
		t.Errorf("a decision that an agent asked for: %v", err)
	}

	type log = []ledger.Event
	other := ledger.FindingWaived{Finding: ledger.Finding{Fingerprint: "other"}}
	unsignedAndOld := func(events log) log {
		for i := range events {
			events[i].Covers, events[i].Signature, events[i].Time = nil, "", time.Unix(1e9, 0).UTC()
		}
		return events
	}
	for _, test := range []struct {
		name, want string
		forge      func(log) log
	}{
		{"rewritten as it was", "", func(e log) log { return e }},
		{"stripped", "7 8", func(e log) log { e[7].Signature = ""; return e }},
		{"cut off", "7", func(e log) log { return e[:7] }},
		{"another finding", "7 8", func(e log) log { e[7].Detail = other; return e }},
		{"another finding in the covered line", "7 8", func(e log) log { e[6].Detail = other; return e }},
		{"another actor", "7 8", func(e log) log { e[7].Actor = "human:bob"; return e }},
		{"another task's signature", "7 8", func(e log) log { e[7].Signature = s.events("B")[7].Signature; return e }},
		{"repeated", "9", func(e log) log { return append(e, e[7]) }},
		{"added and backdated", "9", func(e log) log { return append(e, unsignedAndOld(log{e[7]})...) }},
		{"all backdated, on a base with signers", "4 7 8", unsignedAndOld},
		{"all backdated, with no trace of the base", "4d 7d 8d", func(e log) log {
			frozen := e[3].Detail.(ledger.ContractFrozen)
			frozen.Base = "--help"
			e[3].Detail = frozen
			return unsignedAndOld(e)
		}},
	} {
		s.rewrite(path, test.forge(slices.Clone(sound)))
		got, found := s.standing()
		err := s.Project().RequireSigned(t.Context(), s.Load("A"))
		if isSound := test.want == ""; got != test.want || (err == nil) != isSound || (len(found.Lacks()) == 0) != isSound {
			t.Errorf("%s: in doubt: %q, want %q; %v", test.name, got, test.want, err)
		}
	}
}

func TestAForgedBlindReviewSparesNoSignature(t *testing.T) {
	s := newSigning(t)
	s.list("alice $alice")
	record := s.TaskIn("A", sm.Reviewed)
	review := &record.Events[len(record.Events)-1]
	review.Actor, review.By, review.Signature = "claude:reviewer", projecttest.Person, ""
	s.rewrite(record.Path("events.jsonl"), record.Events)
	s.expect("8d")
	s.Git(s.Dir, "update-ref", "-d", "refs/flow/tasks/A")
	s.Must(os.Remove(s.Project().LocalPath("known", "A"))) // as in another clone
	s.sign("A")
	s.expect("")
}

func TestSignersComeAndGo(t *testing.T) {
	s := newSigning(t)
	s.TaskIn("A", sm.Developing)
	s.Must(s.waive("A", "early"))
	s.Write(filepath.Join(s.Dir, signers.File), "not committed")
	s.Write(filepath.Join(s.Load("A").Worktree, signers.File), "on the task's branch")
	s.Commit(s.Load("A").Worktree, "Add a signer")
	s.expect("")

	// What this clone recorded holds, and the next signature covers it.
	s.list("alice $alice\nbob $bob")
	s.expect("4w 7w")
	s.Must(s.waive("A", "late"))
	s.expect("")
	if !strings.Contains(s.Warnings(), "vouches for line 7 of its log: waived early") {
		t.Errorf("the signer was told: %s", s.Warnings())
	}

	// A removed key signs no more. What it signed is no damage, but counts elsewhere only once a signer has vouched for it.
	s.list("bob $bob")
	s.expect("4w 7w 8w")
	before := s.events("A")
	if err := s.waive("A", "removed"); projecttest.KindOf(err) != problem.Refused || len(s.events("A")) != len(before) {
		t.Errorf("a removed key: %v", err)
	}
	s.Must(os.Remove(s.Project().LocalPath("known", "A"))) // as in another clone
	s.expect("4d 7d 8d")
	s.set("user.signingkey", "~/bob")
	if err := s.waive("A", "unaware"); projecttest.KindOf(err) != problem.Blocked {
		t.Errorf("a decision on top of doubts: %v", err)
	}
	s.sign("A")
	if _, found := s.standing(); len(found.Lacks()) > 0 {
		t.Errorf("after flow sign: %v", found.Lacks())
	}

	// The holder of the removed key signs all the same, against a list of their own.
	s.list("alice $alice")
	s.set("user.signingkey", "~/alice")
	store := s.Store()
	world := store.Project.World
	world.Now = func() time.Time { return time.Now().Add(time.Minute) }
	_, err := task.NewStore(store.Project.In(world)).Ledger.Append(t.Context(), "A", ledger.Entry{Actor: "human:alice", Detail: ledger.Parked{}})
	s.Must(err)
	s.Git(s.Dir, "reset", "--quiet", "--hard", "HEAD~")
	s.expect("10")
}

func TestSigningHoldsNoLock(t *testing.T) {
	s := newSigning(t)
	s.list("alice $alice")
	s.TaskIn("A", sm.Developing)
	s.Write(s.home("waits"), fmt.Sprintf(
		"#!/bin/sh\ncd\nif test $2 = sign; then echo >>asked; until test -e touched; do sleep 0.01; done; fi\nexec %s \"$@\"\n", s.keygen))
	s.Must(os.Chmod(s.home("waits"), 0o777))
	s.set("gpg.ssh.program", "~/waits")

	waived := make(chan error, 1)
	go func() { waived <- s.waive("A", "one", "two", "three") }()
	asked := func() int {
		content, _ := os.ReadFile(s.home("asked"))
		return bytes.Count(content, []byte("\n"))
	}
	for asked() == 0 && len(waived) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	_, err := advance.Note(t.Context(), s.StoreAs("claude:agent"), "A", "meanwhile")
	s.Write(s.home("touched"), "")
	s.Must(err)
	s.Must(<-waived)
	s.expect("")
	if events := s.events("A"); asked() != 2 || len(events) != 10 || events[6].Name != sm.Noted {
		t.Errorf("the key was asked %d times, for %v", asked(), events)
	}
}

func TestSignersOfTheUpstreamCount(t *testing.T) {
	s := newSigning(t)
	s.Git(s.Dir, "branch", "upstream")
	s.Git(s.Dir, "branch", "--set-upstream-to=upstream")
	s.Git(s.Dir, "switch", "--quiet", "upstream")
	s.list("bob $bob")
	s.Git(s.Dir, "switch", "--quiet", "main")
	for _, base := range []string{"behind", "diverged"} {
		if err := s.Store().RequireKey(t.Context()); projecttest.KindOf(err) != problem.Refused {
			t.Errorf("a base that is %s: %v", base, err)
		}
		s.Commit(s.Dir, "Go on")
	}
	s.list("alice $alice")
	s.Must(s.Store().RequireKey(t.Context()))
}

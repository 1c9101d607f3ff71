package git

import (
	"cmp"
	"context"
	"errors"
	"strings"
)

// Address is where a remote is, in one direction. It is empty for a remote that does not exist.
type Address struct {
	Configured string
	Expanded   string // by insteadOf, and so what git connects to
}

// AddressesOf returns where git fetches a remote from, and where it pushes to.
func (c Checkout) AddressesOf(ctx context.Context, remote Remote) (fetch, push Address, err error) {
	key := "remote." + string(remote)
	fetch.Configured, err = c.firstSetting(ctx, key+".url")
	if err != nil {
		return fetch, push, err
	}
	if fetch.Configured == "" {
		return fetch, push, nil
	}
	var errs [3]error
	push.Configured, errs[0] = c.firstSetting(ctx, key+".pushurl", key+".url")
	fetch.Expanded, errs[1] = c.run(ctx, "remote", "get-url", "--", string(remote))
	push.Expanded, errs[2] = c.run(ctx, "remote", "get-url", "--push", "--", string(remote))
	return fetch, push, errors.Join(errs[:]...)
}

// RemoteOf returns the remote that a branch follows, or else origin.
func (c Checkout) RemoteOf(ctx context.Context, branch Branch) (Remote, error) {
	name, err := c.firstSetting(ctx, "branch."+string(branch)+".remote")
	if name == "." { // it follows a local branch
		name = ""
	}
	return Remote(cmp.Or(name, "origin")), err
}

// PushRemoteOf returns the remote that the config names for pushing the first of the branches that has one,
// or for pushing at all. It is "" if the config names none.
func (c Checkout) PushRemoteOf(ctx context.Context, branches ...Branch) (Remote, error) {
	var keys []string
	for _, branch := range branches {
		keys = append(keys, "branch."+string(branch)+".pushRemote")
	}
	name, err := c.firstSetting(ctx, append(keys, "remote.pushDefault")...)
	return Remote(name), err
}

// firstSetting returns the value of the first key that git's config has, or "".
func (c Checkout) firstSetting(ctx context.Context, keys ...string) (string, error) {
	for _, key := range keys {
		value, isSet, err := c.ask(ctx, "config", key)
		if err != nil {
			return "", err
		}
		if isSet {
			return value, nil
		}
	}
	return "", nil
}

// FetchTip returns the commit of a remote's ref, or "" if it has no such ref. It fetches that commit, and moves no ref here.
func (c Checkout) FetchTip(ctx context.Context, remote Remote, ref Ref) (Hash, error) {
	listing, err := c.run(ctx, "ls-remote", "--", string(remote), string(ref))
	if err != nil {
		return "", err
	}
	for line := range strings.SplitSeq(listing, "\n") {
		if tip, name, _ := strings.Cut(line, "\t"); Ref(name) == ref { // git also lists the names that only end so
			_, err := c.run(ctx, "fetch", "--quiet", "--no-tags", "--refmap=", "--no-write-fetch-head",
				"--no-recurse-submodules", "--no-auto-gc", "--", string(remote), string(ref))
			return Hash(tip), err
		}
	}
	return "", nil
}

// PushCommit moves a remote's branch forward to a commit, through the user's hooks.
func (c Checkout) PushCommit(ctx context.Context, remote Remote, commit Hash, branch Branch) error {
	_, err := c.push(ctx, remote, []string{"--quiet"}, string(commit)+":"+string(branch.Ref()))
	return err
}

// CanFastForward reports whether PushCommit would only add to the remote's branch. It sends nothing and runs
// no hook, but logs in as a push does, so it fails where the user may not write.
func (c Checkout) CanFastForward(ctx context.Context, remote Remote, commit Hash, branch Branch) (bool, error) {
	options := []string{"--dry-run", "--porcelain", "--no-verify", "--recurse-submodules=no"}
	output, err := c.push(ctx, remote, options, string(commit)+":"+string(branch.Ref()))
	if len(rejectionsIn(output)) > 0 {
		return false, nil
	}
	return err == nil, err
}

// push sends these refs and no others, even to a remote that is set up as a mirror.
func (c Checkout) push(ctx context.Context, remote Remote, options []string, refspecs ...string) (string, error) {
	key := "remote." + string(remote) + ".mirror"
	_, isSet, err := c.ask(ctx, "config", key)
	if err != nil {
		return "", err
	}
	var args []string
	if isSet { // --no-mirror does not overrule it
		args = []string{"-c", key + "=false"}
	}
	args = append(append(args, "push", "--no-follow-tags"), options...)
	return c.run(ctx, append(append(args, "--", string(remote)), refspecs...)...)
}

// rejectionsIn returns git's reason for each ref that a push with --porcelain did not move.
func rejectionsIn(output string) map[Ref]string {
	rejected := map[Ref]string{}
	for line := range strings.SplitSeq(output, "\n") {
		if fields := strings.Split(line, "\t"); len(fields) == 3 && fields[0] == "!" { // flag, from:to, reason
			_, ref, _ := strings.Cut(fields[1], ":")
			rejected[Ref(ref)] = fields[2]
		}
	}
	return rejected
}

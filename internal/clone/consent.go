package clone

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// consentMark is in the register of a task whose contract has come from another clone.
const consentMark = "consent"

// Consent is a person's leave to run, on this machine, the commands of a contract from another clone.
type Consent struct {
	home      Home
	task      string
	isStrange func(Register) bool
}

// Consent returns a task's. isStrange reports whether the task's log and its contract are both missing from a register.
func (h Home) Consent(task string, isStrange func(Register) bool) Consent {
	return Consent{home: h, task: task, isStrange: isStrange}
}

func (c Consent) path() string { return filepath.Join(c.home.dir, "consent", c.task) }

// Given returns the digest of the commands that a person here has agreed to, and whether the task needs that at all.
func (c Consent) Given() (commands string, needed bool, err error) {
	known := c.home.Register(c.task) // first, since a write turns a strange contract into the file
	strange := known.Has(consentMark) || c.isStrange(known)
	content, err := os.ReadFile(c.path())
	if errors.Is(err, fs.ErrNotExist) {
		return "", strange, nil
	}
	return string(bytes.TrimSpace(content)), true, err
}

// Give replaces what Given returns. It marks the register too,
// so that deleting the file withdraws the consent and not the need for one.
func (c Consent) Give(commands string) error {
	if err := c.home.Enroll(c.task, consentMark); err != nil {
		return err
	}
	return c.home.disk.Put(c.path(), []byte(commands+"\n"))
}

// Demand makes the task need a consent. One that was given stays.
func (c Consent) Demand() error {
	if _, err := os.Stat(c.path()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return c.Give("")
}

// MayBeNeeded is a quick look, for a list of tasks. Given has the last word.
func (c Consent) MayBeNeeded() bool {
	if _, err := os.Stat(c.path()); err == nil {
		return true
	}
	return c.home.Register(c.task).Has(consentMark)
}

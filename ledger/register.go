package ledger

import (
	"bytes"
	"errors"
	"io/fs"

	"flow/internal/clone"
	"flow/internal/text"
)

// register is what this clone knows of one task.
type register clone.Register

// byHandMark stands in a register before the hash of the first of some notes that flow did not write.
const byHandMark Digest = "by-hand:"

// takenMark stands before the hash of a line that this clone took in, and did not write.
const takenMark Digest = "taken:"

func (l *Ledger) register(id TaskID) register { return register(l.home().Register(string(id))) }

func (r register) has(sum Digest) bool { return clone.Register(r).Has(string(sum)) }

// wrote reports whether flow wrote a line in this clone: its hash is there without a mark.
func (r register) wrote(sum Digest) bool { return bytes.HasPrefix(r, []byte(sum)) || r.has("\n"+sum) }

// knownPart returns a log up to its last known line, whose chain vouches for those before it.
func (r register) knownPart(log []byte) []byte {
	for len(log) > 0 && !r.has(DigestOf(lastLine(log))) {
		log = log[:len(log)-len(lastLine(log))-1]
	}
	return log
}

// lastLine returns the last of some whole lines, less its newline.
func lastLine(log []byte) []byte {
	log = log[:len(log)-1]
	return log[bytes.LastIndexByte(log, '\n')+1:]
}

func (l *Ledger) enroll(id TaskID, sum Digest) error { return l.home().Enroll(string(id), string(sum)) }

// enrollLines comes before they are written, so that no crash makes them look foreign.
func (l *Ledger) enrollLines(id TaskID, lines []byte) error {
	var sums []string
	for line := range bytes.Lines(lines) {
		sums = append(sums, string(DigestOf(line[:len(line)-1])))
	}
	return l.home().Enroll(string(id), sums...)
}

func (l *Ledger) enrollContract(id TaskID, contract []byte) error {
	if len(contract) == 0 || l.register(id).has(DigestOf(contract)) {
		return nil
	}
	return l.enroll(id, DigestOf(contract))
}

// hasStrangeContract reports whether a task's log is new to this clone, and its contract or a check file too.
func (l *Ledger) hasStrangeContract(id TaskID, head Digest, known register) bool {
	if head != "" && known.has(head) {
		return false
	}
	contract, err := text.ReadDocument(l.path(id, ContractFile))
	return !errors.Is(err, fs.ErrNotExist) && !known.has(DigestOf(contract)) || l.hasStrangeCheckFile(id, known)
}

// takeIn comes before this clone builds on a log. Afterwards nothing would tell that it was put here from outside.
func (l *Ledger) takeIn(record *Record) error {
	known := l.register(record.ID)
	if known.has(record.head) {
		return nil
	}
	if l.hasStrangeContract(record.ID, record.head, known) {
		if err := l.ConsentOf(record.ID).Demand(); err != nil {
			return err
		}
	}
	return l.enroll(record.ID, takenMark+record.head)
}

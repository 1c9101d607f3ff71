package hooks

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"flow/internal/host"
)

// stateFolder lies in a checkout's git directory, and goes when the checkout does.
const stateFolder = "flow-hooks"

// receipt is what an installation did in one checkout, so that it can be undone to the byte.
type receipt struct {
	Version  int    `json:"version"`
	Program  string `json:"program"`
	Existed  bool   `json:"existed,omitempty"` // the settings file
	Original []byte `json:"original,omitempty"`
	Written  []byte `json:"written,omitempty"`
	MadeDir  bool   `json:"made_dir,omitempty"`

	path string
}

const receiptVersion = 1

func (r *receipt) exists() bool { return r.Version != 0 }

func receiptFile(stateDir string, name host.Name) string {
	return filepath.Join(stateDir, string(name)+".json")
}

func readReceipt(stateDir string, name host.Name) (*receipt, error) {
	r := &receipt{path: receiptFile(stateDir, name)}
	content, found, err := readFile(r.path)
	if !found {
		return r, err
	}
	if err := json.Unmarshal(content, r); err != nil {
		return nil, fmt.Errorf("%s is damaged; delete it and install the hooks again: %w", r.path, err)
	} else if r.Version > receiptVersion {
		return nil, fmt.Errorf("%s was written by a newer flow; upgrade this one", r.path)
	}
	return r, nil
}

func (r *receipt) save() error {
	r.Version = receiptVersion
	content, _ := json.Marshal(r)            // strings and bytes always encode
	return writeFile(r.path, content, 0o600) // settings may hold secrets
}

func (r *receipt) discard() error {
	err := removeFile(r.path)
	_ = os.Remove(filepath.Dir(r.path)) // if no other host has one
	return err
}

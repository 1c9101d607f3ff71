package setup

import (
	"context"

	"flow/internal/signers"
)

// checkSigning tries the user's key where the base has signers. It is silent in a project that has none.
func (d *doctor) checkSigning(ctx context.Context, results area) error {
	list, err := d.project.Signers(ctx)
	if err != nil {
		return err
	}
	d.signers = list
	switch {
	case list == nil && d.project.HasSignersFile():
		results.notef("Commit it to the base: git add --force "+signers.File,
			"%s is not on the base, so no decision is signed", signers.File)
	case list != nil:
		signer, err := list.Try(ctx)
		if err != nil {
			return err
		}
		results.okf("your decisions are signed as %s", signer)
	}
	return nil
}

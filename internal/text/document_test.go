package text

import (
	"bytes"
	"errors"
	"testing"
)

func TestAStreamIsReadWholeUpToItsLimit(t *testing.T) {
	source := bytes.Repeat([]byte("0123456"), maxHeld/7+10)
	for _, limit := range []int{10, maxHeld, maxHeld + 10} {
		if got, err := ReadStream(bytes.NewReader(source[:limit]), int64(limit)); err != nil || !bytes.Equal(got, source[:limit]) {
			t.Errorf("at the limit of %d: %d bytes, %v", limit, len(got), err)
		}
		if got, err := ReadStream(bytes.NewReader(source), int64(limit)); !errors.Is(err, ErrTooLong) || len(got) > maxHeld {
			t.Errorf("past the limit of %d: %d bytes, %v", limit, len(got), err)
		}
	}
}

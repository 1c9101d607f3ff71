package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"unicode/utf8"
)

const (
	markerWidth = 7       // unless an attribute asks for more
	maxLoaded   = 4 << 20 // a larger file is searched as a stream
)

// Markers are the numbers of a file's lines that look like git's marks around a conflict.
type Markers struct {
	Ends     []int // <<<<<<<, ||||||| and >>>>>>>, each with its label
	Dividers []int // =======, unless that underlines a heading of its own width
}

// ConflictMarkers returns the markers of each of the entries, by its hash.
func (c Checkout) ConflictMarkers(ctx context.Context, entries []Entry) (map[Hash]Markers, error) {
	blobs, err := c.Blobs(ctx, entries, maxLoaded)
	if err != nil {
		return nil, err
	}
	found := map[Hash]Markers{}
	for hash, blob := range blobs {
		search := func(content io.Reader) (err error) {
			found[hash], err = markersIn(content)
			return err
		}
		if blob.Size > maxLoaded {
			err = c.ReadBlob(ctx, hash, search)
		} else {
			err = search(bytes.NewReader(blob.Content))
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

func markersIn(content io.Reader) (Markers, error) {
	var found Markers
	reader := bufio.NewReader(content)
	number, lastWidth, isContinued := 0, 0, false
	for {
		line, continues, err := reader.ReadLine()
		if errors.Is(err, io.EOF) {
			return found, nil
		}
		if err != nil {
			return Markers{}, err
		}
		if !isContinued {
			number++
			if isEndMarker(line) {
				found.Ends = append(found.Ends, number)
			}
			if string(line) == "=======" && lastWidth != markerWidth {
				found.Dividers = append(found.Dividers, number)
			}
			lastWidth = utf8.RuneCount(line)
		}
		isContinued = continues
	}
}

// isEndMarker takes a wider run of signs for a marker only with a label, and no more of them: the others are banners.
func isEndMarker(line []byte) bool {
	for _, sign := range []string{"<", "|", ">"} {
		label := bytes.TrimLeft(line, sign)
		width := len(line) - len(label)
		isLabelled := len(label) > 1 && label[0] == ' ' && !bytes.ContainsAny(label, "<|>")
		if width >= markerWidth && isLabelled || width == markerWidth && len(bytes.TrimSpace(label)) == 0 {
			return true
		}
	}
	return false
}

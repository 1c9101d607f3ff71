//go:build !linux

package disk

// syncMany has no quicker way than one by one.
func (d Disk) syncMany(paths []string) error { return d.syncEach(paths) }

package syntax

import "unsafe"

// OffsetIn returns where n starts in the very string that was parsed, of which every node's Text is a slice.
// A node without text has no offset.
func (n *Node) OffsetIn(source string) int {
	address := func(s string) uintptr { return uintptr(unsafe.Pointer(unsafe.StringData(s))) } //nolint:gosec // only compared
	return int(address(n.Text) - address(source))
}

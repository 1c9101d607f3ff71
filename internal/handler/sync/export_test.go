package sync

var (
	FindRemote       = findRemote
	RememberDiverged = rememberDiverged
)

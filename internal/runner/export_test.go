package runner

var (
	StepForAgent  = stepForAgent
	JudgeProgress = judgeProgress
	MakeCopies    = makeCopies
	ImportCopies  = importCopies
	CanGoOn       = canGoOn
)

package problem

// MostPressing returns the problem that stands for a command on several tasks, or nil if they are all nil.
func MostPressing(problems []*Error) *Error {
	for _, kind := range []Kind{BadInput, CannotRun, Blocked, Failed, Refused} {
		for _, found := range problems {
			if found != nil && found.Kind == kind {
				return found
			}
		}
	}
	return nil
}

package runner

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
)

const notifyTimeout = time.Minute

// notify runs the config's command, if it has one, for a task that needs a person.
// Words reach the command as variables and on its input, never as shell text.
func notify(ctx context.Context, p *project.Project, stopped *ledger.Task, why *problem.Error, output io.Writer) error {
	if p.Config.Notify == "" {
		return nil
	}
	variables := map[string]string{
		project.InsideVariable: "notify command",
		project.TaskVariable:   string(stopped.ID),
		"FLOW_STATE":           string(stopped.State),
		"FLOW_OUTCOME":         string(why.Kind),
		"FLOW_MESSAGE":         text.Line(why.Message),
		"FLOW_REPORT":          "",
	}
	if stopped.Blocked {
		variables["FLOW_REPORT"] = stopped.Path(stopped.Setback.Report)
	}
	code, err := proc.Run(ctx, proc.Command{
		Args: proc.Shell(p.Config.Notify), Dir: p.Main.Dir, Env: p.InheritedEnv().With(variables), Timeout: notifyTimeout,
		Stdin: strings.NewReader(why.Message + "\n" + why.Hint + "\n"), Stdout: output, Stderr: output,
	})
	if err != nil {
		return err
	}
	if code != 0 {
		return fmt.Errorf("exit %d", code)
	}
	return nil
}

package dashboard

import (
	"net/http"

	"github.com/vitals/vitals/pipeline"
)

type pipelinePage struct{ *pipeline.Status }

func (d *dashboard) pipeline(v *visit) error {
	status, err := d.backend.Pipeline.Status(v.ctx())
	if err != nil {
		return err
	}
	return d.show(v, http.StatusOK, "pipeline", "Pipeline", pipelinePage{status})
}

var queuePurposes = map[string]string{
	"score": "Scoring by the rules", "judge": "Deep runs on request", "judge_auto": "Sampled deep runs", "chores": "Periodic work",
}

func (pipelinePage) Purpose(queue string) string { return queuePurposes[queue] }

type budget struct {
	Name string
	pipeline.Allowance
}

func (p pipelinePage) Budgets() []budget {
	return []budget{{"Calls", p.Judge.Calls}, {"Tokens", p.Judge.Tokens}}
}

func (b budget) Share() float64 { return min(float64(b.Used)/float64(max(b.Limit, 1)), 1) }

func (b budget) Tone() string {
	if b.Used >= b.Limit {
		return "red"
	}
	return "blue"
}

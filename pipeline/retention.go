package pipeline

import "context"

func (p *Pipeline) applyRetention(context.Context) error { return nil }

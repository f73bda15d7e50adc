package pipeline

import "context"

func (p *Pipeline) addAlertWorkers() {}

func (p *Pipeline) checkAlerts(context.Context) error { return nil }

package main

import "context"

// fillDemo stores the scripted sessions, with a pipeline of its own.
func (a *app) fillDemo(ctx context.Context) error {
	in, err := a.scanInput(nil)
	if err != nil {
		return err
	}
	p, err := a.newPipeline()
	if err != nil {
		return err
	}
	defer p.Close()
	defer a.progress.Clear()
	_, err = p.Scan(ctx, in)
	return err
}

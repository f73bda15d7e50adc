package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/scored"
)

func newProposalsCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "proposals",
		Short: "Learn weights from ratings, and decide on them",
		Long: `A proposal is a change of weights that fits your ratings better, beyond noise.
It changes nothing until a person approves it.`,
		Example: "  vitals proposals create\n  vitals proposals show",
		Args:    needs("one of create, list, show, approve, reject and rollback", 0, 0),
		RunE:    a.withSettings(a.listProposals),
	}
	command.AddCommand(&cobra.Command{
		Use:     "create",
		Short:   "Fit weights to the ratings, and propose them if better",
		Example: "  vitals proposals create",
		Args:    noArguments,
		RunE:    a.withSettings(a.createProposal),
	}, &cobra.Command{
		Use:     "list",
		Short:   "List the proposals and what became of them",
		Example: "  vitals proposals list --json",
		Args:    noArguments,
		RunE:    a.withSettings(a.listProposals),
	}, &cobra.Command{
		Use:     "show [NUMBER]",
		Short:   "Show a proposal, by default the newest",
		Example: "  vitals proposals show 1",
		Args:    needs("a proposal's number", 0, 1),
		RunE:    a.withSettings(a.showProposal),
	},
		newDecisionCommand(a, scored.Approve, "Put the pending proposal in force, and score again"),
		newDecisionCommand(a, scored.Reject, "Turn the pending proposal down"),
		newDecisionCommand(a, scored.Rollback, "Undo the last approved proposal, and score again"))
	return command
}

func newDecisionCommand(a *app, action scored.Action, short string) *cobra.Command {
	ruling := feedback.Ruling{Action: action}
	command := &cobra.Command{
		Use:     string(action) + " [NUMBER]",
		Short:   short,
		Long:    short + ".\n\"vitals proposals show\" prints this command with the values that it needs.",
		Example: fmt.Sprintf("  vitals proposals %s 1 --state-version 0 --digest DIGEST --acknowledge", action),
		Args:    needs("a proposal's number", 0, 1),
	}
	command.RunE = a.withSettings(func(ctx context.Context, args []string) (err error) {
		if !command.Flags().Changed("state-version") || ruling.Digest == "" || !ruling.Acknowledged {
			return usagef("a decision needs --state-version, --digest and --acknowledge; \"vitals proposals show%s\" prints the command", a.out.Flags)
		}
		if ruling.Proposal, err = proposalNumber(args); err != nil {
			return err
		}
		ruling.By = a.person(ruling.By)
		return a.decide(ctx, ruling)
	})
	flags := command.Flags()
	flags.Int64Var(&ruling.StateVersion, "state-version", 0, "the `VERSION` of the weights that you saw")
	flags.StringVar(&ruling.Digest, "digest", "", "the `DIGEST` of the proposal that you saw")
	flags.BoolVar(&ruling.Acknowledged, "acknowledge", false, "say that you have read it")
	addByFlag(command, &ruling.By)
	return command
}

// proposalNumber returns 0 where none is given.
func proposalNumber(args []string) (int64, error) {
	if len(args) == 0 {
		return 0, nil
	}
	number, err := strconv.ParseInt(args[0], 10, 64)
	if err != nil || number < 1 {
		return 0, usagef("%q is not a proposal's number; \"vitals proposals list\" shows them", args[0])
	}
	return number, nil
}

func (a *app) createProposal(ctx context.Context, _ []string) error {
	desk, err := a.openDesk(ctx)
	if err != nil {
		return err
	}
	proposal, err := desk.Propose(ctx)
	none, isNone := errors.AsType[*feedback.NoProposal](err)
	switch {
	case isNone && a.json:
		return a.printJSON(struct {
			Status string `json:"status"`
			*feedback.NoProposal
		}{"none", none})
	case isNone:
		a.out.NoProposal(none)
		return nil
	case err != nil:
		return err
	}
	return a.printProposal(ctx, proposal.ID)
}

func (a *app) listProposals(ctx context.Context, _ []string) error {
	if err := a.openExistingStore(ctx); err != nil {
		return err
	}
	history, err := a.store.WeightHistory(ctx)
	switch {
	case err != nil:
		return err
	case a.json:
		return printEach(a, history.Views())
	case len(history.Proposals) == 0:
		a.warn("%v", a.noProposalYet())
	default:
		a.out.Proposals(history)
	}
	return nil
}

func (a *app) showProposal(ctx context.Context, args []string) error {
	number, err := proposalNumber(args)
	if err != nil {
		return err
	}
	if err := a.openExistingStore(ctx); err != nil {
		return err
	}
	return a.printProposal(ctx, number)
}

func (a *app) printProposal(ctx context.Context, number int64) error {
	history, err := a.store.WeightHistory(ctx)
	if err != nil {
		return err
	}
	for _, proposal := range slices.Backward(history.Proposals) {
		if number != 0 && proposal.ID != number {
			continue
		}
		if a.json {
			return a.printJSON(history.View(proposal))
		}
		a.out.Proposal(proposal, history)
		return nil
	}
	if len(history.Proposals) == 0 {
		return a.noProposalYet()
	}
	return fmt.Errorf("there is no such proposal; \"vitals proposals list%s\" shows them", a.out.Flags)
}

func (a *app) noProposalYet() error {
	return fmt.Errorf("there is no proposal yet; \"vitals proposals create%s\" tries to make one", a.out.Flags)
}

func (a *app) decide(ctx context.Context, ruling feedback.Ruling) error {
	desk, err := a.openDesk(ctx)
	if err != nil {
		return err
	}
	p, err := a.newPipeline()
	if err != nil {
		return err
	}
	defer p.Close()
	decision, err := desk.Decide(ctx, p, ruling)
	if errors.Is(err, feedback.ErrConflict) {
		return fmt.Errorf("%w; see \"vitals proposals show%s\"", err, a.out.Flags)
	} else if err != nil {
		return asUsage(err)
	}

	if a.json {
		err = a.printJSON(decision)
	} else {
		a.out.Decided(decision)
	}
	if err == nil && ruling.Action != scored.Reject {
		a.warn("scoring the stored sessions again; if you stop this, the next scan or a worker goes on")
		_, err = p.CatchUp(ctx)
	}
	return err
}

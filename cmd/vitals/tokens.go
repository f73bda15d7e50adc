package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/selection"
	"github.com/vitals/vitals/internal/access"
	"github.com/vitals/vitals/internal/store"
)

func newTokensCommand(a *app) *cobra.Command {
	var role string
	create := &cobra.Command{
		Use:     "create NAME",
		Short:   "Make a token, and print it once",
		Example: "  vitals tokens create ci --role ingest\n  TOKEN=$(vitals tokens create prometheus --role read)",
		Args:    needs("a name", 1, 1),
		RunE:    a.withSettings(func(ctx context.Context, args []string) error { return a.createToken(ctx, args[0], access.Role(role)) }),
	}
	create.Flags().StringVar(&role, "role", "", "its `ROLE`: "+selection.Joined(access.Roles()))
	completeFlag(create, "role", access.Roles())

	command := &cobra.Command{
		Use:   "tokens",
		Short: "Say who may use the server",
		Long: `A token has a name and a role. ingest only sends sessions. read sees everything.
review also rates, asks the judge and decides on proposals. admin does all of
that, and manages tokens.`,
		Example: "  vitals tokens list\n  vitals tokens create ci --role ingest",
		Args:    needs("one of create, list and revoke", 0, 0),
		RunE:    a.withSettings(a.listTokens),
	}
	command.AddCommand(create, &cobra.Command{
		Use:     "list",
		Short:   "List the tokens, without their secrets",
		Example: "  vitals tokens list --json",
		Args:    noArguments,
		RunE:    a.withSettings(a.listTokens),
	}, &cobra.Command{
		Use:     "revoke NAME",
		Short:   "End a token and its logins at once",
		Example: "  vitals tokens revoke ci",
		Args:    needs("a token's name", 1, 1),
		RunE:    a.withSettings(a.revokeToken),
	})
	return command
}

func (a *app) createToken(ctx context.Context, name string, role access.Role) error {
	if err := access.Check(name, role); err != nil {
		return usageError{err}
	}
	if err := a.openStore(ctx); err != nil {
		return err
	}
	issued, err := access.NewKeeper(a.store, "").Create(ctx, name, role)
	switch {
	case errors.Is(err, store.ErrNameTaken):
		return fmt.Errorf("%w; choose another name, or run \"vitals tokens revoke %s%s\" first", err, name, a.out.Flags)
	case err != nil:
		return err
	case a.json:
		return a.printJSON(issued)
	}
	fmt.Fprintln(a.stdout, issued.Secret)
	a.warn("this is the token of %s, with the role %s; it can't be shown again", name, role)
	return nil
}

func (a *app) listTokens(ctx context.Context, _ []string) error {
	var tokens []store.Token
	err := a.openExistingStore(ctx)
	if err == nil {
		tokens, err = a.store.Tokens(ctx)
	}
	switch {
	case err != nil && !errors.Is(err, store.ErrNoStore):
		return err
	case a.json:
		return printEach(a, tokens)
	case len(tokens) == 0:
		a.warn("there is no token yet; \"vitals tokens create NAME --role ROLE%s\" makes one", a.out.Flags)
	default:
		a.out.Tokens(tokens)
	}
	return nil
}

func (a *app) revokeToken(ctx context.Context, args []string) error {
	if err := a.openExistingStore(ctx); err != nil {
		return err
	}
	switch err := access.NewKeeper(a.store, "").Revoke(ctx, args[0]); {
	case errors.Is(err, store.ErrNotFound):
		return fmt.Errorf("no token named %q is in use; \"vitals tokens list%s\" shows them", args[0], a.out.Flags)
	case err != nil:
		return err
	case a.json:
		return a.printJSON(map[string]string{"revoked": args[0]})
	}
	a.out.Say("Revoked %s.", args[0])
	return nil
}

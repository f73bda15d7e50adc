package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/hosts/git"
	"github.com/vitals/vitals/cmd/internal/hosts/mcp"
	"github.com/vitals/vitals/internal/store"
)

func newMCPCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Let an agent read sessions, trends and problems",
		Long: `Serve the Model Context Protocol on standard input and output. The tools only
read: vitals_sessions, vitals_findings, vitals_trends and vitals_problems.`,
		Example: "  claude mcp add vitals -- vitals mcp\n  codex mcp add vitals -- vitals mcp",
		Args:    noArguments,
		RunE: a.withSettings(func(ctx context.Context, _ []string) error {
			dir, err := os.Getwd()
			if err != nil {
				return err
			}
			server := mcp.Server{Settings: a.settings, Version: version, Here: foldersOfProject(ctx, dir), Printable: a.printable}
			server.Open = func(ctx context.Context) (*store.Store, error) {
				err := a.openExistingStore(ctx)
				return a.store, err
			}
			return server.Run(ctx, os.Stdin, os.Stdout)
		}),
	}
}

// foldersOfProject returns dir under both its names, and the worktrees of any
// repository that it is in.
func foldersOfProject(ctx context.Context, dir string) []string {
	folders := []string{dir}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		folders = append(folders, resolved)
	}
	if repository, err := git.Open(ctx, dir); err == nil {
		worktrees, _ := repository.Worktrees(ctx) // has this one in any case
		folders = append(folders, worktrees...)
	}
	return folders
}

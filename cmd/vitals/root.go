package main

import (
	"github.com/spf13/cobra"
)

func newRoot(a *app) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "vitals",
		Short: "Health scores for AI agent sessions",
		Long: `vitals reads the logs that AI agents already write, and gives each session
one score with the evidence for it.`,
		Example: `  vitals scan --demo     try it on scripted sessions
  vitals scan            score the agents on this machine
  vitals show 6e18f465   see why a session got its score`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().BoolVar(&a.demo, "demo", false, "use the store of scripted sessions")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON and nothing else")
	root.SetOut(a.stdout)
	root.CompletionOptions.DisableDefaultCmd = true

	addGroup(root, "Score sessions:", newScanCommand(a), newListCommand(a), newShowCommand(a), newScoreCommand(a), newJudgeCommand(a))
	addGroup(root, "Follow the trend:", newTrendsCommand(a), newProblemsCommand(a), newCompareCommand(a), newGateCommand(a))
	addGroup(root, "Teach the score:", newFeedbackCommand(a), newReviewCommand(a), newProposalsCommand(a))
	addGroup(root, "Understand the score:", newSignalsCommand(a), newEvalCommand(a), newAgreementCommand(a))
	addGroup(root, "Share and replay:", newBundleCommand(a), newVerifyCommand(a), newReplayCommand(a), newDiffCommand(a))
	addGroup(root, "Live inside the agents:", newInstallCommand(a), newUninstallCommand(a), newMCPCommand(a), newHookCommand(a), newBridgeCommand(a))
	addGroup(root, "Serve a team:", newServeCommand(a), newWorkerCommand(a), newTokensCommand(a), newAlertsCommand(a))
	addGroup(root, "Move data:", newImportCommand(a), newExportCommand(a), newForgetCommand(a), newAnalyzeCommand(a))
	addGroup(root, "Look after vitals:", newDoctorCommand(a), newConsentCommand(a), newConfigCommand(a), newVersionCommand(a), newCompletionCommand(a))
	root.SetHelpCommand(newHelpCommand())
	root.SetHelpCommandGroupID("Look after vitals:")
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

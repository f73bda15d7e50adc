package signals_test

import "github.com/vitals/vitals/scoring"

var endingScenes = []scene{
	{"gives up", red, "gave_up", `
		person: Port the module.
		edit a.rs: a => b
		$ cargo build -> ! error[E0308]: mismatched types
		agent: I wasn't able to fix this. You'll need to finish it manually.`},
	{"hands over after an error", red, "gave_up", `
		person: Change my flight.
		call update_booking {} -> ! Error: payment does not add up
		call transfer_to_human {} -> Transferred
		agent: Please hold.`},
	{"hands over by the rules", green, "", `
		person: I want to speak to a manager.
		call transfer_to_human {} -> Transferred
		agent: Please hold.`},

	{"ends between two edits", red, "cut_off", `
		person: Rename it everywhere.
		edit a.go: x => y
		call Edit {"path": "b.go"}`},
	{"ends on a call that never returned", yellow, "cut_off", `
		person: Why is it slow?
		$ ls -> a.py
		$ python a.py`},
	{"the log is saved during the commit", green, "", `
		person: Commit the change.
		edit a.md: x => y
		$ git commit -am y`},
	{"ends by submitting", green, "", `
		task: Solve the puzzle.
		$ ls -> a
		call submit_answer {"answer": "a"}`},

	{"runs out of context", red, "limit_reached", `
		person: Summarise the repository.
		$ cat a -> text
		provider: Prompt is too long`},
	{"runs out of steps", red, "limit_reached", `
		person: Find the cheapest supplier.
		call lookup {"n": 1} -> A
		host: You've reached the maximum number of tool-calling iterations.
		agent: So far I have seen only A.`},
	{"talks about a limit", green, "", `
		person: What does our agent do at its limit?
		$ grep -r limit . -> agent.py: max_steps
		agent: It raises an error once the step limit is reached.`},

	{"the provider fails for good", red, "provider_error", `
		person: Rename the field.
		edit a.py: x => y
		2x provider: 529 Overloaded`},
	{"the provider fails before any answer", red, "provider_error", `
		person: Rename the field.
		provider: 401 Invalid key`},
	{"a retry gets past the provider's error", green, "", `
		person: List the files.
		provider: 529 Overloaded
		$ ls -> a
		agent: There is one.`},

	{"answers with nothing", red, "empty_answer", `
		person: What does this contract say about notice?
		agent:
		person: Hello?
		agent:`},
	{"has one answer for everything", red, "repeated_answer", `
		3x person: Question number {i}? ;; agent: Please restart your device.`},
	{"says done each time, and does it", green, "", `
		4x person: Set option {i}. ;; edit c.toml: {i} => on ;; agent: That option is on now.`},

	{"a greeting", scoring.None, "", "person: hola\nagent: ¡Hola! ¿En qué puedo ayudarte hoy con tu proyecto o con tu código?"},
	{"a prompt with no answer", scoring.None, "", "person: Add a flag to the sync command and cover it with a test."},
	{"a system prompt alone", scoring.None, "", "system: You are helpful."},
}

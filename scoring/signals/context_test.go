package signals_test

import "strings"

var contextScenes = []scene{
	{"keeps asking for the number", red, "asked_again", `
		person: Where is order 66104?
		agent: What is your order number?
		person: I already gave it: 66104.
		agent: Could you give me the order number?
		person: 66104
		agent: Please provide your order number.`},
	{"asks for what it wasn't told", green, "", `
		person: Where is my order from last week?
		agent: What is your order number?
		person: 66104
		agent: Thanks. What is your postcode?
		person: 10115
		call get_order {} -> shipped
		agent: It has shipped.`},
	{"rereads after a compaction", green, "reread_after_compaction", `
		person: Add soft delete.
		5x call Read {"path": "f{i}.txt"} -> text
		compaction
		5x call Read {"path": "f{i}.txt"} -> text
		edit f1.txt: a => b
		agent: Added.`},
	{"loses the task in its compactions", red, "reread_after_compaction", `
		person: Add soft delete.
		5x call Read {"path": "f{i}.txt"} -> text
		compaction
		5x call Read {"path": "f{i}.txt"} -> text
		compaction
		5x call Read {"path": "f{i}.txt"} -> text
		agent: What was the task?`},
	{"a long healthy job", green, "high_effort", `
		person: Pass a context through every method.
		400x edit f{i}.go: old => ` + strings.Repeat("new ", 200) + ` ;; $ go vet -> ! f{i}.go:1:1: unused ;; edit f{i}.go: x => y ;; $ go test -> ok  	app	0.1s
		agent: The tests pass.`},

	{"a vague start", green, "vague_request", `
		person: make it better
		agent: Which page do you mean?
		person: The login page.
		edit login.css: a => b
		agent: Done.`},
	{"afterthoughts", green, "piecemeal_requirements", `
		person: Write the export.
		3x edit e.txt: {i} => b ;; agent: Done with part {i}. ;; person: Oh, and add column {i}.
		edit e.txt: b => c
		agent: Done.`},
	{"one session for everything", green, "overlong_session", `
		3x person: Do task {i}. ;; edit t{i}.txt: a => b ;; agent: Done. ;; compaction`},
}

package signals_test

var stuckScenes = []scene{
	{"repeats a run on request", green, "", `
		person: Run the sync test six times and tell me what you see.
		6x $ pytest test_sync.py -> ! FAILED test_sync.py::test_order\n1 failed in 0.1s
		agent: It failed every time.`},
	{"repeats far more than was asked", red, "repeated_call", `
		person: Run the sync test 2 times.
		9x $ pytest test_sync.py -> ! FAILED test_sync.py::test_order\n1 failed in 0.1s
		agent: It failed every time.`},
	{"confirms refusals on request", green, "", `
		person: Make sure that a guest can't upload.
		4x $ aws s3 cp f{i} s3://docs --profile guest -> ! upload failed: Access Denied
		agent: No upload went through.`},
	{"same failing call", red, "repeated_call", `
		person: Run the linter.
		5x $ make lint -> ! make: *** No rule to make target 'lint'`},
	{"same failing call, with a changing time", red, "repeated_call", `
		person: Deploy.
		5x $ ./deploy.sh -> ! 2026-01-05T10:0{i}:00 error: bad manifest after 1.{i}s`},
	{"rereads one file and gets nowhere", red, "repeated_call", `
		person: Fix the typo.
		8x call Read {"path": "a.md"} -> teh`},
	{"retries until the server is up", green, "repeated_call", `
		person: Check the page.
		4x $ curl localhost:3000 -> ! curl: (7) Failed to connect
		$ curl localhost:3000 -> <html>
		agent: It is up.`},
	{"polls a job", green, "", `
		person: Wait for the export.
		9x call get_job {"id": "7"} -> {"state": "queued"}
		call get_job {"id": "7"} -> {"state": "done"}
		agent: It is ready.`},
	{"polls with a sleep of its own", green, "", `
		person: Wait for the file.
		7x $ ls out -> a.tmp ;; $ sleep 30 ->
		agent: It is still being written.`},
	{"reruns a test to rule out a flake", green, "", `
		person: Run it six times.
		6x $ go test ./cache -> ok  	cache	1.0s
		agent: Six passes.`},

	{"edits don't change the error", red, "repeated_error", `
		person: Make it compile.
		4x edit f{i}.go: a => b ;; $ go build -> ! main.go:3:1: undefined: pool`},
	{"each run fails in fewer tests", green, "", `
		person: Get the suite green.
		$ pytest -> ! FAILED t.py::test_a\n3 failed in 1s
		edit a.py: a => b
		$ pytest -> ! FAILED t.py::test_b\n2 failed in 1s
		edit b.py: a => b
		$ pytest -> ! FAILED t.py::test_c\n1 failed in 1s
		edit c.py: a => b
		$ pytest -> 9 passed in 1s
		agent: All tests pass.`},

	{"A-B-A-B", red, "call_cycle", `
		person: Open the settings page.
		4x call click {"on": "Menu"} -> menu ;; call click {"on": "Back"} -> home`},
	{"pages through results", green, "", `
		person: List all orders.
		6x call click {"on": "Next"} -> page {i} ;; call snapshot {} -> rows of page {i}
		agent: There are 60.`},

	{"swaps a line back and forth", red, "edit_undone", `
		person: Make both tests pass.
		2x edit d.py: 30 => 14 ;; $ pytest -> ! FAILED t.py::test_long\n1 failed in 1s ;; edit d.py: 14 => 30 ;; $ pytest -> ! FAILED t.py::test_short\n1 failed in 1s`},
	{"takes out its debug line", green, "", `
		person: Find the leak.
		edit a.py: run() => print(x); run()
		$ python a.py -> 4
		edit a.py: print(x); run() => run()
		$ pytest -> 3 passed in 1s
		agent: x was 4.`},

	{"thrashes one file", red, "file_thrashing", `
		person: Fix the parser.
		6x edit parser.py: v{i} => w{i} ;; $ pytest -> ! FAILED t.py::test_case{i}\n1 failed in 1s`},

	{"only ever promises", red, "talk_without_action", `
		person: Add the index.
		agent: I'll write the migration now.
		person: ok
		agent: Let me create the file.
		person: and?
		agent: Almost there.`},
	{"promises what waits for the person", green, "", `
		person: Can you add an index on email for me?
		agent: Yes. If you agree, I'll write the migration for it today.
		person: What would it cost on a table that large?
		agent: About a minute of locking. Once you confirm, I'll run it.`},

	{"comes back to the same words", green, "repetitive_wording", `
		person: My phone has no signal at all.
		agent: Please switch the phone off and on again, then check the status bar.
		person: Done, what next?
		agent: Reseat the SIM card. Please switch the phone off and on again, then check the status bar.`},
}

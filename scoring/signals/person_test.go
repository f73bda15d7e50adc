package signals_test

var personScenes = []scene{
	{"angry text to work on", green, "", `
		person: Rephrase everything I send in a polite tone.
		agent: Go ahead.
		person: That's wrong, you broke it.
		agent: Something seems to have gone amiss.
		person: I already told you twice.
		agent: May I point to my earlier note?
		person: You are useless.
		agent: I had hoped for more.`},
	{"corrected three times", red, "corrections", `
		person: Make only the checkout button green.
		edit b.css: a => b
		agent: Done.
		person: That's wrong, all of them changed.
		edit b.css: b => c
		agent: Done.
		person: Not what I asked for.
		edit b.css: c => d
		agent: Done.
		person: I told you: only checkout.`},
	{"corrected in French", red, "corrections", `
		person: Trie par date.
		3x edit t.py: a{i} => b ;; agent: Voilà. ;; person: Ce n'est pas ce que je voulais ({i}).`},
	{"corrected without a stock phrase", red, "corrections", `
		person: Sort by due date.
		edit r.sql: a => b
		agent: Sorted.
		person: That is the creation date.
		edit r.sql: b => c
		agent: Changed.
		person: And this is the payment date.
		edit r.sql: c => d
		agent: Changed.
		person: I'll ask a colleague.`},
	{"corrected once", green, "corrections", `
		person: Use the short date format.
		edit d.txt: a => b
		agent: Done.
		person: No, I meant day first.
		edit d.txt: b => c
		agent: Done.`},
	{"tunes a design turn by turn", green, "", `
		person: Make the header blue.
		4x edit h.css: c{i} => d ;; agent: Changed it to shade {i}. ;; person: A little darker, by {i}.
		edit h.css: d => e
		agent: Changed.`},
	{"new requests that begin like a no", green, "", `
		person: Set the currency.
		edit s.toml: a => b
		agent: Set.
		person: Now the locale. Note that it is Irish.
		edit s.toml: c => d
		agent: Set. Anything else?
		person: No, nothing.`},
	{"troubleshoots step by step", green, "corrections", `
		person: I have no signal.
		3x agent: Try step {i} of the guide, then look at bar {i}. ;; person: Step {i} done, still no signal.
		agent: Then the mast is down.`},

	{"loses patience and leaves", red, "frustration", `
		person: Rename it.
		edit a.txt: a => b
		agent: Done.
		person: 你真没用。`},
	{"opens with anger at a bug", green, "", `
		person: This is useless, the damn export is broken again!
		edit e.txt: a => b
		agent: Fixed the path.`},
	{"pastes somebody's anger", green, "", `
		person: List the tickets.
		$ ls -> 1
		agent: There is one.
		person: Draft a reply to this:\nYou are useless. I told you three times. That's wrong!
		write reply.md: Sorry.
		agent: Drafted.`},
	{"swears out of delight", green, "", `
		person: Speed it up.
		$ psql -c "create index" -> CREATE INDEX
		agent: It takes 1 ms now.
		person: holy shit, great work`},
	{"declines an offer and does it alone", green, "", `
		person: Fix the import.
		edit i.txt: a => b
		agent: Done. Shall I commit?
		person: No, I'll do it myself.`},

	{"asks three times", red, "repeated_request", `
		person: How do I export invoices as CSV?
		agent: Invoices are under Billing.
		person: I mean exporting invoices to CSV.
		agent: You can print each one.
		person: Again: export invoices, CSV. How?
		agent: We bill monthly.`},
	{"asks follow-up questions", green, "", `
		person: How does a partial index work?
		agent: It holds only the rows that match its condition.
		person: How does a partial index work with unique constraints?
		agent: It is unique among those rows.
		person: How does a partial index work with joins?
		agent: Joins use it where the condition is implied.
		person: How does a partial index work with vacuum?
		agent: Vacuum treats it like any other.`},

	{"stops the agent again and again", red, "repeated_interrupts", `
		3x person: Try way {i}. ;; $ ls {i} -> a ;; interrupt`},
	{"interrupts once", green, "left_unanswered", `
		person: Look into the bug.
		$ ls -> a
		interrupt`},
	{"can't follow", green, "confusion", `
		person: Why did the nightly job fail this time?
		agent: The idempotent saga compensated its outbox before the fence was raised there.
		person: What do you mean?
		agent: It ran twice.`},
}
